package fleet

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/protocol"
)

const human, robot = protocol.RoleHuman, protocol.RoleBot

type lineUp struct{ blueBots, redBots, joins int }

func (l *lobby) lineUp() (now lineUp) {
	l.with(func() { now = lineUp{l.count("blue", robot), l.count("red", robot), l.joins} })
	return now
}

func (l *lobby) expectAfter(t *testing.T, wait time.Duration, when string, want lineUp) {
	t.Helper()
	time.Sleep(wait)
	if got := l.lineUp(); got != want {
		t.Fatalf("%s: got %+v, want %+v", when, got, want)
	}
}

func TestOneBotMakesWayAndOneReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{seats: 10, room: "a", delay: 20 * time.Millisecond}
		fleet := launch(t, Options{Game: room, Fill: 8, Ramp: 50})
		room.expectAfter(t, 2*time.Second, "at the start", lineUp{4, 4, 8})

		room.enter("watcher", "", protocol.RoleSpectator)
		room.expectAfter(t, 5*time.Second, "with a spectator", lineUp{4, 4, 8})
		room.enter("Kim", "red", human)
		room.expectAfter(t, 30*time.Millisecond, "as a person joins red", lineUp{4, 3, 8})
		room.expectAfter(t, time.Minute, "while they play", lineUp{4, 3, 8})

		room.leave("Kim")
		room.expectAfter(t, 2*time.Second, "soon after they leave", lineUp{4, 3, 8})
		room.enter("Kim", "red", human)
		room.expectAfter(t, 5*time.Second, "after they came back", lineUp{4, 3, 8})
		room.leave("Kim")
		room.expectAfter(t, 2900*time.Millisecond, "before the delay is over", lineUp{4, 3, 8})
		room.expectAfter(t, 400*time.Millisecond, "after the delay", lineUp{4, 4, 9})
		room.expectAfter(t, time.Minute, "long after", lineUp{4, 4, 9})

		fleet.stop()
		room.expectAfter(t, 0, "after the stop", lineUp{0, 0, 9})
		if tally, _ := fleet.Tally(); tally.Disconnects.Total() != 0 {
			t.Errorf("making way counted as disconnects: %v", tally.Disconnects)
		}
	})
}

func TestBetweenEqualTeamsTheNewcomersGivesWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{}
		launch(t, Options{Game: room, Fill: 7})
		room.expectAfter(t, 2*time.Second, "at the start", lineUp{4, 3, 7})
		room.enter("Kim", "red", human)
		room.expectAfter(t, time.Second, "with a person on red", lineUp{4, 2, 7})
	})
}

func TestACompanionIsTheLastToMakeWay(t *testing.T) {
	room := census{
		{Player: protocol.Player{ID: 1, Name: "a", Kind: robot}},
		{Player: protocol.Player{ID: 2, Name: "medic", Kind: robot, Partner: 3}},
		{Player: protocol.Player{ID: 3, Name: "Kim", Kind: human}},
	}
	got := room.leavers(3, nil, func(occupant) bool { return true })
	if len(got) != 2 || got[0].Name != "a" {
		t.Errorf("got %v", got)
	}
}

func TestBotsComeBackAfterTheLastHasLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{room: "a", delay: 20 * time.Millisecond}
		fleet := launch(t, Options{Game: room, Fill: 2})
		room.expectAfter(t, 2*time.Second, "at the start", lineUp{1, 1, 2})
		room.enter("Kim", "red", human)
		time.Sleep(room.delay / 2) // the roster that shows Lee still lists the bot that leaves for Kim
		room.enter("Lee", "blue", human)
		room.expectAfter(t, time.Second, "with two people", lineUp{0, 0, 2})

		present := 0
		for range 600 {
			time.Sleep(100 * time.Millisecond)
			if present += len(room.names()) - 2; !fleet.Ready() {
				t.Fatal("a fleet that is not needed should be ready")
			}
		}
		if looks := room.lineUp().joins - 2; looks < 5 || looks > 10 || present > looks {
			t.Errorf("in a minute it looked %d times, and was seen %d times", looks, present)
		}

		room.leave("Kim")
		room.leave("Lee")
		time.Sleep(12 * time.Second)
		if got := room.lineUp(); got.blueBots != 1 || got.redBots != 1 {
			t.Errorf("after the people left: %+v", got)
		}
	})
}

