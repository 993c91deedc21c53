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

// runningRound is the state of a round while it is played.
type runningRound struct {
	Tick
	round    Round
	observer Observer
	roster   *protocol.Roster // the last that the minds were given
	problems []Problem
}

// play plays one round to its end, or until ctx ends.
func (o *Options) play(ctx context.Context, index int) (result RoundResult, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("round %d of seed %d: panic: %v\n%s", index+1, o.Seed, cause, debug.Stack())
		}
	}()
	r := o.startRound(index)
	for !r.Last {
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		default:
			r.step()
		}
	}
	return r.result(), nil
}

// roundRandom depends on the seed and the round alone, not on the order in which rounds run.
func roundRandom(seed uint64, index int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(index))
	return rand.New(rand.NewChaCha8(key))
}

func (o *Options) startRound(index int) *runningRound {
	random := roundRandom(o.Seed, index)
	rules := o.Arena
	rules.Seed = random.Uint64()
	rules.Seats = 2 * o.Size
	r := &runningRound{round: Round{Index: index, Level: o.Levels[index%len(o.Levels)], Swapped: index%2 == 1}}
	r.Game = arena.New(r.round.Level.Arena, rules)
	r.Participants = make([]Participant, 2*o.Size)
	for i := range r.Participants {
		participant := &r.Participants[i]
		side := i % 2
		number := i / 2
		participant.Team = r.round.teamOn(side)
		players := [...]Team{o.Blue, o.Red}[participant.Team].Players
		player := players[number%len(players)]
		participant.Player = player.Name
		participant.inFlight = make([]protocol.Command, o.Delay)
		participant.ID = r.Game.Join(arena.Entrant{
			Name: fmt.Sprintf("%s-%d", arena.Teams[side], number+1), Team: arena.Teams[side], Kind: player.Kind, Kit: player.Kit,
		})
		participant.Input.Welcome = r.Game.Welcome(participant.ID)
		participant.Mind = player.NewMind(random.Uint64(), func(note brain.Note) { r.recordNote(participant, note) })
	}
	if o.Observe != nil {
		r.observer = o.Observe(r.round)
	}
	return r
}

// teamOn returns the team that plays on a side, an index into arena.Teams.
func (r Round) teamOn(side int) int {
	if r.Swapped {
		return 1 - side
	}
	return side
}

func (r *runningRound) recordNote(participant *Participant, note brain.Note) {
	if r.observer != nil {
		participant.Notes = append(participant.Notes, note)
	}
	if note.Kind == brain.NotePanic || note.Kind == brain.NoteWarning {
		r.problems = addProblem(r.problems, Problem{
			Brain: participant.Player, Kind: note.Kind, Subject: note.Subject, Reason: note.Reason, Round: r.round.Index + 1, Count: 1,
		})
	}
}

// step plays one tick. It allocates nothing of its own.
func (r *runningRound) step() {
	r.Game.Step()
	r.Last = r.Game.Round().Over()
	var newRoster *protocol.Roster
	if roster := r.Game.Roster(); roster != r.roster {
		r.roster = roster
		newRoster = roster
	}
	for i := range r.Participants {
		participant := &r.Participants[i]
		participant.Input.Roster = newRoster
		participant.Command = protocol.Command{}
		participant.Notes = participant.Notes[:0]
		participant.Stuck = 0
		r.Game.Perceive(participant.ID, &participant.Input.Perception)
		if !r.Last {
			participant.think()
		}
	}
	if r.observer != nil {
		r.Game.Perceive(0, &r.World)
		r.observer(&r.Tick)
	}
	for i := range r.Participants {
		r.Participants[i].Input.Welcome = nil
		r.Participants[i].send(r.Game)
	}
}

func (p *Participant) think() {
	self := &p.Input.Perception.Self
	pos := self.Pos
	alive := self.Alive()
	p.Command = p.Mind.Think(&p.Input)
	if !alive {
		p.stuck = stuckDetector{}
		return
	}
	p.Stuck = p.stuck.add(pos, p.Command.Move != grid.Vec{})
	p.counts.TicksAlive++
	p.counts.TicksStuck += p.Stuck
}

// send hands the game the command that is due. The game acknowledges a command
// by the tick that it answers, so the ack shows the delay.
func (p *Participant) send(game *arena.Game) {
	delay := int64(len(p.inFlight))
	if delay == 0 {
		game.Command(p.ID, &p.Command)
		return
	}
	slot := &p.inFlight[game.Tick()%delay]
	if game.Tick() > delay {
		game.Command(p.ID, slot)
	}
	*slot = p.Command
}

func (r *runningRound) result() RoundResult {
	result := RoundResult{Round: r.round, Winner: Draw, Ticks: r.Game.Tick(), problems: r.problems}
	for side, name := range arena.Teams {
		result.Teams[r.round.teamOn(side)].Score = r.Game.Round().Scores[side]
		if r.Game.Round().Winner == name {
			result.Winner = r.round.teamOn(side)
		}
	}
	for i := range r.Participants {
		participant := &r.Participants[i]
		stats := r.Game.Stats(participant.ID)
		result.Teams[participant.Team].add(participant.counts)
		result.Teams[participant.Team].add(Counts{
			Kills: stats.Kills, Deaths: stats.Deaths, Shots: stats.Shots, Hits: stats.Hits,
			Reloads: stats.Reloads, Stabs: stats.Stabs, Throws: stats.Throws, KnifeKills: stats.KnifeKills, GrenadeKills: stats.GrenadeKills,
			Captures: stats.Captures, FlagsTaken: stats.FlagsTaken, Returns: stats.Returns,
		})
	}
	return result
}
