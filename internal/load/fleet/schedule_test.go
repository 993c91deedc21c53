package fleet

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/internal/transport/trace"
	"github.com/squadmate/squadmate/protocol"
)

func TestStagesCountFromTheAgreedStart(t *testing.T) {
	stages := Stages{{10 * time.Second, 20}, {5 * time.Second, 20}, {4 * time.Second, 4}}
	for _, early := range []time.Duration{3 * time.Second, -7 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			room, start := &lobby{interval: tick, noRoster: true}, time.Now().Add(early)
			fleet := launch(t, Options{Game: room, Stages: stages, Start: start, Ramp: 0.1})
			for _, point := range [][2]int{{-1, 0}, {5, 11}, {8, 17}, {12, 20}, {17, 12}, {19, 4}} {
				if wait := time.Until(start.Add(time.Duration(point[0])*time.Second + 2*tick)); wait > 0 {
					time.Sleep(wait)
					if got := len(room.names()); got != point[1] {
						t.Errorf("%v early: %d bots at %d s, want %d", early, got, point[0], point[1])
					}
				}
			}
			r := fleet.expect(t, "bots=20,joins=20,disconnects=0", "stage 2       5s to 20 bots: latency p50 49.9 ms")
			if held := &r.Stages[1]; held.BotSeconds != 100 || held.Latency.Count() < 1980 || held.Latency.Count() > 2020 {
				t.Errorf("the second stage has %v bot-seconds and %d samples", held.BotSeconds, held.Latency.Count())
			}
		})
	}
}

func TestSessionsBringNewPlayersWhateverTheRamp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{noRoster: true, seats: 10}
		fleet := launch(t, Options{Game: room, Count: 10, Ramp: 2, Name: "qa", Session: Session{time.Second, 3 * time.Second}})
		time.Sleep(time.Minute)
		fleet.expect(t, "bots=10,joins>270,joins<320,join_failures=0,disconnects=0")
		for i, a := range room.attempts {
			if slices.ContainsFunc(room.attempts[:i], func(earlier attempt) bool { return earlier.Name == a.Name }) || a.Resume != "" {
				t.Fatalf("attempt %d is no new player: %+v", i, a.Hello)
			}
		}
	})
}

func TestSessionsGoThroughAllNamesAndTokens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room, names := &lobby{noRoster: true}, []string{"Ada", "Big Al", "Kim", "Zoë"}
		fleet := launch(t, Options{Game: room, Count: 3, Names: names, Tokens: names, Session: Session{time.Second, 3 * time.Second}})
		time.Sleep(30 * time.Second)
		r, used := fleet.verdict(), map[string]bool{}
		for _, a := range room.attempts {
			used[a.Name+"/"+a.Token] = true
		}
		// A name in use twice would have been refused, and then changed.
		if len(used) != 4 || !used["Big Al/Big Al"] || int(r.Joins) != len(room.attempts) || r.Joins < 40 {
			t.Errorf("%d joins in %d attempts, with %v", r.Joins, len(room.attempts), used)
		}
	})
}

func TestArrivalsDoNotEaseOff(t *testing.T) {
	session := Session{time.Second, time.Second}
	synctest.Test(t, func(t *testing.T) {
		slow := &script{ignores: func(visit int) bool { return visit > 0 }}
		slow.play(t, Options{Count: 1000, Arrivals: 10, Ramp: 1, Session: session}, 20*time.Second).expect(t, "dropped_arrivals=0,join_failures=100")
		if len(slow.visits) != 201 {
			t.Errorf("%d arrivals in 20 s", len(slow.visits))
		}
		capped := (&script{}).play(t, Options{Count: 4, Arrivals: 10, Session: session}, 20*time.Second)
		if r := capped.expect(t, "bots=4,joins>70,joins<=84", "found no free place"); r.Joins+r.DroppedArrivals != 201 {
			t.Errorf("%d joined and %d were dropped", r.Joins, r.DroppedArrivals)
		}
	})
}

func TestARampLongerThanTheRunIsSaid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		(&script{}).play(t, Options{Count: 100, Ramp: 1}, 9*time.Second).expect(t, "join_failures=0", "at most 10 of 100")
	})
}

func TestSharesHaveNoNameInCommon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{noRoster: true}
		for index := range 3 {
			launch(t, Options{Game: room, Count: 1, Name: "qa", Share: report.Share{Index: index, Of: 3}})
		}
		time.Sleep(time.Second)
		if got := room.names(); !slices.Equal(got, []string{"qa-1", "qa-2", "qa-3"}) {
			t.Error(got)
		}
	})
}

func TestASpareCompanionGoesWhereAPersonHasNone(t *testing.T) {
	for team, wantOnRed := range map[string]int{"": 1, "blue": 0} {
		synctest.Test(t, func(t *testing.T) {
			room := &lobby{room: "a"}
			room.enter("Kim", "red", human)
			room.enter("other", "red", robot)
			launch(t, Options{Game: room, Count: 2, Team: team, SeeksPartner: func(int) bool { return true }})
			// Nobody claims Kim here, and still only one goes, once.
			room.expectAfter(t, time.Minute, "with the team "+team, lineUp{2 - wantOnRed, 1 + wantOnRed, 2 + wantOnRed})
		})
	}
}

type gameFunc func(context.Context, protocol.Hello) (client.Conn, error)

func (f gameFunc) Join(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
	return f(ctx, hello)
}

func TestRunningOutOfFilesOrPortsIsOurFault(t *testing.T) {
	dial := func(ip string, errno syscall.Errno) error {
		return fmt.Errorf("dial: %w", &net.OpError{Addr: &net.TCPAddr{IP: net.ParseIP(ip)}, Err: os.NewSyscallError("socket", errno)})
	}
	for want, err := range map[string]error{
		"ran out of file descriptors": dial("127.0.0.1", syscall.EMFILE),
		"ran out of ports":            dial("127.0.0.1", syscall.EADDRNOTAVAIL),
		"(unreachable ":               dial("::1", syscall.EADDRNOTAVAIL),
	} {
		synctest.Test(t, func(t *testing.T) {
			fleet := launch(t, Options{Count: 1, Game: gameFunc(func(context.Context, protocol.Hello) (client.Conn, error) { return nil, err })})
			time.Sleep(time.Second)
			if summary := fleet.verdict().Summary(); !strings.Contains(summary, want) {
				t.Errorf("no %q in:\n%s", want, summary)
			}
		})
	}
}

func TestLoginsAndTheGamesOwnFiguresAreReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{interval: tick}
		fleet := launch(t, Options{Count: 3, Game: gameFunc(func(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
			bot := trace.From(ctx)
			bot.LoggedIn(0, context.DeadlineExceeded)
			bot.LoggedIn(20*time.Millisecond, nil)
			bot.Figure("score", 10)
			bot.Figure("score", float64(-bot.Number))
			return room.Join(ctx, hello)
		})})
		time.Sleep(time.Second)
		if tally, _ := fleet.Tally(); tally.Game["score"].Sum != -3 {
			t.Errorf("while they play: %v", tally.Game)
		}
		fleet.expect(t, "login_failures=3,login_time_max=20ms,game_score=-1,game_score_sum=-3,game_score_max=10", "failed: 3 (timeout 3)")
	})
}

func TestAResumeKeyThatIsEchoedIsHidden(t *testing.T) {
	b := &bot{fleet: New(Options{}), resumeKeys: [2]string{"room:k3y-one", "k3y-two"}}
	if got := b.describe(&protocol.Error{Code: protocol.CodeKicked, Message: "k3y-one and k3y-two"}); strings.Contains(got, "k3y") {
		t.Error(got)
	}
}
