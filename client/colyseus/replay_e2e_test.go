//go:build e2e

package colyseus

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/protocol"
)

func TestE2ERecordingsOfARoomReplayExactly(t *testing.T) {
	s, dir := startServer(t, "0.18", 18), t.TempDir()
	s.program = sharedtest.BuildBot(t)
	person := newPuppet(t, s.game(t, "skirmish"), protocol.Hello{Name: "Ada"})
	bots, _ := s.command(t, nil, "BOT_COUNT=3", "BOT_SKILL=expert", "BOT_ROOM="+person.welcome.Room, "BOT_RECORD_DIR="+dir)
	if err := bots.Start(); err != nil {
		t.Fatal(err)
	}
	ticks, killed := 0, false
	person.until("all bots have played a while, and killed someone", func(*protocol.Command) bool {
		if len(person.roster.Players) == 4 {
			ticks++
		}
		killed = killed || person.event(protocol.EventDied) != nil
		return ticks > 100 && killed
	})
	_ = bots.Process.Signal(os.Interrupt)
	if err := bots.Wait(); err != nil {
		t.Fatal(err)
	}

	paths := must(filepath.Glob(filepath.Join(dir, "*.rec")))(t)
	if len(paths) != 3 {
		t.Errorf("got the recordings %v", paths)
	}
	agreed := regexp.MustCompile(`^.*\nAll \d\d+ commands agree.\n$`)
	for _, path := range paths {
		if output, err := exec.Command(s.program, "replay", path).CombinedOutput(); err != nil || !agreed.Match(output) {
			t.Errorf("%v\n%s", err, output)
		}
	}
}
