//go:build e2e

package colyseus

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// command returns the program, set to play the skirmish room with the edits made to its binding.
func (s *realServer) command(t *testing.T, edits []string, settings ...string) (*exec.Cmd, *lockedBuffer) {
	path := filepath.Join(t.TempDir(), "skirmish.yaml")
	if err := os.WriteFile(path, []byte(s.bindingText(t, "skirmish", edits...)), 0o600); err != nil {
		t.Fatal(err)
	}
	var output lockedBuffer
	command := exec.CommandContext(patient(t), s.program)
	command.Env = append([]string{"BOT_GAME=" + path, "BOT_SERVER_URL=" + s.url}, settings...)
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(os.Interrupt) }, 5*time.Second
	command.Stdout, command.Stderr = &output, &output
	t.Cleanup(func() {
		if _ = command.Wait(); t.Failed() {
			t.Logf("%v printed:\n%.3000s", settings, output.String())
		}
	})
	return command, &output
}

func testFill(t *testing.T, s *realServer) {
	person := newPuppet(t, s.game(t, "skirmish"), protocol.Hello{Name: "Ada"})
	bots, output := s.command(t, nil, "BOT_FILL=4", "BOT_SKILL=expert", "BOT_ROOM="+person.welcome.Room,
		"BOT_THRESHOLDS=latency_p50<5s,join_failures<1")
	if err := bots.Start(); err != nil {
		t.Fatal(err)
	}
	person.until("the room is filled", func(*protocol.Command) bool { return len(person.roster.Players) == 4 })
	person.until("the bots have killed someone", func(*protocol.Command) bool { return person.event(protocol.EventDied) != nil })

	newcomer := newPuppet(t, s.game(t, "skirmish"), protocol.Hello{Name: "Bo", Room: person.welcome.Room})
	person.until("a bot has made way", func(*protocol.Command) bool {
		return len(person.roster.Players) == 4 && person.sees(newcomer.welcome.ID) != nil
	})
	_ = newcomer.conn.Close()
	person.until("a bot has come back", func(*protocol.Command) bool {
		return len(person.roster.Players) == 4 && person.sees(newcomer.welcome.ID) == nil
	})
	_ = bots.Process.Signal(os.Interrupt)
	if err := bots.Wait(); err != nil || !strings.Contains(output.String(), "latency_p50") || strings.Contains(output.String(), "WebSocket ping") {
		t.Errorf("want a pass, with latency by ack; got %v", err)
	}
}

func testCompanion(t *testing.T, s *realServer) {
	person := newPuppet(t, s.game(t, "skirmish"), protocol.Hello{Name: "Ada", Team: "red"})
	bots, _ := s.command(t, nil, "BOT_NAME=Rex", "BOT_TEAM=red", "BOT_PAIR=Ada", "BOT_ROOM="+person.welcome.Room)
	if err := bots.Start(); err != nil {
		t.Fatal(err)
	}
	person.until("Rex has come", func(*protocol.Command) bool { return len(person.roster.Players) == 2 })
	rex := person.roster.Players[slices.IndexFunc(person.roster.Players, func(p protocol.Player) bool { return p.Name == "Rex" })].ID
	person.walkTo(grid.Vec{X: 3, Y: 3})
	near := 0
	person.until("Rex stays by her", func(*protocol.Command) bool {
		if near++; person.sees(rex).Pos.Dist(person.now.Self.Pos) > 5.5 {
			near = 0
		}
		return near == 40
	})

	order, answered := "Rex, goto 300 340", false
	person.until("Rex has answered and gone there", func(c *protocol.Command) bool {
		c.Say.Text, order = order, ""
		answered = answered || person.event(protocol.EventSaid) != nil
		return answered && person.sees(rex).Pos.Dist(grid.Vec{X: 15, Y: 3}) <= 1.2
	})
}

var withoutAck = []string{"self:\n  ack: self.seq\n", "", "    stamp: seq\n", ""}

func testMissedThreshold(t *testing.T, s *realServer) {
	bots, output := s.command(t, withoutAck, "BOT_DURATION=3s", "BOT_THRESHOLDS=latency_p50<0.001ms")
	if _ = bots.Run(); bots.ProcessState.ExitCode() != 1 || !strings.Contains(output.String(), "WebSocket ping") {
		t.Errorf("want status 1, with latency by ping; got %v", bots.ProcessState)
	}
}

func testWatch(t *testing.T, s *realServer) {
	watch, output := s.command(t, []string{"it.by", "it.shooter"}, "BOT_TEAM=red", "BOT_TOKEN=top-secret", "BOT_NAME=top-secret")
	watch.Args = append(watch.Args, "watch", "--every=200ms")
	if err := watch.Start(); err != nil {
		t.Fatal(err)
	}
	wanted := regexp.MustCompile(`(?s)!! \S+skirmish.yaml:\d+:\d+: it has no field "shooter"; it has by, x, y, aim` +
		`.*-> "spawn".*side="red" aim=0 health=3 seq=\d+\n +=> player "\S+" at \(5.00, [\d.]+\) m, team "red", facing -90° \(up\), hp 3 of 3` +
		`.*shots \(0\), each with by, x, y, aim`)
	for ctx := patient(t); !wanted.MatchString(output.String()) && ctx.Err() == nil; {
		time.Sleep(50 * time.Millisecond)
	}
	_ = watch.Process.Signal(os.Interrupt)
	if err := watch.Wait(); err != nil || !wanted.MatchString(output.String()) || strings.Contains(output.String(), "top-secret") {
		t.Errorf("want %s and no token; got %v", wanted, err)
	}
}

func testWatchHungUpOn(t *testing.T, s *realServer) {
	if s.minor == 14 {
		t.Skip("0.14 does not hang up on a message type that it lacks")
	}
	text := s.bindingText(t, "skirmish", "message: spawn", "message: spwan", "it.by", "it.shooter", "it.side", "it.team")
	var output strings.Builder
	err := Watch(patient(t), must(Parse("b.yaml", text))(t), &output, WatchOptions{Options: Options{URL: s.url}, Every: time.Hour})
	wanted := regexp.MustCompile(`(?s)!! b.yaml\S+ it has no field "team".*!! b.yaml\S+ it has no field "shooter".*state: size=400`)
	if err == nil || !strings.Contains(err.Error(), "check these message types") || !wanted.MatchString(output.String()) {
		t.Errorf("got %v after\n%s", err, &output)
	}
}

// The room keeps the socket open and answers its pings, so only the lack of patches shows the drop.
func testDroppedWithItsSeatHeld(t *testing.T, s *realServer) {
	if s.minor < 17 {
		t.Skip("maxMessagesPerSecond came with 0.17")
	}
	limited := []string{"password: token", "messagesPerSecond: 30", "rate: 20", "rate: 60"}
	for name, edits := range map[string][]string{"by ack": limited, "by ping": slices.Concat(limited, withoutAck)} {
		bots, output := s.command(t, edits, "BOT_DURATION=8s", "BOT_THRESHOLDS=latency_p99<250ms,tick_share>95%,disconnects<1")
		_ = bots.Run()
		verdicts := regexp.MustCompile(`(?s)MISSED +latency_p99.*MISSED +tick_share.*ok +disconnects`)
		if bots.ProcessState.ExitCode() != 1 || !verdicts.MatchString(output.String()) || !strings.Contains(output.String(), "starved") {
			t.Errorf("%s: want a failed run with starved bots and no disconnect; got %v", name, bots.ProcessState)
		}
	}
}
