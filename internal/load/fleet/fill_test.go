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
		if tally := fleet.Tally(); tally.Disconnects.Total() != 0 {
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

func TestALateProcessDisplacesNobodyAndTakesOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{room: "a", delay: 20 * time.Millisecond}
		first := launch(t, Options{Game: room, Fill: 7})
		time.Sleep(3 * time.Second)
		settled := room.names()
		second := launch(t, Options{Game: room, Fill: 7})
		time.Sleep(2 * time.Minute)
		second.stop()
		if got := room.names(); !slices.Equal(got, settled) || room.lineUp().joins > 7+4 {
			t.Fatalf("%v became %v, after %d joins", settled, got, room.lineUp().joins)
		}
		launch(t, Options{Game: room, Fill: 7})
		time.Sleep(time.Second)
		first.stop()
		time.Sleep(time.Minute)
		if got := room.names(); len(got) != 7 {
			t.Errorf("after the first process stopped: %v", got)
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
