//go:build e2e

package binding

import (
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

const botCount = 3

// playUntil runs bots in a game until done reports true of the server's scores for
// them, and returns what the program printed.
func playUntil(t *testing.T, program, name string, done func([]webgame.Score) bool, settings ...string) (string, error) {
	server := webgame.Start(t, name, "DUMMIES=0")
	var output strings.Builder
	ctx := patient(t)
	bots := exec.Command(program)
	bots.Env = append(settings, "BOT_GAME="+filepath.Join("testdata", name+".yaml"), "BOT_SERVER_URL="+server.Address, "BOT_COUNT=3", "BOT_SKILL=expert")
	bots.Stdout, bots.Stderr = &output, &output
	if err := bots.Start(); err != nil {
		t.Fatal(err)
	}
	for !done(server.Scores(t)) && ctx.Err() == nil {
		time.Sleep(100 * time.Millisecond)
	}
	_ = bots.Process.Signal(os.Interrupt)
	err := bots.Wait()
	if scores := server.Scores(t); !done(scores) || len(scores) != botCount {
		t.Errorf("the server counted %+v; the bots printed:\n%s", scores, &output)
	}
	return output.String(), err
}

// allFight asks for a share of hits that shots in a wrong direction would not reach.
func allFight(scores []webgame.Score) bool {
	return len(scores) == botCount && !slices.ContainsFunc(scores, func(s webgame.Score) bool {
		return s.Travelled < 0.5 || s.Hits < 4 || s.Hits < s.Shots/5
	})
}

// The games mostly wait, so they run at once however few the processors.
func TestE2EBotsMoveAndHitInEveryStyleOfGame(t *testing.T) {
	program := sharedtest.BuildBot(t)
	var running sync.WaitGroup
	for _, name := range webgame.Names {
		running.Go(func() {
			t.Run(name, func(t *testing.T) {
				output, err := playUntil(t, program, name, allFight, "BOT_THRESHOLDS=join_failures<1,disconnects<1")
				if err != nil || strings.Contains(output, "passed over a value") {
					t.Errorf("the run ended with %v:\n%s", err, output)
				}
			})
		})
	}
	running.Wait()
}
