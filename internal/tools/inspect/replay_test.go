package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func open(t *testing.T, recording Recording) *Replay {
	t.Helper()
	replay, err := NewReplay(t.Context(), recording)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(replay.Close)
	return replay
}

func TestAStepLooksTheSameHoweverItIsReached(t *testing.T) {
	recorded := play("soldier", 160, true)
	views := []string{"danger", "friendly"}
	straight := map[string][]string{}
	o := &observer{name: "Birch", def: recorded.Brain, timeline: timeline{texts: new(internTable)}}
	o.mind = recorded.NewMind(o.note)
	for _, batch := range recorded.Batches {
		command := o.think(o.mind, batch)
		for _, layer := range views {
			f := o.capture(view{layer: layer}, &command)
			f.finish()
			straight[layer] = append(straight[layer], string(must(json.Marshal(f)))+"\n")
		}
	}

	handler, random := open(t, recordingOf(recorded)).Handler(onLoopback), rand.New(rand.NewPCG(1, 2))
	step := 0
	for range 60 {
		step = min(max(step+[]int{-1, -1, 0, 1, 1, 70, -70}[random.IntN(7)], 0), len(recorded.Batches)-1)
		layer := views[random.IntN(5)/4]
		if got := get(handler, fmt.Sprintf("/api/bots/1/frame?layer=%s&step=%d", layer, step)).Body.String(); got != straight[layer][step] {
			t.Fatalf("step %d of %s differs from a straight run:\n%.300s", step, layer, got)
		}
	}
	if response := get(handler, "/api/bots/1/frame?step=160"); response.Code != http.StatusBadRequest || !strings.Contains(response.Body.String(), "0 to 159") {
		t.Errorf("past the end: %d %s", response.Code, response.Body)
	}
}

func TestAMindThatPanicsCanBeInspected(t *testing.T) {
	recorded := play("soldier", 5, false)
	recording := recordingOf(recorded)
	recording.NewMind = func(func(brain.Note)) *brain.Mind { return recorded.NewMind(func(brain.Note) { panic("no floor") }) }
	f := getJSON[frame](t, open(t, recording).Handler(onLoopback), "/api/bots/1/frame?step=4")
	if f.Step != 4 || !slices.ContainsFunc(f.Timeline, func(e entry) bool { return e.Kind == brain.NotePanic && e.Reason == "no floor" }) {
		t.Errorf("step %d has the timeline %+v", f.Step, f.Timeline)
	}
}

func TestSteppingBackSeldomStartsAgain(t *testing.T) {
	recorded, runs := play("sentry", 200, false), 0
	recording := recordingOf(recorded)
	recording.NewMind = func(onNote func(brain.Note)) *brain.Mind {
		runs++
		return recorded.NewMind(onNote)
	}
	replay := open(t, recording)
	runs = 0
	for step := 199; step >= 199-2*cachedFrames; step-- {
		if f := must(replay.frame(t.Context(), view{}, step)); f.Step != step {
			t.Fatalf("asked for step %d, and got %d", step, f.Step)
		}
	}
	if runs != 2 {
		t.Errorf("%d runs from the start", runs)
	}
}

// markedRecording is a recording of a bot with the wanting brain whose moves have no effect, and which dies at step 300.
func markedRecording() Recording {
	s := newStage(&Live{}, "Ash", wanting, must(grid.New(60, 60, 1)), grid.Vec{X: 30.5, Y: 30.5})
	return Recording{
		Name: "Ash", Brain: s.probe.def,
		NewMind: func(onNote func(brain.Note)) *brain.Mind {
			return brain.NewMind(s.probe.def, brain.MindOptions{Skill: must(brain.LoadSkill("normal")), OnNote: onNote})
		},
		Batches: func(yield func(*protocol.Batch, error) bool) {
			batch := s.batch
			for step := range int64(320) {
				batch.Perception.Tick, batch.Perception.Ack = 1000+step, 999+step
				if step == 300 {
					batch.Perception.Self.HP = protocol.Some(0.0)
				}
				if !yield(&batch, nil) {
					return
				}
				batch.Welcome = nil
			}
		},
	}
}

func TestEachMarkLeadsToItsEvent(t *testing.T) {
	replay := open(t, markedRecording())
	r := getJSON[botInfo](t, replay.Handler(onLoopback), "/api/bots/1").Overview
	if r.Steps != 320 || r.TickRate != 20 || r.Marks[0] != (mark{0, markPlan}) || r.Marks[len(r.Marks)-1] != (mark{300, markDeath}) {
		t.Fatalf("the overview is %+v", r)
	}
	notes := map[markKind][]brain.NoteKind{
		markDeath: {brain.NoteDeath}, markStuck: {brain.NoteStuck, brain.NotePath}, markPlan: {brain.NoteNoPlan, brain.NoteAction},
	}
	found := map[markKind]bool{}
	for _, m := range r.Marks {
		found[m.Kind] = true
		timeline := must(replay.frame(t.Context(), view{}, m.Step)).Timeline
		if !slices.ContainsFunc(timeline, func(e entry) bool { return e.Step == m.Step && slices.Contains(notes[m.Kind], e.Kind) }) {
			t.Errorf("%+v leads to %+v", m, timeline[0])
		}
	}
	if len(found) != len(notes) {
		t.Errorf("the marks are %+v", r.Marks)
	}
}

func TestAnActionIsMarkedWhenItFailsAndNotWhenItStarts(t *testing.T) {
	failing := strings.Replace(wanting, "rested, do: roam", "rested, do: trip", 1) + `
machines:
  trip:
    states:
      falling: {transitions: [{if: not rested, then: fail}]}
`
	for text, want := range map[string]markKind{wanting: "", failing: markPlan} {
		s := newStage(&Live{}, "Ash", text, must(grid.New(60, 60, 1)), grid.Vec{X: 30.5, Y: 30.5})
		s.think()
		if got := markFor(s.probe.mind.Bot(), brain.Note{Kind: brain.NoteAction, Subject: "stroll"}); got != want {
			t.Errorf("got %q, want %q, after %+v", got, want, s.probe.timeline.newestFirst())
		}
	}
}

func TestARecordingThatCannotBeShownSaysWhy(t *testing.T) {
	empty, damaged := markedRecording(), markedRecording()
	empty.Batches = func(func(*protocol.Batch, error) bool) {}
	damaged.Batches = func(yield func(*protocol.Batch, error) bool) { yield(nil, errors.New("block 3 is damaged")) }
	for want, recording := range map[string]Recording{"no tick": empty, "block 3 is damaged": damaged} {
		if _, err := NewReplay(t.Context(), recording); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASeekThatIsGivenUpLeavesTheReplayUsable(t *testing.T) {
	replay := open(t, markedRecording())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := replay.frame(ctx, view{}, 200); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if f := must(replay.frame(t.Context(), view{}, 200)); f.Tick != 1200 {
		t.Errorf("got tick %d", f.Tick)
	}
}

func TestATickIsFoundAcrossSkipsAndWorlds(t *testing.T) {
	o := overview{Steps: 5, moments: []moment{{1, 10}, {1, 14}, {2, 3}, {2, 10}, {2, 20}}}
	for place, want := range map[[2]string]int{{"10", ""}: 0, {"12", ""}: 1, {"10", "2"}: 3, {"17", ""}: 4, {"3", "1"}: -1, {"21", ""}: -1, {"x", ""}: -1} {
		if got, err := o.stepOf(place[0], place[1]); (err != nil) != (want < 0) || got != max(want, 0) {
			t.Errorf("%q: step %d, %v", place, got, err)
		}
	}
}
