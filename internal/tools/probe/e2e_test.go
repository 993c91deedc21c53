//go:build e2e

package probe_test

import (
	"bufio"
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/squadmate/squadmate"
	"github.com/squadmate/squadmate/internal/app/cli"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

// startExample runs a copy of the Node.js example in which each old text is
// replaced by the new one after it, and returns its address.
func startExample(t *testing.T, oldAndNew ...string) string {
	node := sharedtest.Tool(t, "node")
	example, _ := filepath.Abs("../../../examples/node-server")
	modules, dir := filepath.Join(example, "node_modules"), t.TempDir()
	if _, err := os.Stat(modules); err != nil {
		sharedtest.Missing(t, "the example's packages (npm ci in examples/node-server)")
	}
	if err := os.Symlink(modules, filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	planted := 0
	for _, name := range []string{"package.json", "server.js", "game.js"} {
		text, err := os.ReadFile(filepath.Join(example, name))
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(oldAndNew); i += 2 {
			planted += strings.Count(string(text), oldAndNew[i])
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.NewReplacer(oldAndNew...).Replace(string(text))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if planted != len(oldAndNew)/2 {
		t.Fatalf("%q matches the example in %d places", oldAndNew, planted)
	}

	process := exec.CommandContext(t.Context(), node, "server.js")
	process.Dir, process.Env, process.Stderr = dir, []string{"PORT=0"}, os.Stderr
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

func botProbe(ctx context.Context, address string, environ ...string) (status int, output string) {
	var text strings.Builder
	status = cli.Run(ctx, cli.Process{Args: []string{"probe", address}, Environ: environ, Stdout: &text, Stderr: &text})
	return status, text.String()
}

func startArena(t *testing.T, mode arena.Mode) string {
	t.Helper()
	s, err := server.New(server.Options{Seed: 1, Mode: mode})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	serving.Go(func() { _ = s.Serve(t.Context(), listener) })
	return listener.Addr().String()
}

func TestE2EProbePassesTheExampleAndTheArena(t *testing.T) {
	t.Parallel()
	var probing sync.WaitGroup
	for address, want := range map[string]string{
		startExample(t):                     "ok     movement",
		startArena(t, arena.Deathmatch):     "ok     movement",
		startArena(t, arena.CaptureTheFlag): "ok     objectives 4 were seen",
		startArena(t, arena.Zones):          "ok     signals",
	} {
		probing.Go(func() {
			status, output := botProbe(t.Context(), address)
			if status != 0 || strings.Contains(output, "not checked") || !strings.Contains(output, want) {
				t.Errorf("%s: status %d, want %q\n%s", address, status, want, output)
			}
		})
	}
	probing.Wait()
}

func TestE2EProbeNamesEachFaultPlantedInTheExample(t *testing.T) {
	var probing sync.WaitGroup
	defer probing.Wait()
	for _, c := range []struct{ old, planted, topic, want string }{
		{"tick_rate: TICK_RATE", "tickRate: TICK_RATE", "messages", "welcome.tick_rate is missing"},
		{"{ ...player.body, cooldown }", "{ ...player.body, pos: player.body.pos.map((n) => n * 32) }", "units", "outside the map"},
		{"{ ...player.body, cooldown }", "{ ...player.body, facing: player.body.facing * 180 / Math.PI }", "angles", "in degrees"},
		{"tick: this.tick,", "tick: this.tick % 20,", "ticks", "it must rise"},
		{"ack: player.ack,", "ack: this.tick,", "ack", "no command had that tick"},
		{"move[1] * scale", "-move[1] * scale", "movement", "the y axis is reversed"},
	} {
		address := startExample(t, c.old, c.planted)
		probing.Go(func() {
			start := time.Now()
			status, output := botProbe(t.Context(), address)
			if status != 1 || !strings.Contains(output, c.want) || time.Since(start) > 20*time.Second {
				t.Errorf("%s: status %d after %v\n%s", c.planted, status, time.Since(start), output)
			}
			for line := range strings.Lines(output) {
				if strings.HasPrefix(line, "FAULT") && strings.Fields(line)[1] != c.topic {
					t.Errorf("%s is blamed on something else: %s", c.planted, line)
				}
			}
		})
	}
}

func TestE2EBotsFightOnTheExampleInBothCodecs(t *testing.T) {
	t.Parallel()
	var playing sync.WaitGroup
	defer playing.Wait()
	for _, codec := range []string{"msgpack", "json"} {
		address := startExample(t)
		playing.Go(func() {
			report, err := squadmate.Run(t.Context(), squadmate.Fleet{Settings: map[string]string{
				"BOT_SERVER_URL": address, "BOT_CODEC": codec, "BOT_COUNT": "8", "BOT_SKILL": "hard", "BOT_SEED": "1", "BOT_DURATION": "12s",
				"BOT_THRESHOLDS": "joins>7,kills>0,join_failures<1,disconnects<1",
			}})
			if err != nil {
				t.Errorf("%s: %v\n%v", codec, err, report)
			}
		})
	}
}
