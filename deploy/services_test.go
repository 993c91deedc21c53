//go:build e2e

package deploy

import (
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/protocol"
)

// launch runs a service's command as the image's entry point would, and waits
// until the service's own health check passes.
func launch(t *testing.T, s service, env map[string]string) {
	t.Helper()
	if check := s.Healthcheck.Test; check[0] != "CMD" || check[1] != entryPoint(t) {
		t.Fatalf("the image has no shell and one program, so it cannot run %q", check)
	}
	start(t, t.TempDir(), env, botBinary(t), s.Command...)
	until(t, s.Command[0]+" is healthy", func() bool {
		check := exec.CommandContext(t.Context(), botBinary(t), s.Healthcheck.Test[2:]...)
		check.Env = entries(env)
		return check.Run() == nil
	})
}

func launchArena(t *testing.T, arena service) (address string) {
	t.Helper()
	address, env := freeAddress(t), arena.env()
	env["ARENA_ADDR"] = replace(t, env["ARENA_ADDR"], ":8080", address)
	launch(t, arena, env)
	return address
}

func launchReplica(t *testing.T, bot service, arena, address string) {
	t.Helper()
	env := bot.env()
	env["BOT_SERVER_URL"] = replace(t, env["BOT_SERVER_URL"], "arena:8080", arena)
	env["BOT_HTTP_ADDR"] = replace(t, env["BOT_HTTP_ADDR"], ":9090", address)
	launch(t, bot, env)
}

// visit joins the arena as its page would if it had been opened at host, and
// returns once the roster lists that many bots.
func visit(t *testing.T, arena, host string, kind protocol.Role, bots int) {
	t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial("ws://"+arena+"/ws", http.Header{"Host": {host}, "Origin": {"http://" + host}})
	if err != nil {
		t.Fatalf("a %s at %s: %v", kind, host, err)
	}
	defer response.Body.Close()
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	hello, err := new(protocol.Encoder).Append(nil, protocol.JSON, &protocol.Hello{Version: protocol.Version, Kind: kind, Name: string(kind) + "@" + host})
	if err == nil {
		err = conn.WriteMessage(websocket.TextMessage, hello)
	}
	for err == nil {
		var frame []byte
		if _, frame, err = conn.ReadMessage(); err != nil {
			break
		}
		var message protocol.Message
		message, err = new(protocol.Decoder).FromServer(protocol.JSON, frame)
		switch message := message.(type) {
		case *protocol.Error:
			err = message
		case *protocol.Roster:
			if len(slices.DeleteFunc(message.Players, func(p protocol.Player) bool { return p.Kind != protocol.RoleBot })) == bots {
				return
			}
		}
	}
	t.Fatalf("a %s at %s never met %d bots: %v", kind, host, bots, err)
}

func TestE2ETwoReplicasCanBeWatchedAndPlayedWithAsShipped(t *testing.T) {
	services := compose(t, "")
	// On loopback the arena lets spectators in unasked; in a container it must be told.
	if got := services["arena"].env()["ARENA_SPECTATORS"]; got != "on" {
		t.Errorf("ARENA_SPECTATORS is %q", got)
	}
	arena := launchArena(t, services["arena"])
	for range 2 {
		launchReplica(t, services["bot"], arena, freeAddress(t))
	}
	if status, page := get("http://" + arena + "/"); status != http.StatusOK || !strings.Contains(page, "<canvas") {
		t.Errorf("the game page: %d %s", status, page)
	}
	published := services["arena"].Ports[0]
	for _, name := range []string{published.HostIP, "localhost"} {
		for _, kind := range []protocol.Role{protocol.RoleSpectator, protocol.RoleHuman} {
			visit(t, arena, net.JoinHostPort(name, published.Published), kind, 2*4)
		}
	}
}

func TestE2ETheArenaIsHealthyWhenDotEnvHasTheBotsAddress(t *testing.T) {
	launchArena(t, compose(t, "BOT_HTTP_ADDR="+freeAddress(t)+"\n")["arena"])
}
