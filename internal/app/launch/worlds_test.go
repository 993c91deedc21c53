package launch

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/protocol"
)

const worldSide = 40

// worlds is a game in memory, for synctest's clock. Each connection is a short
// visit to a world of the bot's own, with another wall and new things every tick.
type worlds struct {
	ticks int64 // of a visit
	joins atomic.Int64
	still atomic.Int64 // visits in which the bot did not move
	alike bool         // every world is the same, and empty
}

func (w *worlds) additions() Additions {
	return Additions{Game: func(Server) (client.Game, error) { return w, nil }}
}

func (w *worlds) Join(context.Context, protocol.Hello) (client.Conn, error) {
	number := w.joins.Add(1)
	if w.alike {
		number = 0
	}
	return &visit{worlds: w, number: number, pos: visitStart}, nil
}

var visitStart = grid.Vec{X: worldSide / 2, Y: worldSide / 2}

func wallOf(number int64) grid.Cell {
	return grid.Cell{X: int(number % worldSide), Y: int(number / worldSide % 8)}
}

type visit struct {
	*worlds
	number, tick int64
	welcomed     bool
	closed       atomic.Bool

	mu   sync.Mutex
	pos  grid.Vec
	face float64
}

func (v *visit) Receive() (protocol.Message, error) {
	if !v.welcomed {
		v.welcomed = true
		terrain := must(grid.New(worldSide, worldSide, 1))
		terrain.Set(wallOf(v.number), grid.Solid)
		return &protocol.Welcome{Version: 1, ID: 1, Team: "blue", TickRate: 20, Map: protocol.WorldMap{Width: worldSide, Height: worldSide, Cell: 1, Terrain: terrain}}, nil
	}
	time.Sleep(50 * time.Millisecond)
	if v.closed.Load() {
		return nil, io.EOF
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.tick++; v.tick > v.ticks {
		if v.pos.Dist(visitStart) < 0.2 {
			v.still.Add(1)
		}
		return nil, io.EOF
	}
	p := &protocol.Perception{Tick: v.tick, Ack: v.tick - 1}
	p.Self.Entity = protocol.Entity{ID: 1, Kind: protocol.KindPlayer, Team: "blue", Pos: v.pos, Facing: protocol.Some(v.face)}
	for i := range int64(5) {
		if !v.alike {
			id := protocol.ID(v.number*1000 + v.tick*5 + i)
			p.Seen = append(p.Seen, protocol.Entity{ID: id, Kind: protocol.KindPickup, Item: "x-coin", Pos: v.pos.Add(grid.Heading(v.face).Scale(float64(2 + i)))})
		}
	}
	return p, nil
}

func (v *visit) Send(command *protocol.Command) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.pos, v.face = v.pos.Add(command.Move.Scale(0.25)), command.Face.Or(v.face)
	return nil
}

func (v *visit) Close() error {
	v.closed.Store(true)
	return nil
}

func TestNoOldWorldSurvivesAReconnect(t *testing.T) {
	reconnects := int64(sharedtest.Size(60, 500)) // with 200 short-lived things in each world
	synctest.Test(t, func(t *testing.T) {
		game := &worlds{ticks: 40}
		plan := must(prepare(game.additions()))
		plan.Attach(func(bot Bot) Tap {
			return Tap{Wrap: func(next client.Mind) client.Mind {
				return mindFunc(func(batch *protocol.Batch) protocol.Command {
					command := next.Think(batch)
					if batch.Welcome != nil {
						expectOnlyThisWorld(t, bot.Mind.Bot(), game.joins.Load())
					}
					return command
				})
			}}
		})
		play(t, plan)
		after := func(joins int64) footprint {
			for game.joins.Load() <= joins {
				time.Sleep(time.Second)
			}
			synctest.Wait()
			return measureFootprint()
		}
		before, end := after(10), after(10+reconnects)
		t.Logf("%d reconnects: %+v became %+v", reconnects, before, end)
		if end.goroutines > before.goroutines || end.heap > before.heap+256<<10 || game.still.Load() > 0 {
			t.Errorf("something has grown, or the bot stood still in %d worlds", game.still.Load())
		}
	})
}

