package inspect

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const room = `
	##########
	#........#
	#........#
	##########`

func standing(live *Live) *stage {
	return newStage(live, "Ash", stock("sentry"), drawn(room), grid.Vec{X: 2.5, Y: 1.5})
}

func TestLookingChangesNoCommand(t *testing.T) {
	ticks, names := 500, slices.Sorted(maps.Keys(layers))
	if testing.Short() {
		ticks = 100
	}
	for i, name := range configs.Brains.Names() {
		recorded := play(name, ticks, i%2 == 1)
		var live Live
		var probe *Probe
		mind := recorded.NewMind(func(note brain.Note) { probe.Note(note) })
		probe = live.Add("watched", recorded.Brain, mind)
		watched := probe.Wrap(mind)
		live.find(probe.id)
		for step, batch := range recorded.Batches {
			answer := make(chan *frame, 1)
			probe.inbox.Load().requests <- request{view: view{layer: names[step%len(names)]}, answer: answer}
			if got := watched.Think(batch); !reflect.DeepEqual(got, recorded.Commands[step]) {
				t.Fatalf("%s at step %d: watched it says %+v, but alone %+v", name, step, got, recorded.Commands[step])
			}
			f := <-answer
			if f.finish(); f.Step != step || f.Scene == nil {
				t.Fatalf("%s at step %d: got the frame %+v", name, step, f)
			}
		}
	}
}

type idleMind struct{}

func (idleMind) Think(*protocol.Batch) protocol.Command { return protocol.Command{} }

func TestAnUnwatchedProbeAllocatesNothing(t *testing.T) {
	s := standing(&Live{})
	s.think()
	s.probe.Wrap(idleMind{})
	allocations := testing.AllocsPerRun(200, func() {
		s.think()
		s.probe.Note(brain.Note{Owner: "main", Kind: brain.NoteGoal, Subject: "fight"})
	})
	if allocations != 0 {
		t.Errorf("%v allocations in a tick", allocations)
	}
}

// stalledWriter is a browser that reads nothing until it is released.
type stalledWriter struct {
	http.ResponseWriter
	release <-chan struct{}
	reached *int
}

func (w stalledWriter) Write(data []byte) (int, error) {
	*w.reached++
	<-w.release
	return len(data), nil
}

// A bot that waited for a browser would deadlock the bubble.
func TestBrowsersThatReadNothingHoldUpNoBot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := standing(&Live{})
		release, reached := make(chan struct{}), make([]int, 3*maxWaiting)
		defer close(release)
		for i := range reached {
			r := httptest.NewRequest(http.MethodGet, "http://localhost/api/bots/1/frame", nil)
			go s.live.Handler(onLoopback).ServeHTTP(stalledWriter{httptest.NewRecorder(), release, &reached[i]}, r)
		}
		start := time.Now()
		for tick := 1; tick <= 2*len(reached); tick++ {
			synctest.Wait()
			s.think()
			synctest.Wait()
			answered := 0
			for _, writes := range reached {
				answered += writes
			}
			if want := min(tick, len(reached)); answered != want {
				t.Fatalf("%d frames after %d ticks, want %d", answered, tick, want)
			}
		}
		if waited := time.Since(start); waited != 0 {
			t.Errorf("the bot waited %v", waited)
		}
	})
}

func TestABotWithoutTicksShowsItsTimelineAndThenRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := standing(&Live{})
		s.think()
		handler := s.live.Handler(onLoopback)
		for range maxWaiting + 2 {
			if f := getJSON[frame](t, handler, "/api/bots/1/frame"); f.Scene != nil || len(f.Timeline) == 0 {
				t.Fatalf("got %+v", f)
			}
		}
		answer := make(chan frame)
		go func() { answer <- getJSON[frame](t, handler, "/api/bots/1/frame") }()
		for range 2 {
			synctest.Wait()
			s.think()
		}
		if f := <-answer; f.Scene == nil {
			t.Error("requests that were given up hold up a new one")
		}
	})
}

func TestABotThatLeavesEndsItsRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := standing(&Live{})
		status := make(chan int)
		go func() { status <- get(s.live.Handler(onLoopback), "/api/bots/1/frame").Code }()
		synctest.Wait()
		s.probe.Close()
		if got, listed := <-status, s.live.list("").Total; got != http.StatusNotFound || listed != 0 {
			t.Errorf("status %d, with %d bots listed", got, listed)
		}
	})
}

func TestTheListIsBoundedAndFindsAnyBot(t *testing.T) {
	var live Live
	def := standing(&live).probe.def
	for i := 2 * maxListed; i > 0; i-- {
		live.Add(fmt.Sprint("bot-1", i), def, nil)
	}
	live.Add("bot-1", def, nil)
	for match, want := range map[string]struct {
		first            string
		listed, matching int
	}{
		"":      {"Ash", maxListed, 2*maxListed + 2},
		"TEST":  {"Ash", maxListed, 2*maxListed + 2}, // the brain
		"aS":    {"Ash", 1, 1},
		"bot-1": {"bot-1", maxListed, 2*maxListed + 1},
	} {
		r := getJSON[botList](t, live.Handler(onLoopback), "/api/bots?match="+match)
		if r.Bots[0].Name != want.first || len(r.Bots) != want.listed || r.Matching != want.matching {
			t.Errorf("%q: %s first, %d of %d; want %+v", match, r.Bots[0].Name, len(r.Bots), r.Matching, want)
		}
	}
}

func TestTheListShowsTheOuterGoalAndTheHealth(t *testing.T) {
	s := newStage(&Live{}, "Ash", stock("soldier"), drawn(room), grid.Vec{X: 2.5, Y: 1.5})
	s.batch.Perception.Self.HP = protocol.Some(75.0)
	s.think()
	s.probe.Note(brain.Note{Owner: "main", Kind: brain.NoteGoal, Subject: "fight"})
	s.probe.Note(brain.Note{Owner: "danger", Kind: brain.NoteGoal, Subject: "get_clear"})
	if got := s.live.list("").Bots[0]; got.Activity != "fight" || got.vitals != (vitals{"blue", 0.75}) {
		t.Errorf("got %+v", got)
	}
	s.probe.Note(brain.Note{Owner: "main", Kind: brain.NoteAction, Subject: "roam"})
	s.probe.Note(brain.Note{Owner: "main", Kind: brain.NoteAction, Subject: "engage"})
	if got := s.live.list("").Bots[0].Activity; got != "roam" {
		t.Errorf("in its fallback it is listed with %q", got)
	}
}

func TestTheTimelineKeepsTheNewestEntries(t *testing.T) {
	s := standing(&Live{})
	s.batch.Roster = &protocol.Roster{Players: []protocol.Player{{ID: 7, Name: "Kim"}}}
	s.think()
	var lines []protocol.Event
	for i := range 3 * timelineLength {
		lines = append(lines, protocol.Event{Type: protocol.EventSaid, From: 7, Text: fmt.Sprint(i)})
	}
	s.think(lines...)
	entries := s.probe.timeline.newestFirst()
	if len(entries) != timelineLength {
		t.Fatalf("%d entries", len(entries))
	}
	for i, e := range entries {
		if e.Subject != "Kim" || e.Reason != fmt.Sprint(len(lines)-1-i) || e.Step != 1 || e.Tick != 2 {
			t.Fatalf("entry %d is %+v", i, e)
		}
	}
}
