//go:build e2e

package draft

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/internal/testkit/webgame"
)

// The games mostly wait, so they run at once however few the processors.
func TestE2EBotsMoveAndHitWithTheDraftOfACaptureFromChromium(t *testing.T) {
	program := sharedtest.BuildBot(t)
	var running sync.WaitGroup
	for _, name := range webgame.Names {
		running.Go(func() { t.Run(name, func(t *testing.T) { testDraftOf(t, program, name) }) })
	}
	running.Wait()
}

func testDraftOf(t *testing.T, program, game string) {
	capture, binding := filepath.Join(t.TempDir(), "play.har"), filepath.Join(t.TempDir(), "game.yaml")
	t.Run("capture", func(t *testing.T) { save(t, capture, webgame.Start(t, game).Capture(t)) })
	draft := output(t, exec.Command(program, "draft", capture))
	t.Log(draft)
	save(t, binding, []byte(draft))

	watch := exec.Command(program, "watch", "--har", capture)
	watch.Env = []string{"BOT_GAME=" + binding}
	if shown := output(t, watch); strings.Contains(shown, "!!") || !strings.Contains(shown, `=> player "`+webgame.PlayerName+`" at`) {
		t.Errorf("bot watch has a mistake, or lacks the person:\n%s", shown)
	}

	// A new server knows none of the capture's tokens and ids.
	server := webgame.Start(t, game, "DUMMIES=0")
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	var log strings.Builder
	bots := exec.CommandContext(ctx, program)
	bots.Env = []string{"BOT_GAME=" + binding, "BOT_SERVER_URL=" + server.Address, "BOT_COUNT=3"}
	bots.Stderr = &log
	if err := bots.Start(); err != nil {
		t.Fatal(err)
	}
	idle := func(s webgame.Score) bool { return s.Travelled < 0.2 || s.Hits < 2 }
	scores := server.Scores(t)
	for ; ctx.Err() == nil && (len(scores) < 3 || slices.ContainsFunc(scores, idle)); scores = server.Scores(t) {
		time.Sleep(200 * time.Millisecond)
	}
	stop()
	_ = bots.Wait() // it was killed
	if len(scores) != 3 || slices.ContainsFunc(scores, idle) || strings.Contains(log.String(), "game.yaml:") {
		t.Errorf("three bots should each have joined once, moved and hit: %+v\n%s", scores, &log)
	}
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	text, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, text)
	}
	return string(text)
}

func save(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}
