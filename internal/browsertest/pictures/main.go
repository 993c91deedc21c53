// Command pictures makes the README's pictures. It plays a seeded game of the
// stock brains, and shows the liveliest part of it to the real page in Chromium.
//
//	go run ./internal/browsertest/pictures docs/images
package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"net"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/internal/browsertest"
)

const clipTicks = 6 * arena.TickRate

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: pictures FOLDER")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "pictures:", err)
		os.Exit(1)
	}
}

func run(folder string) error {
	chromium, err := browsertest.Find()
	if err != nil {
		return err
	}
	pages, err := server.New(server.Options{Spectators: true})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	var group errgroup.Group
	group.Go(func() error { return pages.Serve(ctx, listener) })
	group.Go(func() error {
		defer cancel()
		browser, stop := browsertest.Launch(ctx, chromium)
		defer stop()
		return shoot(projector{browser, "http://" + listener.Addr().String()}, folder)
	})
	return group.Wait()
}

func shoot(p projector, folder string) error {
	player, spectator, err := play()
	if err != nil {
		return err
	}
	still, err := p.show(player, 1, 1280, 720)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, "demo.png"), still[0], 0o644); err != nil {
		return err
	}

	clip, err := p.show(spectator, clipTicks, 912, 714)
	if err != nil {
		return err
	}
	frames := make([]image.Image, len(clip))
	for i, picture := range clip {
		if frames[i], err = png.Decode(bytes.NewReader(picture)); err != nil {
			return err
		}
	}
	animation, err := animate(frames, 100/arena.TickRate)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "demo.gif"), animation, 0o644)
}
