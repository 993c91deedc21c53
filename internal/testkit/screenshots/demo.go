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

//go:embed web/playback.js
var playbackScript string

const (
	clipTicks = 6 * arena.TickRate
	// settleTicks is how many ticks are drawn before the first picture, for the camera to settle.
	settleTicks = 20
)

// capturePlayer shows the game page as a player sees it.
func capturePlayer(tab context.Context) ([]byte, error) {
	return captureMoment(tab, arena.Deathmatch, "room-1", chromedp.EmulateViewport(1280, 720))
}

// capturePhone shows capture the flag on a phone that is held sideways.
func capturePhone(tab context.Context) ([]byte, error) {
	return captureMoment(tab, arena.CaptureTheFlag, "ctf-1", chromedp.EmulateViewport(844, 390, chromedp.EmulateTouch))
}

// viewport sets the size and the kind of the screen.
type viewport = chromedp.Action[chromedp.Void]

func captureMoment(tab context.Context, mode arena.Mode, room string, screen viewport) ([]byte, error) {
	player, _, err := recordRound(mode, room)
	if err != nil {
		return nil, err
	}
	images, err := captureTicks(tab, player, 1, screen)
	if err != nil {
		return nil, err
	}
	return images[0], nil
}

// captureFight returns a GIF of the game page as a spectator sees it.
func captureFight(tab context.Context) ([]byte, error) {
	_, spectator, err := recordRound(arena.Deathmatch, "room-1")
	if err != nil {
		return nil, err
	}
	images, err := captureTicks(tab, spectator, clipTicks, chromedp.EmulateViewport(912, 714))
	if err != nil {
		return nil, err
	}
	frames := make([]image.Image, len(images))
	for i, encoded := range images {
		if frames[i], err = png.Decode(bytes.NewReader(encoded)); err != nil {
			return nil, err
		}
	}
	return animate(frames, 100/arena.TickRate)
}

// captureTicks serves the game page, and returns a PNG of each tick of a recording's busiest stretch.
func captureTicks(tab context.Context, f *recording, length int, screen viewport) (images [][]byte, err error) {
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
		err = openPlayback(tab, "http://"+listener.Addr().String(), screen)
		if err == nil {
			images, err = playBack(tab, f, length)
		}
		return err
	})
	err = group.Wait()
	return images, err
}

func openPlayback(tab context.Context, url string, screen viewport) error {
	if _, err := chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: playbackScript}); err != nil {
		return err
	}
	return chromedp.Do(tab, screen, chromedp.Navigate(url), chromedp.Click(chromedp.CSS("#watch")))
}

// playBack plays a recording to the page one tick at a time.
func playBack(tab context.Context, f *recording, length int) (images [][]byte, err error) {
	start := f.busiestStretch(length)
	for i, frames := range f.ticks[:min(start+length, len(f.ticks))] {
		list, err := json.Marshal(frames)
		if err != nil {
			return nil, err
		}
		if err := chromedp.Do(tab, chromedp.Evaluate[chromedp.Void](fmt.Sprintf("playTick(%s, %t)", list, i >= start-settleTicks))); err != nil {
			return nil, err
		}
		if i >= start {
			encoded, err := screenshot(tab)
			if err != nil {
				return nil, err
			}
			images = append(images, encoded)
		}
	}
	return images, nil
}
