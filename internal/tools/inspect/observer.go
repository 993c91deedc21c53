package inspect

import (
	"fmt"
	"slices"
	"sync"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/protocol"
)

// observer follows one mind, live or replayed, and keeps the history that the
// mind does not. Only summary and the timeline are for other goroutines.
type observer struct {
	// Every tick touches these, so they are adjacent in memory.
	steps  int // calls of Think finished so far
	tick   int64
	vitals vitals // written under mu; its only writer may read it without

	mu       sync.Mutex // never held for longer than a copy
	activity string     // under mu: the subject of the newest top-level note

	name     string
	def      *brain.Definition
	mind     *brain.Mind
	topLevel []topLevelNote
	timeline timeline

	worlds  int // welcomes so far
	lastHit hit
}

// hitGapTicks is the longest gap between hits from one source that count as one, as in a fire.
const hitGapTicks = 2

type hit struct {
	from protocol.ID
	step int
}

// vitals is what the list shows of a body.
type vitals struct {
	Team   string  `json:"team"`
	Health decimal `json:"health"` // from 0 to 1
}

// summary is a bot's line in the list.
type summary struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Brain    string `json:"brain"`
	Activity string `json:"pursuit"`
	vitals
}

// think passes a batch to next, and records joins, hits, chat and the body's vitals.
func (o *observer) think(next client.Mind, batch *protocol.Batch) protocol.Command {
	p := &batch.Perception
	if batch.Welcome != nil {
		o.note(brain.Note{Tick: p.Tick, Kind: noteJoin, Subject: batch.Welcome.Room, Reason: "a new world begins", Pos: p.Self.Pos})
		o.worlds++
		o.lastHit = hit{step: -hitGapTicks - 1}
	} else {
		o.noteHits(p) // before the death that they may bring
	}
	command := next.Think(batch)
	for i := range p.Events {
		if event := &p.Events[i]; event.Type == protocol.EventSaid && o.mind.Bot() != nil {
			o.note(brain.Note{Tick: p.Tick, Kind: noteChat, Subject: nameOf(o.mind.Bot(), event.From), Reason: event.Text, Pos: p.Self.Pos})
		}
	}
	if now := (vitals{p.Self.Team, healthShare(&p.Self.Entity)}); now != o.vitals {
		o.mu.Lock()
		o.vitals = now
		o.mu.Unlock()
	}
	o.steps++
	o.tick = p.Tick
	return command
}

func (o *observer) noteHits(p *protocol.Perception) {
	for i := range p.Events {
		event := &p.Events[i]
		if event.Type != protocol.EventHit || o.mind.Bot() == nil {
			continue
		}
		if event.From != o.lastHit.from || o.steps > o.lastHit.step+hitGapTicks {
			reason := fmt.Sprintf("%.3g damage", event.Damage)
			o.note(brain.Note{Tick: p.Tick, Kind: noteHit, Subject: o.mind.Bot().NameOf(event.From), Reason: reason, Pos: p.Self.Pos})
		}
		o.lastHit = hit{event.From, o.steps}
	}
}

func (o *observer) note(note brain.Note) {
	o.timeline.add(note, o.steps)
	if slices.Contains(o.topLevel, topLevelNote{note.Kind, note.Owner, note.Subject}) {
		o.mu.Lock()
		o.activity = note.Subject
		o.mu.Unlock()
	}
}

func (o *observer) summary(id int) summary {
	o.mu.Lock()
	defer o.mu.Unlock()
	return summary{ID: id, Name: o.name, Brain: o.def.Name(), Activity: o.activity, vitals: o.vitals}
}

// topLevelNote identifies a note that says what a bot is now doing.
type topLevelNote struct {
	kind           brain.NoteKind
	owner, subject string
}

// topLevelNotes returns the goals, fallback or states of a brain's outermost
// planner or machine, which say more in a list than those nested in it.
func topLevelNotes(def *brain.Definition) (topLevel []topLevelNote) {
	kinds := map[brain.DiagramNodeKind]brain.NoteKind{
		brain.DiagramGoal: brain.NoteGoal, brain.DiagramFallback: brain.NoteAction, brain.DiagramState: brain.NoteState,
	}
	if diagrams := def.Diagrams(); len(diagrams) > 0 {
		for _, n := range diagrams[0].Nodes {
			if kind, ok := kinds[n.Kind]; ok {
				topLevel = append(topLevel, topLevelNote{kind, diagrams[0].Name, n.Name})
			}
		}
	}
	return topLevel
}

func healthShare(e *protocol.Entity) decimal {
	switch {
	case !e.Alive():
		return 0
	case e.HP.Present && e.MaxHP > 0:
		return decimal(min(e.HP.Value/e.MaxHP, 1))
	}
	return 1
}

// nameOf returns a player's name, or "" if the roster lacks it.
func nameOf(bot *brain.Bot, id protocol.ID) string {
	for _, player := range bot.Roster() {
		if player.ID == id {
			return player.Name
		}
	}
	return ""
}
