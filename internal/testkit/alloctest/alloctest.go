// Package alloctest counts what a soldier allocates in the ticks of a real
// fight, for a test and for the benchmark table.
package alloctest

import (
	"context"
	"errors"
	"math"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/protocol"
)

// Count describes the steady ticks of a fight: those after the warm-up that
// bring no free-form [protocol.Data], which the mind may keep and so is always allocated.
type Count struct {
	Ticks, Shots int
	Allocating   int // ticks that allocated at all
}

// Fight plays soldiers four a side, and watches one of them decode, think and
// encode. Times are seconds of play. It stops the collector and all but one
// processor meanwhile, so nothing else in the process may run.
func Fight(warmUp, watched float64) (Count, error) {
	def, brainErr := behavior.Registry().Load("soldier")
	skill, skillErr := brain.LoadSkill("normal")
	levels, levelErr := match.LoadLevels(1, arena.Maps[0])
	if err := errors.Join(brainErr, skillErr, levelErr); err != nil {
		return Count{}, err
	}
	soldier := match.BrainPlayer(def, skill)
	w := &watcher{from: int64(warmUp * arena.TickRate)}
	first := match.Player{NewMind: func(seed uint64, onNote func(brain.Note)) client.Mind {
		w.mind = soldier.NewMind(seed, onNote)
		return w
	}}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	_, err := match.Run(context.Background(), match.Options{
		Blue: match.Team{Players: []match.Player{first, soldier, soldier, soldier}}, Red: match.Team{Players: []match.Player{soldier}},
		Size: 4, Rounds: 1, Levels: levels, Arena: arena.Options{ScoreLimit: math.MaxInt32, RoundSeconds: warmUp + watched},
	})
	return w.count, errors.Join(err, w.err)
}

// watcher is a mind that gets its perceptions through the codec.
type watcher struct {
	mind  client.Mind
	from  int64 // tick
	count Count
	err   error

	encoder protocol.Encoder
	decoder protocol.Decoder
	in, out []byte
	batch   protocol.Batch
	command protocol.Command
	memory  runtime.MemStats
}

func (w *watcher) Think(batch *protocol.Batch) protocol.Command {
	p := &batch.Perception
	w.batch.Welcome = batch.Welcome
	w.batch.Roster = batch.Roster
	w.in = w.encode(w.in, p)
	if p.Tick < w.from || slices.ContainsFunc(p.Events, func(e protocol.Event) bool { return e.Data != nil }) {
		w.answer()
		return w.command
	}
	before := w.mallocs()
	w.answer()
	if w.mallocs() > before {
		w.count.Allocating++
	}
	w.count.Ticks++
	if w.command.Act.Do == protocol.DoAttack {
		w.count.Shots++
	}
	return w.command
}

func (w *watcher) answer() {
	message, err := w.decoder.FromServer(protocol.MessagePack, w.in)
	if err != nil {
		w.err = err
		return
	}
	w.batch.Perception.CopyFrom(message.(*protocol.Perception))
	w.command = w.mind.Think(&w.batch)
	w.out = w.encode(w.out, &w.command)
}

func (w *watcher) encode(reused []byte, message protocol.Message) []byte {
	frame, err := w.encoder.Append(reused[:0], protocol.MessagePack, message)
	if err != nil {
		w.err = err
	}
	return frame
}

func (w *watcher) mallocs() uint64 {
	runtime.ReadMemStats(&w.memory)
	return w.memory.Mallocs
}
