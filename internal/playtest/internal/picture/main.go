// Command picture makes the README's picture of the playtest report. It plays a
// seeded match on a built-in map, and opens the real page in Chromium.
//
//	go run ./internal/playtest/internal/picture docs/images/report.png
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/internal/browsertest"
	"github.com/squadmate/squadmate/internal/match"
	"github.com/squadmate/squadmate/internal/playtest"
)

const (
	mapName = "crossing"
	width   = 1280 // pixels
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: picture FILE.png")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "picture:", err)
		os.Exit(1)
	}
}

func run(file string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	page, err := play(ctx)
	if err != nil {
		return err
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) }))
	defer server.Close()
	picture, err := shoot(ctx, server.URL)
	if err != nil {
		return err
	}
	return os.WriteFile(file, picture, 0o644)
}

func play(ctx context.Context) (page []byte, err error) {
	var survey playtest.Survey
	options := match.Options{Size: 4, Rounds: 2, Seed: 1, Observe: survey.WatchRound}
	var blueErr, redErr error
	options.Blue, blueErr = team("soldier")
	options.Red, redErr = team("hunter")
	options.Levels, err = match.LoadLevels(options.Seed, mapName)
	if err = errors.Join(blueErr, redErr, err); err != nil {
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

// shoot shows the page down to the end of its map.
func shoot(ctx context.Context, url string) ([]byte, error) {
	path, err := browsertest.Find()
	if err != nil {
		return nil, err
	}
	browser, stop := browsertest.Launch(ctx, path)
	defer stop()
	if err := chromedp.Do(browser, chromedp.EmulateViewport(width, 2000), chromedp.Navigate(url)); err != nil {
		return nil, err
	}
	height, err := chromedp.Run(browser, chromedp.Evaluate[int64](`document.querySelector("details").offsetTop - 1`))
	if err != nil {
		return nil, err
	}
	if err := chromedp.Do(browser, chromedp.EmulateViewport(width, height)); err != nil {
		return nil, err
	}
	return chromedp.Run(browser, chromedp.CaptureScreenshot())
}
