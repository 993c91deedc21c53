package inspect

import (
	"slices"
	"sync"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/protocol"
)

// observer follows one mind, live or replayed, and keeps the little that the
// mind itself forgets. Only summary and the timeline are for other goroutines.
type observer struct {
	// Every tick touches these, so they stand together.
	steps  int // thoughts finished so far
	tick   int64
	vitals vitals // written under mu, by a goroutine that reads it without

	mu      sync.Mutex // never held for longer than a copy
	pursuit string     // under mu: the subject of the newest headline

	name      string
	def       *brain.Definition
	mind      *brain.Mind
	headlines []headline
	timeline  timeline
}

// vitals is what the list shows of a body.
type vitals struct {
	Team   string  `json:"team"`
	Health decimal `json:"health"` // from 0 to 1
}

// summary is a bot's line in the list.
type summary struct {
	ID      int    `json:"id"`
	Name    string `json:"name"`
	Brain   string `json:"brain"`
	Pursuit string `json:"pursuit"`
	vitals
}

// think has next answer a batch, and takes note of what came and went.
func (o *observer) think(next client.Mind, batch *protocol.Batch) protocol.Command {
	p := &batch.Perception
	if batch.Welcome != nil {
		o.note(brain.Note{Tick: p.Tick, Kind: noteJoin, Subject: batch.Welcome.Room, Reason: "a new world begins", Pos: p.Self.Pos})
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
	o.steps, o.tick = o.steps+1, p.Tick
	return command
}

func (o *observer) note(note brain.Note) {
	o.timeline.add(note, o.steps)
	if slices.Contains(o.headlines, headline{note.Kind, note.Subject}) {
		o.mu.Lock()
		o.pursuit = note.Subject
		o.mu.Unlock()
	}
}

func (o *observer) summary(id int) summary {
	o.mu.Lock()
	defer o.mu.Unlock()
	return summary{ID: id, Name: o.name, Brain: o.def.Name(), Pursuit: o.pursuit, vitals: o.vitals}
}

// headline is a note that says what a bot is now up to.
type headline struct {
	kind    brain.NoteKind
	subject string
}

// headlinesOf returns the goals, fallback or states of a brain's outermost
// planner or machine, which say more in a list than those nested in it.
func headlinesOf(def *brain.Definition) (headlines []headline) {
	kinds := map[brain.DiagramNodeKind]brain.NoteKind{
		brain.DiagramGoal: brain.NoteGoal, brain.DiagramFallback: brain.NoteAction, brain.DiagramState: brain.NoteState,
	}
	if diagrams := def.Diagrams(); len(diagrams) > 0 {
		for _, n := range diagrams[0].Nodes {
			if kind, ok := kinds[n.Kind]; ok {
				headlines = append(headlines, headline{kind, n.Name})
			}
		}
	}
	return headlines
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
