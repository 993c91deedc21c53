// Package field lets the examples' tests play one bot on open ground, with no
// server and no clock. It moves and turns the bot as asked, and only counts its
// acts.
package field

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	tickRate = 20
	size     = 60 // metres a side
)

// Start is where the bot begins.
var Start = grid.Vec{X: size / 2, Y: size / 2}

// Field is a world that a test changes between calls of Play.
type Field struct {
	Self protocol.Self
	Seen []protocol.Entity
	Acts map[protocol.Verb]int
	Said []string

	mind  *brain.Mind
	rules protocol.Rules
	tick  int64
	notes []brain.Note
}

// New puts a bot with a brain at Start.
func New(def *brain.Definition) *Field {
	f := &Field{Acts: map[protocol.Verb]int{}, rules: protocol.DefaultRules()}
	f.rules.Actions = []protocol.Verb{protocol.DoAttack, protocol.DoHeal}
	f.Self.Entity = protocol.Entity{
		ID: 1, Kind: protocol.KindPlayer, Team: "blue", Pos: Start, Facing: protocol.Some(0.0), HP: protocol.Some(100.0), MaxHP: 100,
	}
	f.mind = brain.NewMind(def, brain.MindOptions{Seed: 1, OnNote: func(note brain.Note) { f.notes = append(f.notes, note) }})
	return f
}

// Play runs the bot for some seconds of game time.
func (f *Field) Play(seconds float64) {
	for range int(seconds * tickRate) {
		f.tick++
		batch := protocol.Batch{Perception: protocol.Perception{Tick: f.tick, Self: f.Self, Seen: f.Seen}}
		if f.tick == 1 {
			batch.Welcome = &protocol.Welcome{
				ID: f.Self.ID, Team: f.Self.Team, TickRate: tickRate, Rules: f.rules,
				Map: protocol.WorldMap{Width: size, Height: size, Cell: 1},
			}
		}
		f.obey(f.mind.Think(&batch))
	}
}

func (f *Field) obey(command protocol.Command) {
	f.Self.Pos = f.Self.Pos.Add(command.Move.Scale(f.rules.Speed / tickRate))
	if command.Face.Present {
		f.Self.Facing = command.Face
	}
	if command.Act.Do != "" {
		f.Acts[command.Act.Do]++
	}
	if command.Say.Text != "" {
		f.Said = append(f.Said, command.Say.Text)
	}
}

// Noted returns the subjects of the bot's notes of one kind, oldest first.
func (f *Field) Noted(kind brain.NoteKind) (subjects []string) {
	for _, note := range f.notes {
		if note.Kind == kind {
			subjects = append(subjects, note.Subject)
		}
	}
	return subjects
}
