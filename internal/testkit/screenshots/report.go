package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"

	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/internal/tools/playtest"
)

// captureReport shows the report of a match, down to the end of its map.
func captureReport(tab context.Context) ([]byte, error) {
	const width = 1280 // pixels
	page, err := reportMatch(tab)
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) }))
	defer server.Close()
	if err := chromedp.Do(tab, chromedp.EmulateViewport(width, 2000), chromedp.Navigate(server.URL)); err != nil {
		return nil, err
	}
	height, err := chromedp.Run(tab, chromedp.Evaluate[int64](`document.querySelector("details").offsetTop - 1`))
	if err != nil {
		return nil, err
	}
	return screenshot(tab, chromedp.EmulateViewport(width, height))
}

func reportMatch(ctx context.Context) (page []byte, err error) {
	var survey playtest.Survey
	options := match.Options{Size: 4, Rounds: 2, Seed: seed, Observe: survey.WatchRound}
	var blueErr, redErr error
	options.Blue, blueErr = team("soldier")
	options.Red, redErr = team("hunter")
	options.Levels, err = match.LoadLevels(options.Seed, arena.Maps[0])
	if err := errors.Join(blueErr, redErr, err); err != nil {
		return nil, err
	}
	result, err := match.Run(ctx, options)
	if err != nil {
		return nil, err
	}
	return playtest.MatchPage(result, &survey)
}

func team(name string) (match.Team, error) {
	definition, brainErr := behavior.Registry().Load(name)
	skill, skillErr := brain.LoadSkill("normal")
	if err := errors.Join(brainErr, skillErr); err != nil {
		return match.Team{}, err
	}
	return match.Team{Brain: name, Skill: skill.Name, Players: []match.Player{match.BrainPlayer(definition, skill)}}, nil
}