func expectOnlyThisWorld(t *testing.T, bot *brain.Bot, number int64) {
	if terrain := bot.World().Map(); terrain.At(wallOf(number)) != grid.Solid || terrain.At(wallOf(number-1)) == grid.Solid {
		t.Errorf("world %d has the wrong walls", number)
	}
	for _, memory := range bot.World().Memories() {
		if int64(memory.ID)/1000 != number {
			t.Errorf("in world %d it remembers %d", number, memory.ID)
		}
	}
}

// taped is all that one bot was given, and what it answered.
type taped struct {
	Bot
	batches  []*protocol.Batch
	commands []string
	notes    int
	closed   bool
}

func TestBotsTakeTheirOwnRoutesAndTheirSeedsReproduceThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := &worlds{ticks: 300, alike: true}
		plan := must(prepare(game.additions(), "BOT_COUNT=20", "BOT_RAMP=100000", "BOT_SEED=1", "BOT_NAME=a"))
		tapes := make(chan *taped, 20)
		plan.Attach(func(bot Bot) Tap {
			tape := &taped{Bot: bot}
			tapes <- tape
			return Tap{Wrap: tape.wrap, OnNote: func(brain.Note) { tape.notes++ }, Close: func() error { tape.closed = true; return nil }}
		})
		r := play(t, plan)
		time.Sleep(17 * time.Second)
		r.stop()
		close(tapes)

		routes := map[string]bool{}
		for tape := range tapes {
			routes[fmt.Sprint(tape.commands[:game.ticks-1])] = true
			again := &taped{}
			mind := again.wrap(brain.NewMind(tape.Brain, brain.MindOptions{Skill: tape.Skill, Seed: tape.Seed, Pair: tape.Pair}))
			for _, batch := range tape.batches {
				mind.Think(batch)
			}
			if !slices.Equal(again.commands, tape.commands) || tape.notes == 0 || !tape.closed {
				t.Errorf("%s: the commands differ, or it had %d notes, or closed is %v", tape.Name, tape.notes, tape.closed)
			}
		}
		if len(routes) != 20 {
			t.Errorf("20 bots took %d routes", len(routes))
		}
	})
}

func (t *taped) wrap(next client.Mind) client.Mind {
	return mindFunc(func(batch *protocol.Batch) protocol.Command {
		kept := &protocol.Batch{Welcome: batch.Welcome, Roster: batch.Roster, Skipped: batch.Skipped}
		kept.Perception.CopyFrom(&batch.Perception)
		command := next.Think(batch)
		t.batches, t.commands = append(t.batches, kept), append(t.commands, fmt.Sprint(command))
		return command
	})
}

func TestAMixIsDealtOutAndAMapReachesTheMind(t *testing.T) {
	address, _ := startArena(t, server.Options{Map: "grove", HideMap: true})
	plan := must(prepare(Additions{}, "BOT_SERVER_URL="+address, "BOT_COUNT=4", "BOT_BRAIN=Soldier:3, hunter", "BOT_MAP=grove", "BOT_CODEC=json"))
	brains := make(chan string, 4)
	plan.Attach(func(bot Bot) Tap {
		return Tap{Wrap: func(next client.Mind) client.Mind {
			return mindFunc(func(batch *protocol.Batch) protocol.Command {
				if batch.Welcome != nil {
					brains <- fmt.Sprint(bot.Brain.Name(), " ", batch.Welcome.Map.Terrain != nil)
				}
				return next.Think(batch)
			})
		}}
	})
	play(t, plan)
	got := slices.Sorted(slices.Values([]string{<-brains, <-brains, <-brains, <-brains}))
	if want := []string{"hunter true", "soldier true", "soldier true", "soldier true"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
