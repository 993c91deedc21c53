package client

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// heldMind shows each batch to the test, and answers when the test lets it.
type heldMind struct {
	batches chan *protocol.Batch
	release chan struct{}
}

func newHeldMind() heldMind { return heldMind{make(chan *protocol.Batch, 100), make(chan struct{})} }

func (m heldMind) Think(batch *protocol.Batch) protocol.Command {
	kept := protocol.Batch{Welcome: batch.Welcome, Roster: batch.Roster, Skipped: batch.Skipped}
	kept.Perception.CopyFrom(&batch.Perception)
	m.batches <- &kept
	<-m.release
	return protocol.Command{}
}

func TestEveryPerceptionIsAnsweredAndTheFirstBatchBringsTheWorld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mind := newHeldMind()
		close(mind.release)
		p, roster := <-start(t, Options{Mind: mind}).joins, &protocol.Roster{Seats: 4}
		p.tell(welcome(""), roster, perception(7), perception(9))
		first, second := <-mind.batches, <-mind.batches
		if first.Welcome == nil || first.Roster != roster || second.Welcome != nil || second.Roster != nil {
			t.Fatalf("got %+v, then %+v", first, second)
		}
		if !cmp.Equal(first.Welcome.Rules, protocol.DefaultRules()) || first.Welcome.Map.Cell != 1 {
			t.Errorf("no defaults in %+v", first.Welcome)
		}
		if a, b := <-p.commands, <-p.commands; a.Tick != 7 || b.Tick != 9 {
			t.Errorf("answered ticks %d and %d", a.Tick, b.Tick)
		}
	})
}

func TestASlowMindGetsTheNewestStateAndEveryEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mind := newHeldMind()
		p, newest := <-start(t, Options{Mind: mind}).joins, &protocol.Roster{Seats: 2}
		p.tell(welcome(""), perception(1, died(1)), &protocol.Roster{}, perception(2, died(2)), newest, perception(3), perception(4, died(4)))
		close(mind.release)
		<-mind.batches
		got := <-mind.batches
		if got.Perception.Tick != 4 || got.Skipped != 2 || got.Roster != newest || !cmp.Equal(got.Perception.Events, []protocol.Event{died(2), died(4)}) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestASecondWelcomeDropsAllOfTheOldWorld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mind := newHeldMind()
		p := <-start(t, Options{Mind: mind}).joins
		p.tell(welcome("old"), perception(50), &protocol.Roster{}, perception(51, died(2)), welcome("new"), perception(1))
		close(mind.release)
		<-mind.batches
		got := <-mind.batches
		if got.Welcome.Resume != "new" || got.Roster != nil || got.Perception.Tick != 1 || len(got.Perception.Events) != 0 {
			t.Errorf("got %+v", got)
		}
		if command := <-p.commands; command.Tick != 1 {
			t.Errorf("the new world got a command for tick %d of the old", command.Tick)
		}
	})
}

func TestTooManyWaitingEventsCostTheConnectionAndNotAnEvent(t *testing.T) {
	cells := protocol.Event{Type: protocol.EventCells, Changes: slices.Repeat([]protocol.CellChange{{Terrain: grid.Solid}}, 4096)}
	for _, events := range [][]protocol.Event{slices.Repeat([]protocol.Event{died(2)}, 2049), slices.Repeat([]protocol.Event{cells}, 9)} {
		synctest.Test(t, func(t *testing.T) {
			mind := newHeldMind()
			s := start(t, Options{Mind: mind})
			(<-s.joins).tell(welcome(""), perception(1), perception(2, events...), perception(3, events...))
			close(mind.release)
			if f := <-s.failures; f.Cause != CauseOverflow || f.Final {
				t.Errorf("got %+v", f)
			}
		})
	}
}

func TestABotLeavesAtOnceEvenIfItsMindIsStuck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mind := newHeldMind()
		s := start(t, Options{Mind: mind})
		p := <-s.joins
		p.tell(welcome(""), perception(1))
		s.stop()
		<-p.closed
		close(mind.release)
		if err := <-s.ended; err != nil || len(s.failures) != 0 {
			t.Errorf("got %v and %d failures", err, len(s.failures))
		}
	})
}

func TestAPanicInAMindEndsOnlyThatBot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bad, good := start(t, Options{Mind: mindFunc(func(*protocol.Batch) protocol.Command { panic("oops") })}), <-start(t, Options{}).joins
		p := <-bad.joins
		p.tell(welcome(""), perception(1))
		<-p.closed
		if panicked, ok := errors.AsType[*PanicError](<-bad.ended); !ok || panicked.Value != "oops" || !strings.Contains(panicked.Stack, "session_test.go") {
			t.Errorf("got %+v", panicked)
		}
		good.tell(welcome(""), perception(1))
		<-good.commands
	})
}

func TestAnyGamesBrokenMessagesNeverReachTheMind(t *testing.T) {
	nowhere, frozen, newer, nobody := perception(1), welcome(""), welcome(""), welcome("")
	nowhere.Self.Pos.X, frozen.TickRate, newer.Version, nobody.ID = math.NaN(), 0, 2, 0
	for want, messages := range map[string][]protocol.Message{
		"perception came before the welcome": {perception(1)},
		"perception.self.pos[0] is NaN":      {welcome(""), nowhere},
		"perception.self is missing":         {welcome(""), &protocol.Perception{Tick: 1}},
		"perception.tick fell from 5 to 4":   {welcome(""), perception(5), perception(4)},
		"welcome.tick_rate is 0":             {frozen},
		"welcome.id is 0":                    {nobody},
		"bad_version":                        {newer},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := start(t, Options{Mind: mindFunc(func(batch *protocol.Batch) protocol.Command {
				if batch.Perception.Tick != 5 {
					t.Errorf("%s: the mind got %+v", want, batch)
				}
				return protocol.Command{}
			})})
			(<-s.joins).tell(messages...)
			if f := <-s.failures; !strings.Contains(f.Err.Error(), want) || f.Final != (want == "bad_version") {
				t.Errorf("got %+v; want %q", f, want)
			}
		})
	}
}

func TestLatencyRunsFromEachCommandToItsAck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []time.Duration
		p := <-start(t, Options{Observer: Observer{Latency: func(d time.Duration, kind LatencyKind) {
			if kind == LatencyAck {
				got = append(got, d/time.Millisecond)
			}
		}}}).joins
		p.tell(welcome(""))
		for tick, ack := range []int64{0, 0, 1, 1, 1, 4} {
			next := perception(int64(tick))
			next.Ack = ack
			p.tell(next)
			time.Sleep(50 * time.Millisecond)
		}
		if want := []time.Duration{50, 150, 100, 50}; !slices.Equal(got, want) {
			t.Errorf("got %d ms; want %d", got, want)
		}
	})
}
