package brain_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

const (
	roomSize = 8
	// warmUpTicks is enough for the teams to meet.
	warmUpTicks = 10 * arena.TickRate
)

// BenchmarkSoldiersTakingTurns plays arena fights side by side, one tick of each
// room in turn, so a large fleet finds its minds out of the processor's caches.
// An operation is a tick of every room. The figure to read is ns/think, which
// leaves out the arena.
func BenchmarkSoldiersTakingTurns(b *testing.B) {
	for _, bots := range []int{roomSize, 1000} {
		b.Run(fmt.Sprint(bots), func(b *testing.B) {
			rooms := newRooms(b, bots/roomSize)
			for range warmUpTicks {
				playTick(rooms)
			}
			var thinking time.Duration
			for b.Loop() {
				thinking += playTick(rooms)
			}
			b.ReportMetric(float64(thinking.Nanoseconds())/float64(b.N*bots), "ns/think")
			withMinds := liveHeap()
			for _, r := range rooms {
				clear(r.minds[:])
			}
			b.ReportMetric((withMinds-liveHeap())/float64(bots), "B/mind")
			runtime.KeepAlive(rooms)
		})
	}
}

// room is a game of soldiers, four a side.
type room struct {
	game    *arena.Game
	roster  *protocol.Roster // the last that the minds were given
	ids     [roomSize]protocol.ID
	minds   [roomSize]*brain.Mind
	batches [roomSize]protocol.Batch
}

func newRooms(b *testing.B, count int) []*room {
	b.Helper()
	soldier, err := behavior.Registry().Load("soldier")
	if err != nil {
		b.Fatal(err)
	}
	skill, err := brain.LoadSkill("normal")
	if err != nil {
		b.Fatal(err)
	}
	levels := make([]*arena.Level, len(arena.Maps))
	for i, name := range arena.Maps {
		if levels[i], err = arena.LoadLevel(name, 1); err != nil {
			b.Fatal(err)
		}
	}
	rooms := make([]*room, count)
	for i := range rooms {
		r := &room{game: arena.New(levels[i%len(levels)], arena.Options{Seed: uint64(i)})}
		for seat := range roomSize {
			r.ids[seat] = r.game.Join(arena.Entrant{Name: fmt.Sprint("soldier-", seat), Team: arena.Teams[seat%2]})
			r.minds[seat] = brain.NewMind(soldier, brain.MindOptions{Skill: skill, Seed: uint64(i*roomSize + seat)})
			r.batches[seat].Welcome = r.game.Welcome(r.ids[seat])
		}
		rooms[i] = r
	}
	return rooms
}

// playTick plays one tick in each room, and returns the time that the minds took.
func playTick(rooms []*room) (thinking time.Duration) {
	for _, r := range rooms {
		r.game.Step()
		var newRoster *protocol.Roster
		if roster := r.game.Roster(); roster != r.roster {
			r.roster = roster
			newRoster = roster
		}
		for seat, mind := range r.minds {
			batch := &r.batches[seat]
			batch.Roster = newRoster
			r.game.Perceive(r.ids[seat], &batch.Perception)
			start := time.Now()
			command := mind.Think(batch)
			thinking += time.Since(start)
			batch.Welcome = nil
			r.game.Command(r.ids[seat], &command)
		}
	}
	return thinking
}

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
