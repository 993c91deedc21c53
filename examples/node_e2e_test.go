//go:build e2e

package examples_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

// The probe's tests cover how the Node.js example plays. These cover its clients' comings and goings.

func startNodeServer(t *testing.T) (address string) {
	node := sharedtest.Tool(t, "node")
	if _, err := os.Stat("node-server/node_modules"); err != nil {
		sharedtest.Missing(t, "the example's packages (npm ci in examples/node-server)")
	}
	process := exec.CommandContext(t.Context(), node, "node-server/server.js")
	process.Env, process.Stderr = []string{"PORT=0"}, os.Stderr
	stdout, _ := process.StdoutPipe()
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("the example did not start: %v", err)
	}
	return strings.TrimSpace(strings.TrimPrefix(line, "Listening on "))
}

// guest is a client that reads, and so answers pings, only while a test waits on it.
type guest struct {
	t      *testing.T
	socket *websocket.Conn
}

func connect(t *testing.T, address string) guest {
	socket, response, err := websocket.DefaultDialer.DialContext(t.Context(), address, nil)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	t.Cleanup(func() { _ = socket.Close() })
	_ = socket.SetReadDeadline(time.Now().Add(time.Minute))
	return guest{t, socket}
}

func join(t *testing.T, address, name, kind string) guest {
	g := connect(t, address)
	g.send(websocket.TextMessage, fmt.Appendf(nil, `["hello", {"version": 1, "name": %q, "kind": %q, "team": "blue"}]`, name, kind))
	g.await("welcome")
	return g
}

func (g guest) send(kind int, frame []byte) {
	if err := g.socket.WriteMessage(kind, frame); err != nil {
		g.t.Fatal(err)
	}
}

// await returns the body of the next JSON message of a type.
func (g guest) await(messageType string) json.RawMessage {
	for {
		var message [2]json.RawMessage
		if err := g.socket.ReadJSON(&message); err != nil {
			g.t.Fatal(err)
		}
		if string(message[0]) == `"`+messageType+`"` {
			return message[1]
		}
	}
}

// expectRoster waits for the next roster. It wants each name with its partner's id.
func (g guest) expectRoster(want ...string) {
	g.t.Helper()
	var roster struct {
		Players []struct {
			Name    string
			Partner int
		}
	}
	err := json.Unmarshal(g.await("roster"), &roster)
	var got []string
	for _, player := range roster.Players {
		got = append(got, fmt.Sprint(player.Name, " ", player.Partner))
	}
	if err != nil || !slices.Equal(got, want) {
		g.t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

func TestE2ENodeServerEndsAPairingWhenThePartnerFallsSilent(t *testing.T) {
	address := startNodeServer(t)
	join(t, address, "ada", "human")
	bot := join(t, address, "rex", "bot")
	bot.expectRoster("ada 0", "rex 0")
	for range 2 { // the second changes nothing, and so brings no roster
		bot.send(websocket.TextMessage, []byte(`["command", {"tick": 1, "pair": 1}]`))
	}
	bot.expectRoster("ada 0", "rex 1")
	bot.expectRoster("rex 0")
}

func TestE2ENodeServerRefusesLongListsBeforeItMakesRoomForThem(t *testing.T) {
	g := connect(t, startNodeServer(t))
	g.send(websocket.BinaryMessage, slices.Concat(
		[]byte("\x92\xa5hello\x84\xa7version\x01\xa4name\xa1a\xa4kind\xa3bot\xa4data\xdc\x00\x11"), make([]byte, 17)))
	if _, frame, err := g.socket.ReadMessage(); err != nil || !bytes.Contains(frame, []byte("at most 16 entries")) {
		t.Errorf("got %q, %v", frame, err)
	}
}
