// Package replaytest turns a recording into a test of what a bot should have
// done at one tick. Recordings come from BOT_RECORD_DIR.
//
// A mind is run on the recorded input from the start, so at that tick it
// remembers all that the bot had seen. The input stays as it was recorded: a
// changed brain that decides otherwise at an earlier tick still finds itself
// where the old one went.
package replaytest

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/internal/tools/record"
	"github.com/squadmate/squadmate/protocol"
)

// Options say which mind to run. The zero value runs the recorded brain.
type Options struct {
	// Brain is a built-in name or a file to run in its place. A test of a fix
	// to a brain file needs it, since a recording holds its own copy of that file.
	Brain string

	// Parts are the program's own conditions, actions and schemes.
	Parts brain.Parts

	// World says which welcome the tick comes after, counting from 1. It is
	// needed only if a new world has used the tick's number again; 0 takes
	// the first world that has the tick.
	World int
}

// Moment is a mind just after it has answered a tick.
type Moment struct {
	Command  protocol.Command // what it answers now
	Recorded protocol.Command // what the bot answered then
	Bot      *brain.Bot       // for its beliefs, route and decisions; nil if the mind refused the welcome
	Notes    []brain.Note     // its reasons so far, oldest first; at most the newest 1000
}

const maxNotes = 1000

// At runs a mind on the recording at path, up to and including tick, which is
// the game's own number as `bot replay` and the inspector show it.
//
// It fails if the file is damaged or of a newer version, the brain does not load,
// the recording lacks the tick, or the mind panics there, or earlier where the
// bot had not. Calls share nothing, so tests may run in parallel.
func At(path string, tick int64, options Options) (*Moment, error) {
	recording, err := record.Open(path)
	if err != nil {
		return nil, err
	}
	if recording.Length == 0 {
		return nil, errors.New(path + " holds no ticks")
	}
	registry := behavior.Registry()
	if err := registry.Add(options.Parts); err != nil {
		return nil, err
	}
	def, err := recording.Brain(registry, options.Brain)
	if err != nil {
		return nil, err
	}
	var notes []brain.Note
	mind := recording.NewMind(def, func(note brain.Note) {
		if len(notes) == maxNotes {
			notes = notes[1:]
		}
		notes = append(notes, note)
	})

	var nearest *record.Tick
	for step, err := range recording.Ticks() {
		if err != nil {
			return nil, err
		}
		number := step.Batch.Perception.Tick
		answer := record.Think(mind, &step.Batch)
		wanted := number == tick && step.World == cmp.Or(options.World, step.World)
		switch {
		case answer.Panic != nil && (wanted || !step.Panicked):
			return nil, fmt.Errorf("%s: the mind panicked at tick %d: %v", path, number, answer.Panic)
		case wanted:
			return &Moment{Command: answer.Command, Recorded: step.Command, Bot: mind.Bot(), Notes: notes}, nil
		case nearest == nil || distance(step, tick) < distance(nearest, tick):
			nearest = step
		}
	}
	place := fmt.Sprintf("tick %d", tick)
	if options.World != 0 {
		place += fmt.Sprintf(" in world %d", options.World)
	}
	return nil, fmt.Errorf("%s has no %s; the nearest is tick %d in world %d", path, place, nearest.Batch.Perception.Tick, nearest.World)
}

func distance(step *record.Tick, tick int64) int64 {
	return max(step.Batch.Perception.Tick-tick, tick-step.Batch.Perception.Tick)
}
