package record

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/protocol"
)

// Brain returns the built-in brain or brain file that other names, or, if other
// is empty, the brain that the recording holds.
func (r *Recording) Brain(registry *brain.Registry, other string) (*brain.Definition, error) {
	if other != "" {
		return registry.Load(other)
	}
	def, err := registry.Parse(textfile.Printable(filepath.Base(r.Header.Brain))+".yaml", []byte(r.Header.Source))
	if err != nil {
		return nil, fmt.Errorf("%s holds a brain that this program cannot load; "+
			"use the program that recorded it, or name another brain:\n%w", r.Path, err)
	}
	return def, nil
}

// NewMind returns a mind as the bot's was before its first tick. OnNote may be nil.
func (r *Recording) NewMind(def *brain.Definition, onNote func(brain.Note)) *brain.Mind {
	h := &r.Header
	return brain.NewMind(def, brain.MindOptions{Skill: brain.Skill(h.Skill), Seed: h.Seed, Pair: h.Pair, OnNote: onNote})
}

// Answer is what a mind made of a batch.
type Answer struct {
	Command protocol.Command
	Panic   any // nil unless the mind panicked
}

// Think runs mind on one batch, and catches its panic.
func Think(mind client.Mind, batch *protocol.Batch) (answer Answer) {
	defer func() { answer.Panic = recover() }()
	return Answer{Command: mind.Think(batch)}
}

// Difference is the first tick at which a mind departs from a recording.
type Difference struct {
	Agreed   int // ticks before it
	Recorded *Tick
	Replayed Answer
}

// Compare runs a new mind on the recording. It returns nil if every command is
// the same, bit for bit.
func (r *Recording) Compare(ctx context.Context, mind client.Mind) (*Difference, error) {
	agreed := 0
	for tick, err := range r.Ticks() {
		if err != nil {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("stopped after %d of %d ticks: %w", agreed, r.Length, context.Cause(ctx))
		}
		answer := Think(mind, &tick.Batch)
		if (answer.Panic != nil) != tick.Panicked || !sameCommand(&answer.Command, &tick.Command) {
			return &Difference{Agreed: agreed, Recorded: tick, Replayed: answer}, nil
		}
		agreed++
	}
	return nil, nil
}

// sameCommand compares commands as they would be recorded, which tells 0 from
// -0, and takes an int in data for the float64 that is read back.
func sameCommand(a, b *protocol.Command) bool {
	var first, second coder
	first.answer(a, new(bool))
	second.answer(b, new(bool))
	return first.err == nil && second.err == nil && bytes.Equal(first.data[:first.at/8], second.data[:second.at/8])
}
