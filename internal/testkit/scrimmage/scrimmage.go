// Package scrimmage plays a seeded game in memory and keeps one bot's side of
// it, for the inspector's tests and its picture.
package scrimmage

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// Names are the players, blue and red in turn. The first is recorded, and the others are soldiers.
var Names = []string{"Birch", "Flint", "Heron", "Vixen", "Alder", "Ember", "Wren", "Rook"}

// Options describe a game.
type Options struct {
	Map     string
	Brain   string // of the recorded bot
	Players int    // at most len(Names)
	Ticks   int
	Arena   arena.Options
}

// Recording is all that one bot was given, and its answers.
type Recording struct {
	Brain    *brain.Definition
	Batches  []*protocol.Batch
	Commands []protocol.Command
	options  brain.MindOptions
}

// NewMind returns the recorded bot's mind as it was before the first batch.
func (f *Recording) NewMind(onNote func(brain.Note)) *brain.Mind {
	options := f.options
	options.OnNote = onNote
	return brain.NewMind(f.Brain, options)
}

// All yields the batches, and never an error.
func (f *Recording) All(yield func(*protocol.Batch, error) bool) {
	for _, batch := range f.Batches {
		if !yield(batch, nil) {
			return
		}
	}
}

// Play runs a game.
func Play(o Options) (*Recording, error) {
	level, err := arena.LoadLevel(o.Map, o.Arena.Seed)
	if err != nil {
		return nil, err
	}
	recording, minds, err := makeMinds(o)
	if err != nil {
		return nil, err
	}
	game := arena.New(level, o.Arena)
	ids := make([]protocol.ID, len(minds))
	for i := range ids {
		ids[i] = game.Join(arena.Entrant{Name: Names[i], Team: []string{arena.Blue, arena.Red}[i%2]})
	}
	for tick := range o.Ticks {
		game.Step()
		for i, mind := range minds {
			batch := &protocol.Batch{Roster: game.Roster()}
			if tick == 0 {
				batch.Welcome = game.Welcome(ids[i])
			}
			var perceived protocol.Perception // shares the game's memory
			game.Perceive(ids[i], &perceived)
			batch.Perception.CopyFrom(&perceived)
			command := mind.Think(batch)
			if i == 0 {
				recording.Batches = append(recording.Batches, batch)
				recording.Commands = append(recording.Commands, command)
			}
			game.Command(ids[i], &command)
		}
	}
	return recording, nil
}

func makeMinds(o Options) (*Recording, []*brain.Mind, error) {
	skill, err := brain.LoadSkill("normal")
	if err != nil {
		return nil, nil, err
	}
	soldier, err := behavior.Registry().Load("soldier")
	if err != nil {
		return nil, nil, err
	}
	recording := &Recording{options: brain.MindOptions{Skill: skill, Seed: o.Arena.Seed}}
	if recording.Brain, err = behavior.Registry().Load(o.Brain); err != nil {
		return nil, nil, err
	}
	minds := []*brain.Mind{recording.NewMind(nil)}
	for i := 1; i < o.Players; i++ {
		minds = append(minds, brain.NewMind(soldier, brain.MindOptions{Skill: skill, Seed: o.Arena.Seed + uint64(i)}))
	}
	return recording, minds, nil
}
