package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/internal/tools/match"
)

// stockPlayer returns a built-in brain at the default skill.
func stockPlayer(name string) (match.Player, error) {
	def, brainErr := behavior.Registry().Load(name)
	skill, skillErr := brain.LoadSkill("normal")
	if err := errors.Join(brainErr, skillErr); err != nil {
		return match.Player{}, err
	}
	return match.BrainPlayer(def, skill), nil
}

func matchSpeed(s settings) (section, error) {
	const target, size, seed = 150, 4, 1
	soldier, err := stockPlayer("soldier")
	if err != nil {
		return section{}, err
	}
	team := match.Team{Players: []match.Player{soldier}}
	options := match.Options{Blue: team, Red: team, Size: size, Rounds: s.workSize(12, 1), Seed: seed, Workers: 1}
	if s.brief {
		options.Arena.RoundSeconds = 10
	}
	var result match.Result
	spent := timeJobs(s, func() {
		if err != nil {
			return
		}
		options.Levels, err = match.LoadLevels(seed)
		if err == nil {
			result, err = match.Run(context.Background(), options)
		}
	})[0]
	if err != nil {
		return section{}, err
	}
	speed := ratio(time.Duration(result.Seconds*float64(time.Second)), spent)
	r := row{work: fmt.Sprintf("`bot match`, %d a side, on one core", size), ours: times(speed) + " real time"}
	return section{
		rows: []row{r.withTarget(times(target), speed >= target)},
		notes: []string{fmt.Sprintf("Match: %d rounds of soldiers against soldiers on the built-in maps, %.0f s of play, with one worker. "+
			"Loading the maps is timed too.", options.Rounds, result.Seconds)},
	}, nil
}
