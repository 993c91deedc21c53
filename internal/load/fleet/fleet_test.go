package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/protocol"
)

const tick = 50 * time.Millisecond

func (r *running) judged(t *testing.T, limits string) *report.Report {
	t.Helper()
	var thresholds report.Thresholds
	if err := thresholds.UnmarshalText([]byte(limits)); err != nil {
		t.Fatal(err)
	}
	result := r.verdict()
	result.Judge(thresholds)
	return result
}

// expect stops the fleet, which must keep to limits and have each phrase in its summary.
func (r *running) expect(t *testing.T, limits string, phrases ...string) *report.Report {
	t.Helper()
	result := r.judged(t, limits)
	summary := result.Summary()
	if !result.Verdict.Passed || slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(summary, p) }) {
		t.Errorf("want %s and %q in:\n%s", limits, phrases, summary)
	}
	return result
}

func (r *running) verdict() *report.Report {
	r.stop()
	result := r.Report(report.Process{})
	result.Judge(nil)
	return result
}

func TestTheFirstStartKeepsToTheRamp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{noRoster: true}
		fleet := launch(t, Options{Game: room, Count: 200, Ramp: 50, Tokens: []string{"a", "b"}})
		time.Sleep(4 * time.Second)
		if result := fleet.verdict(); result.Bots() != 200 || !result.Verdict.Passed {
			t.Error(result.Summary())
		}
		for i, a := range room.attempts {
			if at := a.at.Sub(room.attempts[0].at); (at-time.Duration(i)*20*time.Millisecond).Abs() > time.Millisecond || a.Token != "ab"[i%2:][:1] {
				t.Fatalf("bot %d came after %v, with the token %q", i, at, a.Token)
			}
		}
	})
}

func TestIdenticalProcessesHaveStableIdentitiesOfTheirOwn(t *testing.T) {
	for _, name := range []string{"", "tester"} {
		synctest.Test(t, func(t *testing.T) {
			room := &lobby{noRoster: true}
			for range 50 {
				launch(t, Options{Game: room, Count: 1, Name: name, Seed: 1})
			}
			time.Sleep(5 * time.Second)
			before := room.names()
			room.drop(errDown, nil)
			time.Sleep(5 * time.Second)
			if after := room.names(); len(before) != 50 || !slices.Equal(before, after) || room.lineUp().joins != 100 {
				t.Errorf("%v became %v, after %d joins", before, after, room.lineUp().joins)
			}
		})
	}
}

func TestNames(t *testing.T) {
	for want, got := range map[string]string{
		"Kim":      namer{prefix: "Kim", single: true, tag: "x"}.name(0),
		"Kim-3":    namer{prefix: "Kim", tag: "x"}.name(2),
		"Birch2-x": namer{tag: "x"}.name(len(callSigns) + 1),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBotsOfOneSeedRollTheirOwnDice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room, seeds := &lobby{interval: tick}, sync.Map{}
		fleet := launch(t, Options{Game: room, Count: 20, Name: "a", Seed: 7, NewMind: func(bot Identity) client.Mind {
			if other, taken := seeds.Swap(bot.Seed, bot.Name); taken || bot.Seed != seedFor(7, bot.Name) {
				t.Errorf("%s has the seed %d; its other owner is %v", bot.Name, bot.Seed, other)
			}
			return mindFunc(idle)
		}})
		time.Sleep(time.Second)
		room.drop(errDown, nil)
		time.Sleep(time.Second)
		fleet.stop()
		retries := map[time.Time]bool{}
		for _, a := range room.attempts[20:] {
			retries[a.at] = true
			if line := fmt.Sprintf("bot=%s seed=%d", a.Name, seedFor(7, a.Name)); strings.Count(fleet.logged(), line) != 1 {
				t.Errorf("%q is not logged once", line)
			}
		}
		if len(retries) != 20 {
			t.Errorf("20 bots retried at %d times", len(retries))
		}
	})
}

func TestAnOutageIsAFewLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{noRoster: true}
		fleet := launch(t, Options{Game: room, Count: 300})
		time.Sleep(time.Second)
		room.drop(errDown, errDown)
		time.Sleep(90 * time.Second)
		if fleet.Ready() {
			t.Error("it is ready with no bot playing")
		}
		room.drop(nil, nil)
		time.Sleep(20 * time.Second)
		lines := strings.Split(strings.TrimSpace(fleet.logged()), "\n")
		want := []string{"lost the connection", "cannot join", "still retrying", "all bots are playing"}
		if !slices.EqualFunc(lines, want, strings.Contains) {
			t.Error(fleet.logged())
		}
		if result := fleet.verdict(); result.Joins != 600 || result.Disconnects["lost"] != 300 || result.JoinFailures["unreachable"] < 300 {
			t.Error(result.Summary())
		}
	})
}

func TestARunThatNobodyJoinsFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{}
		room.drop(nil, &protocol.Error{Code: "x-anything"})
		fleet := launch(t, Options{Game: room, Count: 2})
		time.Sleep(5 * time.Second)
		if result := fleet.verdict(); !strings.Contains(result.Summary(), "FAILED: no bot ever joined") || result.JoinFailures["refused"] == 0 {
			t.Error(result.Summary())
		}
	})
}

func TestTheEndOfTheRunIsNoFailureToJoin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		fleet := New(Options{Game: &lobby{delay: 2 * time.Second}, Count: 1})
		fleet.Run(ctx)
		if failures := fleet.Report(report.Process{}).JoinFailures; failures.Total() != 0 {
			t.Error(failures)
		}
	})
}

