package match

import (
	"errors"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/load/mix"
	"github.com/squadmate/squadmate/protocol"
)

// The indices of the two teams. They stay with a team when it changes sides.
const (
	Blue = 0
	Red  = 1
)

// Team is one contestant.
type Team struct {
	Brain, Skill string   // for the result
	Players      []Player // member i is played by Players[i%len(Players)]
}

// Player describes one kind of team member.
type Player struct {
	Name string
	// NewMind makes a mind for one round. It is called concurrently.
	NewMind func(seed uint64, onNote func(brain.Note)) client.Mind
	Kind    protocol.Role // a bot unless it is RoleHuman
	Kit     *arena.Kit    // the arena's default if nil
}

// LoadTeam returns a team that plays a mix of brains with one skill.
func LoadTeam(registry *brain.Registry, brains mix.Mix, skill brain.Skill) (Team, error) {
	players := make([]Player, len(brains))
	var errs []error
	for i, share := range brains {
		def, err := registry.Load(share.Name)
		errs = append(errs, err)
		if err == nil {
			players[i] = BrainPlayer(def, skill)
		}
	}
	team := Team{Brain: brains.String(), Skill: skill.Name}
	for _, i := range brains.Deal() {
		team.Players = append(team.Players, players[i])
	}
	return team, errors.Join(errs...)
}

// BrainPlayer returns a bot with that brain and skill.
func BrainPlayer(def *brain.Definition, skill brain.Skill) Player {
	return Player{Name: def.Name(), NewMind: func(seed uint64, onNote func(brain.Note)) client.Mind {
		return brain.NewMind(def, brain.MindOptions{Skill: skill, Seed: seed, OnNote: onNote})
	}}
}
