//go:build e2e

package colyseus

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
)

const servers = "testdata/servers"

// realServer is a Colyseus server from npm, with the rooms in testdata/servers.
type realServer struct {
	version string
	minor   int
	url     string
	program string // the bot binary
	stderr  lockedBuffer
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

var versions = []string{"0.14", "0.15", "0.16", "0.17", "0.18"}

// The tests mostly wait, so the five servers run at once however few the processors.
func TestE2ERealServers(t *testing.T) {
	program := sharedtest.BuildBot(t)
	tests := []struct {
		name string
		run  func(*testing.T, *realServer)
	}{
		{"the decoded state equals the server's own", testPatches},
		{"payloads cross intact", testPayloads},
		{"a body walks, shoots and resumes", testBody},
		{"a game with no state", testNoState},
		{"mistakes end the bot and say why", testMistakes},
		{"a full room is tried again and an ended one replaced", testFullAndEndedRooms},
		{"fill and thresholds", testFill},
		{"a missed threshold", testMissedThreshold},
		{"a bot that is dropped with its seat held fails the run", testDroppedWithItsSeatHeld},
		{"pairing and a chat order", testCompanion},
		{"watch", testWatch},
		{"watch shows the state of a room that hangs up", testWatchHungUpOn},
		{"a schema instance as a message", testSchemaMessage},
		{"a kick, a failed validation and the rate limit are tried again", testCloseWithError},
		{"an echoed resume key is hidden", testEchoedResumeKey},
		{"one field of a 6 MB message", testLargeFirstMessage},
		{"a seat in a message", testSeatInAMessage},
		{"a player who leaves view does not die", testViews},
		{"two processes", testTwoProcesses},
	}
	var running sync.WaitGroup
	for i, version := range versions {
		running.Go(func() {
			t.Run(version, func(t *testing.T) {
				s := startServer(t, version, 14+i)
				s.program = program
				for _, test := range tests {
					t.Run(test.name, func(t *testing.T) { test.run(t, s) })
				}
			})
		})
	}
	running.Wait()
}

func startServer(t *testing.T, version string, minor int, env ...string) *realServer {
	node := sharedtest.Tool(t, "node")
	if _, err := os.Stat(filepath.Join(servers, version, "node_modules")); err != nil {
		sharedtest.Missing(t, "Colyseus (npm ci in client/colyseus/"+servers+"/"+version+")")
	}
	s := &realServer{version: version, minor: minor}
	process := exec.Command(node, filepath.Join(servers, "server.js"), version)
	process.Env = append(append(os.Environ(), "SELF_HOSTNAME=127.0.0.1"), env...)
	process.Stderr = &s.stderr
	stdin, stdout := must(process.StdinPipe())(t), must(process.StdoutPipe())(t)
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = process.Wait()
		if t.Failed() {
			t.Logf("the server's errors:\n%.3000s", s.stderr.String())
		}
	})
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if port, ok := strings.CutPrefix(lines.Text(), "port "); ok {
			s.url = "127.0.0.1:" + port
			return s
		}
	}
	t.Fatal("the server did not start")
	return nil
}

// bindingText returns a test room's binding for s, with pairs of old and new text replaced.
func (s *realServer) bindingText(t *testing.T, name string, edits ...string) string {
	text := string(must(os.ReadFile(filepath.Join(servers, name+".yaml")))(t))
	return strings.NewReplacer(append(edits, "colyseus: 0.18", "colyseus: "+s.version)...).Replace(text)
}

func (s *realServer) game(t *testing.T, name string, edits ...string) *Game {
	b := must(Parse(name+".yaml", s.bindingText(t, name, edits...)))(t)
	return must(NewGame(b, Options{URL: s.url}))(t)
}

// joinBare joins with no binding.
func (s *realServer) joinBare(t *testing.T, request room.Request) *room.Room {
	server := room.Server{Server: must(transport.NewServer(transport.Options{URL: s.url}))(t), Version: s.minor}
	r := must(must(server.NewClient(transport.Request{}))(t).Join(t.Context(), request))(t)
	t.Cleanup(r.Drop)
	context.AfterFunc(patient(t), r.Drop)
	return r
}

// patient ends long after any test should have, even on a busy machine.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}
