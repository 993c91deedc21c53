package match

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"runtime/debug"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// table is a round in play.
type table struct {
	Tick
	round    Round
	observer Observer
	roster   *protocol.Roster // the last that the minds were given
	mishaps  []Mishap
}

// play plays one round to its end, or until ctx ends.
func (o *Options) play(ctx context.Context, index int) (result RoundResult, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("round %d of seed %d: panic: %v\n%s", index+1, o.Seed, cause, debug.Stack())
		}
	}()
	t := o.newTable(index)
	for !t.Last {
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		default:
			t.step()
		}
	}
	return t.result(), nil
}

// roundRandom depends on the seed and the round alone, not on who plays it when.
func roundRandom(seed uint64, index int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(index))
	return rand.New(rand.NewChaCha8(key))
}

func (o *Options) newTable(index int) *table {
	random := roundRandom(o.Seed, index)
	rules := o.Arena
	rules.Seed, rules.Seats = random.Uint64(), 2*o.Size
	t := &table{round: Round{Index: index, Level: o.Levels[index%len(o.Levels)], Swapped: index%2 == 1}}
	t.Game, t.Seats = arena.New(t.round.Level.Arena, rules), make([]Seat, 2*o.Size)
	for i := range t.Seats {
		seat, side, number := &t.Seats[i], i%2, i/2
		seat.Team = t.round.teamOn(side)
		players := [...]Team{o.Blue, o.Red}[seat.Team].Players
		player := players[number%len(players)]
		seat.Player, seat.late = player.Name, make([]protocol.Command, o.Delay)
		seat.ID = t.Game.Join(arena.Entrant{
			Name: fmt.Sprintf("%s-%d", arena.Teams[side], number+1), Team: arena.Teams[side], Kind: player.Kind, Kit: player.Kit,
		})
		seat.Input.Welcome = t.Game.Welcome(seat.ID)
		seat.Mind = player.NewMind(random.Uint64(), func(note brain.Note) { t.hear(seat, note) })
	}
	if o.Observe != nil {
		t.observer = o.Observe(t.round)
	}
	return t
}

// teamOn returns the team that plays on a side, an index into arena.Teams.
func (r Round) teamOn(side int) int {
	if r.Swapped {
		return 1 - side
	}
	return side
}

func (t *table) hear(seat *Seat, note brain.Note) {
	if t.observer != nil {
		seat.Notes = append(seat.Notes, note)
	}
	if note.Kind == brain.NotePanic || note.Kind == brain.NoteWarning {
		t.mishaps = addMishap(t.mishaps, Mishap{
			Brain: seat.Player, Kind: note.Kind, Subject: note.Subject, Reason: note.Reason, Round: t.round.Index + 1, Count: 1,
		})
	}
}

// step plays one tick. It allocates nothing of its own.
func (t *table) step() {
	t.Game.Step()
	t.Last = t.Game.Round().Over()
	var newRoster *protocol.Roster
	if roster := t.Game.Roster(); roster != t.roster {
		t.roster, newRoster = roster, roster
	}
	for i := range t.Seats {
		seat := &t.Seats[i]
		seat.Input.Roster, seat.Command, seat.Notes, seat.Stuck = newRoster, protocol.Command{}, seat.Notes[:0], 0
		t.Game.Perceive(seat.ID, &seat.Input.Perception)
		if !t.Last {
			seat.think()
		}
	}
	if t.observer != nil {
		t.Game.Perceive(0, &t.World)
		t.observer(&t.Tick)
	}
	for i := range t.Seats {
		t.Seats[i].Input.Welcome = nil
		t.Seats[i].send(t.Game)
	}
}

func (s *Seat) think() {
	self := &s.Input.Perception.Self
	pos, alive := self.Pos, self.Alive()
	s.Command = s.Mind.Think(&s.Input)
	if !alive {
		s.watch = stuckWatch{}
		return
	}
	s.Stuck = s.watch.add(pos, s.Command.Move != grid.Vec{})
	s.counts.TicksAlive++
	s.counts.TicksStuck += s.Stuck
}

// send hands the game the command that is due. The game acknowledges a command
// by the tick that it answers, so the ack shows the delay.
func (s *Seat) send(game *arena.Game) {
	delay := int64(len(s.late))
	if delay == 0 {
		game.Command(s.ID, &s.Command)
		return
	}
	slot := &s.late[game.Tick()%delay]
	if game.Tick() > delay {
		game.Command(s.ID, slot)
	}
	*slot = s.Command
}

func (t *table) result() RoundResult {
	result := RoundResult{Round: t.round, Winner: Draw, Ticks: t.Game.Tick(), mishaps: t.mishaps}
	for side, name := range arena.Teams {
		result.Teams[t.round.teamOn(side)].Score = t.Game.Round().Scores[side]
		if t.Game.Round().Winner == name {
			result.Winner = t.round.teamOn(side)
		}
	}
	for i := range t.Seats {
		seat, stats := &t.Seats[i], t.Game.Stats(t.Seats[i].ID)
		result.Teams[seat.Team].add(seat.counts)
		result.Teams[seat.Team].add(Counts{Kills: stats.Kills, Deaths: stats.Deaths, Shots: stats.Shots, Hits: stats.Hits})
	}
	return result
}
