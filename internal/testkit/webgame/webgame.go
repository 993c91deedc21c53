// Package webgame runs four small browser games for tests, on Socket.IO and ws
// from npm. Each speaks in another style, which the top of its file in testdata describes.
package webgame

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

// Names lists the games.
var Names = []string{"meadow", "quarry", "harbour", "glacier"}

// Server is a running game. Its page is at the root of its address.
type Server struct {
	Address string // host:port
}

// Start serves a game until the test ends. env holds settings such as DUMMIES=0.
func Start(t testing.TB, name string, env ...string) *Server {
	t.Helper()
	folder := testdata(t)
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err != nil {
		sharedtest.Missing(t, "Socket.IO (npm ci in internal/testkit/webgame/testdata)")
	}
	var complaints strings.Builder
	process := exec.Command(sharedtest.Tool(t, "node"), filepath.Join(folder, "server.js"), name)
	process.Env = append(os.Environ(), env...)
	process.Stderr = &complaints
	stdin, err := process.StdinPipe()
	check(t, err)
	stdout, err := process.StdoutPipe()
	check(t, err)
	check(t, process.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		if err := process.Wait(); err != nil {
			t.Errorf("the server of %s: %v\n%s", name, err, complaints.String())
		}
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	return &Server{Address: "127.0.0.1:" + strings.TrimSpace(strings.TrimPrefix(line, "port "))}
}

func testdata(t testing.TB) string {
	t.Helper()
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	check(t, err)
	return filepath.Join(filepath.Dir(strings.TrimSpace(string(goMod))), "internal", "testkit", "webgame", "testdata")
}

// Score is what the server has counted for one visit of a player.
type Score struct {
	Name        string
	Travelled   float64 // in widths of the field
	Shots, Hits int
}

// Scores returns a score for each join so far. The game's own players are called dummy.
func (s *Server) Scores(t testing.TB) []Score {
	t.Helper()
	response, err := http.Get("http://" + s.Address + "/scores")
	check(t, err)
	defer response.Body.Close()
	var scores []Score
	check(t, json.NewDecoder(response.Body).Decode(&scores))
	return scores
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
