package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"golang.org/x/sync/errgroup"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/arena/server"
)

//go:embed web/projector.js
var projectorScript string

const (
	clipTicks = 6 * arena.TickRate
	// runUp is how many ticks are drawn before the first picture, for the camera to settle.
	runUp = 20
)

// shootPlayer shows the game page as a player sees it.
func shootPlayer(tab context.Context) ([]byte, error) {
	player, _, err := filmRound()
	if err != nil {
		return nil, err
	}
	stills, err := screen(tab, player, 1, 1280, 720)
	if err != nil {
		return nil, err
	}
	return stills[0], nil
}

// shootFight returns a GIF of the game page as a spectator sees it.
func shootFight(tab context.Context) ([]byte, error) {
	_, spectator, err := filmRound()
	if err != nil {
		return nil, err
	}
	stills, err := screen(tab, spectator, clipTicks, 912, 714)
	if err != nil {
		return nil, err
	}
	frames := make([]image.Image, len(stills))
	for i, still := range stills {
		if frames[i], err = png.Decode(bytes.NewReader(still)); err != nil {
			return nil, err
		}
	}
	return animate(frames, 100/arena.TickRate)
}

// screen serves the game page, and returns a PNG of each tick of a film's liveliest stretch.
func screen(tab context.Context, f *film, length int, width, height int64) (stills [][]byte, err error) {
	pages, err := server.New(server.Options{Spectators: true})
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	serving, stop := context.WithCancel(tab)
	var group errgroup.Group
	group.Go(func() error { return pages.Serve(serving, listener) })
	group.Go(func() (err error) {
		defer stop()
		if err = openProjector(tab, "http://"+listener.Addr().String(), width, height); err == nil {
			stills, err = project(tab, f, length)
		}
		return err
	})
	err = group.Wait()
	return stills, err
}

func openProjector(tab context.Context, url string, width, height int64) error {
	if _, err := chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: projectorScript}); err != nil {
		return err
	}
	return chromedp.Do(tab, chromedp.EmulateViewport(width, height), chromedp.Navigate(url), chromedp.Click(chromedp.CSS("#watch")))
}

// project plays a film to the page one tick at a time.
func project(tab context.Context, f *film, length int) (stills [][]byte, err error) {
	start := f.liveliest(length)
	for i, frames := range f.ticks[:min(start+length, len(f.ticks))] {
		list, err := json.Marshal(frames)
		if err != nil {
			return nil, err
		}
		if err := chromedp.Do(tab, chromedp.Evaluate[chromedp.Void](fmt.Sprintf("projectTick(%s, %t)", list, i >= start-runUp))); err != nil {
			return nil, err
		}
		if i >= start {
			still, err := shoot(tab)
			if err != nil {
				return nil, err
			}
			stills = append(stills, still)
		}
	}
	return stills, nil
}