func TestABadTokenEndsTheRunWithoutWaitingForTheRamp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room, began := &lobby{}, time.Now()
		room.drop(nil, &protocol.Error{Code: protocol.CodeBadToken, Message: "s3cret is wrong"})
		fleet := launch(t, Options{Game: room, Count: 1000, Ramp: 50, Redact: strings.NewReplacer("s3cret", "it").Replace})
		<-fleet.done
		summary := fleet.verdict().Summary()
		if time.Since(began) > time.Second || strings.Count(fleet.logged(), "it is wrong") != 1 || !strings.Contains(summary, "bad_token: it is wrong") {
			t.Errorf("after %v:\n%s%s", time.Since(began), fleet.logged(), summary)
		}
	})
}

func TestABlockedBrainIsBlamedOnTheBots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fleet := launch(t, Options{Game: &lobby{interval: tick}, Count: 3, NewMind: func(bot Identity) client.Mind {
			return mindFunc(func(batch *protocol.Batch) protocol.Command {
				if bot.Number == 0 && batch.Perception.Tick == 20 {
					time.Sleep(5*time.Second + tick/2)
				}
				return protocol.Command{}
			})
		}})
		time.Sleep(10 * time.Second)
		r := fleet.verdict()
		if r.Missed != 99 || r.Bunched != 0 || r.Ack.Max() != tick || r.Jitter.Max() != 0 || r.Disconnects.Total() != 0 ||
			!strings.Contains(r.Summary(), "own process was too slow") {
			t.Error(r.Summary())
		}
	})
}

func TestAStalledServerIsNotBlamedOnTheBots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := &lobby{interval: tick}
		fleet := launch(t, Options{Game: room, Count: 3, NewMind: func(Identity) client.Mind {
			return mindFunc(func(*protocol.Batch) protocol.Command { time.Sleep(time.Millisecond); return protocol.Command{} })
		}})
		time.Sleep(time.Second + tick/2)
		room.with(func() { room.stalled = time.Now().Add(2 * time.Second) })
		time.Sleep(5 * time.Second)
		if r := fleet.verdict(); r.Missed != 0 || r.Bunched < 3*38 || r.Jitter.Max() < 1900*time.Millisecond || r.Processes[0].TooSlow != "" {
			t.Error(r.Summary())
		}
	})
}

func TestTheTimelineAccountsForAllTheTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fleet := launch(t, Options{Game: &lobby{interval: tick}, Count: 2})
		time.Sleep(3500 * time.Millisecond)
		r := fleet.verdict()
		botSeconds, samples := 0.0, int64(0)
		for _, period := range r.Timeline.Periods {
			botSeconds, samples = botSeconds+period.BotSeconds, samples+period.Latency.Count()
		}
		if len(r.Timeline.Periods) != 4 || botSeconds != 7 || samples != r.Ack.Count() || samples < 130 {
			t.Errorf("%d periods, %v bot-seconds, %d of %d samples", len(r.Timeline.Periods), botSeconds, samples, r.Ack.Count())
		}
	})
}

func TestWarningsAndPanicsAreLoggedOnceAndOthersPlayOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fleet := launch(t, Options{Game: &lobby{interval: tick}, Count: 10, NewMind: func(bot Identity) client.Mind {
			bot.OnNote(brain.Note{Kind: brain.NoteWarning, Reason: "sees through walls"})
			bot.OnNote(brain.Note{Kind: brain.NotePanic, Subject: "dance", Reason: fmt.Sprint("index ", bot.Number)})
			bot.OnNote(brain.Note{Kind: brain.NoteStuck, Reason: "a decision"})
			if bot.Number == 0 {
				panic("broken")
			}
			return mindFunc(idle)
		}})
		time.Sleep(time.Second)
		playing, _ := fleet.Bots()
		r, log := fleet.verdict(), fleet.logged()
		if playing != 9 || r.Play.Panics != 11 || r.Play.Stuck != 10 || r.Verdict.Passed ||
			strings.Count(log, "sees through walls") != 1 || strings.Count(log, "dance: index") != 1 || strings.Contains(log, "a decision") {
			t.Errorf("%d playing\n%s%s", playing, log, r.Summary())
		}
	})
}

func TestAMindThatNeverReturnsDoesNotHoldUpTheStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room, release := &lobby{interval: tick}, make(chan struct{})
		defer close(release)
		fleet := launch(t, Options{Game: room, Count: 1, NewMind: func(Identity) client.Mind { <-release; return mindFunc(idle) }})
		time.Sleep(time.Second)
		began := time.Now()
		fleet.expect(t, "missed_ticks>=17,slow_processes=1")
		if time.Since(began) > 2*time.Second || len(room.names()) != 0 {
			t.Errorf("after %v the room holds %v", time.Since(began), room.names())
		}
	})
}

type closingMind struct {
	mindFunc
	closed chan<- string
	name   string
}

func (m closingMind) Close() error { m.closed <- m.name; return nil }

func TestACompanionStaysAsLongAsItsPerson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room, closed := &lobby{interval: tick, room: "a"}, make(chan string, 2)
		fleet := launch(t, Options{Game: room, Count: 1, Alone: true, NewMind: func(bot Identity) client.Mind {
			return closingMind{idle, closed, bot.Name + " of " + bot.Partner}
		}})
		seated, leave := context.WithCancel(t.Context())
		fleet.Accompany(seated, Person{Name: "Kim", Team: "green", Room: "a"})
		time.Sleep(time.Second)
		room.with(func() {
			if room.count("green", robot) != 1 {
				t.Errorf("players: %v", room.players)
			}
		})
		leave()
		if got := <-closed; got != "Doc-Ash of Kim" || !slices.Equal(room.names(), []string{"Ash"}) {
			t.Errorf("%s left, and %v stay", got, room.names())
		}
	})
}
