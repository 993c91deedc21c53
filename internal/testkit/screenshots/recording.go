package main

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// orderTicks is the time between the player's calls to its companion.
const orderTicks = 6 * arena.TickRate

// The first two are the player, whom a soldier's brain steers, and its companion.
var lineUp = []struct{ name, team, brain string }{
	{"You", arena.Blue, "soldier"}, {"Doc", arena.Blue, "medic"},
	{"Birch", arena.Blue, "soldier"}, {"Heron", arena.Blue, "soldier"},
	{"Flint", arena.Red, "soldier"}, {"Vixen", arena.Red, "soldier"},
	{"Ember", arena.Red, "soldier"}, {"Rook", arena.Red, "soldier"},
}

// recording is what one client was sent.
type recording struct {
	id     protocol.ID
	roster *protocol.Roster
	ticks  [][]string // JSON frames
	action []float64  // how much there is to see in each tick
}

// recordRound records one round, as the player and as a spectator.
func recordRound(mode arena.Mode, room string) (player, spectator *recording, err error) {
	level, err := arena.LoadLevel(arena.Maps[0], seed)
	if err != nil {
		return nil, nil, err
	}
	game := arena.New(level, arena.Options{Seed: seed, Mode: mode, Room: room})
	minds, err := joinLineUp(game)
	if err != nil {
		return nil, nil, err
	}
	players := game.Roster().Players
	player = &recording{id: players[0].ID}
	spectator = &recording{}
	for game.Step(); !game.Round().Over(); game.Step() {
		for i, mind := range minds {
			batch := protocol.Batch{Roster: game.Roster()}
			if game.Tick() == 1 {
				batch.Welcome = game.Welcome(players[i].ID)
			}
			game.Perceive(players[i].ID, &batch.Perception)
			command := mind.Think(&batch)
			game.Command(players[i].ID, &command)
		}
		if game.Tick()%orderTicks == 0 {
			game.Order(players[0].ID, &protocol.Order{To: players[1].ID, Order: protocol.OrderFollow})
		}
		for _, f := range []*recording{player, spectator} {
			if err := f.record(game); err != nil {
				return nil, nil, err
			}
		}
	}
	return player, spectator, nil
}

func joinLineUp(game *arena.Game) ([]*brain.Mind, error) {
	skill, err := brain.LoadSkill("normal")
	if err != nil {
		return nil, err
	}
	var minds []*brain.Mind
	for i, member := range lineUp {
		definition, err := behavior.Registry().Load(member.brain)
		if err != nil {
			return nil, err
		}
		entrant := arena.Entrant{Name: member.name, Team: member.team}
		if i == 0 {
			entrant.Kind = protocol.RoleHuman
		}
		game.Join(entrant)
		minds = append(minds, brain.NewMind(definition, brain.MindOptions{Skill: skill, Seed: seed + uint64(i)}))
	}
	return minds, nil
}

func (f *recording) record(game *arena.Game) error {
	var messages []protocol.Message
	if f.roster == nil {
		messages = append(messages, game.Welcome(f.id))
	}
	if f.roster != game.Roster() {
		f.roster = game.Roster()
		messages = append(messages, f.roster)
	}
	var view protocol.Perception
	game.Perceive(f.id, &view)
	var frames []string
	for _, message := range append(messages, &view) {
		frame, err := new(protocol.Encoder).Append(nil, protocol.JSON, message)
		if err != nil {
			return err
		}
		frames = append(frames, string(frame))
	}
	action := actionIn(&view) + float64(min(game.Round().Scores[0], game.Round().Scores[1], 3))
	if sinceOrder := game.Tick() % orderTicks; f.id != 0 && (sinceOrder < 10 || sinceOrder > 45) {
		action /= 2 // the companion's answer is not showing
	}
	f.ticks = append(f.ticks, frames)
	f.action = append(f.action, action)
	return nil
}

// actionIn counts shots, deaths and carried flags and, for a player in good health, the bodies near it that stand apart.
func actionIn(view *protocol.Perception) (action float64) {
	const across, down = 14, 7 // metres from the player that are clear of the panels
	spectating := view.Self.ID == 0
	if !spectating && view.Self.HP.Value < 50 {
		return 0
	}
	for i := range view.Seen {
		switch e := &view.Seen[i]; {
		case !spectating && (math.Abs(e.Pos.X-view.Self.Pos.X) > across || math.Abs(e.Pos.Y-view.Self.Pos.Y) > down):
		case e.Carrier != 0:
			action += 10
		case e.Kind == protocol.KindProjectile:
			action++
		case e.Kind == protocol.KindPlayer && e.Alive() && !spectating && standsApart(e, view):
			action += 3
		}
	}
	for _, event := range view.Events {
		if event.Type == protocol.EventDied && spectating {
			action += 60
		}
	}
	return action
}

func standsApart(e *protocol.Entity, view *protocol.Perception) bool {
	crowds := func(other protocol.Entity) bool {
		return other.Kind == protocol.KindPlayer && other.ID != e.ID && other.Pos.Dist(e.Pos) < 2
	}
	return !crowds(view.Self.Entity) && !slices.ContainsFunc(view.Seen, crowds)
}

// busiestStretch returns the first tick of the best stretch of that length.
func (f *recording) busiestStretch(length int) (start int) {
	sum, best := 0.0, 0.0
	for i, action := range f.action {
		sum += action
		if i >= length {
			sum -= f.action[i-length]
		}
		if i >= length-1 && sum > best {
			start = i - length + 1
			best = sum
		}
	}
	return start
}