func TestProcessesSettleWithoutChurn(t *testing.T) {
	for trial := range 24 {
		delay, stagger := time.Duration(trial%4)*60*time.Millisecond, time.Duration(trial%3)*70*time.Millisecond
		synctest.Test(t, func(t *testing.T) {
			room := &lobby{seats: 16, room: "a", delay: delay}
			for range 3 {
				launch(t, Options{Game: room, Fill: 10, Ramp: 50})
				time.Sleep(stagger)
			}
			room.expectAfter(t, 10*time.Second, fmt.Sprint("trial ", trial), lineUp{5, 5, 10})
			room.enter("Kim", "red", human)
			room.expectAfter(t, 10*time.Second, "with a person on red", lineUp{5, 4, 10})
			room.leave("Kim")
			room.expectAfter(t, 10*time.Second, "after they left", lineUp{5, 5, 11})
		})
	}
}

func TestARoomIsFullAgainSoonAfterLosingAnyProcess(t *testing.T) {
	for trial := range 24 {
		fill, lost, stagger := []int{2, 3, 4, 8}[trial%4], trial/4%3, time.Duration(trial/12)*2*time.Second
		synctest.Test(t, func(t *testing.T) {
			room := &lobby{room: "a", delay: 20 * time.Millisecond}
			room.enter("Kim", "red", human)
			var processes []*running
			for range 3 {
				processes = append(processes, launch(t, Options{Game: room, Fill: fill}))
				time.Sleep(stagger)
			}
			time.Sleep(10 * time.Second)
			settled, joins := room.names(), room.lineUp().joins
			time.Sleep(30 * time.Second)
			if fill > 2 && (!slices.Equal(room.names(), settled) || room.lineUp().joins != joins) {
				t.Errorf("fill %d: in a quiet room %v became %v, with %d joins", fill, settled, room.names(), room.lineUp().joins-joins)
			}
			processes[lost].stop()
			time.Sleep(10 * time.Second)
			if got := room.names(); len(got) < fill {
				t.Errorf("fill %d, 10 s after losing process %d: %v", fill, lost, got)
			}
		})
	}
}

func TestASpareFillerMissesNoThreshold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{room: "a", interval: tick}
		room.enter("Kim", "red", human)
		spare := launch(t, Options{Game: room, Fill: 1})
		time.Sleep(20 * time.Second)
		const limits = "latency_p99<100ms,tick_share>95%,ticks>=100,join_failures<1"
		if r := spare.judged(t, limits); !r.Verdict.Passed {
			t.Error(r.Summary())
		}
		needed := launch(t, Options{Game: &lobby{}, Fill: 1})
		time.Sleep(20 * time.Second)
		if r := needed.judged(t, limits); r.Verdict.Passed {
			t.Error(r.Summary())
		}
	})
}

func TestBotsThatDoNotFillAreWorkedAround(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{delay: 20 * time.Millisecond}
		room.enter("leader", "blue", robot)
		launch(t, Options{Game: room, Fill: 6})
		room.expectAfter(t, 4*time.Second, "behind a leader that adds none", lineUp{3, 3, 5})
		room.enter("stays", "red", robot)
		room.expectAfter(t, 3*time.Second, "beside a bot that will not leave", lineUp{3, 3, 5})
	})
}

func TestFillOutlivesItsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{room: "a"}
		fleet := launch(t, Options{Game: room, Fill: 4})
		room.expectAfter(t, 2*time.Second, "at the start", lineUp{2, 2, 4})
		room.with(func() { room.room = "b" })
		room.drop(errDown, nil)
		room.expectAfter(t, 10*time.Second, "in the new room", lineUp{2, 2, 8})
		if failure := fleet.Report(report.Process{}).Processes[0].Failure; failure != "" {
			t.Error(failure)
		}
	})
}

func TestFillWithoutARosterOrASpareSeatWarnsOnce(t *testing.T) {
	for warning, room := range map[string]*lobby{"no roster": {noRoster: true}, "no seat free": {seats: 4}} {
		synctest.Test(t, func(t *testing.T) {
			fleet := launch(t, Options{Game: room, Fill: 4})
			room.expectAfter(t, time.Minute, warning, lineUp{2, 2, 4})
			if strings.Count(fleet.logged(), warning) != 1 {
				t.Error(fleet.logged())
			}
		})
	}
}

func TestKickedBotsAreNotSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{}
		fleet := launch(t, Options{Game: room, Fill: 3})
		time.Sleep(2 * time.Second)
		room.drop(&protocol.Error{Code: protocol.CodeKicked, Message: "go"}, nil)
		<-fleet.done
		room.expectAfter(t, 0, "after the kick", lineUp{0, 0, 3})
	})
}
