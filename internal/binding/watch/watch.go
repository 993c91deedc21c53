// Package watch writes a game's state and messages, and what a binding makes of
// them, for people to read. The game's text is always quoted.
package watch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/squadmate/squadmate/internal/binding/live"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

const flushEvery = 100 * time.Millisecond

// Options say as whom to watch, and how much to print.
type Options struct {
	Hello protocol.Hello
	Every time.Duration // between two printings of the state
	Items int           // printed of each collection
	Once  bool          // return after the first printing
}

// Run joins as a player who stands still, and prints until ctx ends.
func Run(ctx context.Context, game *live.Game, out io.Writer, options Options) error {
	began := time.Now()
	log := NewLog(options.Items, func() time.Duration { return time.Since(began) })
	conn, err := game.Join(ctx, options.Hello, live.Listener{
		Lenient: true, Warning: log.Mistake, Message: log.Message,
		Joined: func(info transport.Info) {
			log.add("join", describeJoin(info, game))
		},
	})
	if err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return err
	}
	ended := make(chan error, 1)
	go func() {
		defer close(ended)
		ended <- standStill(conn, log)
	}()
	defer func() {
		_ = conn.Close()
		<-ended
	}()
	return printUntilEnd(ctx, conn, log, ended, out, options)
}

func describeJoin(info transport.Info, server fmt.Stringer) string {
	line := "joined " + server.String()
	if info.Room != "" {
		line = fmt.Sprintf("joined room %q at %s", info.Room, server)
	}
	if info.Session != "" {
		line += fmt.Sprintf(" as session %q", info.Session)
	}
	return line
}

// standStill answers every perception with an empty command, until the connection ends.
func standStill(conn *live.Conn, log *Log) error {
	for {
		message, err := conn.Receive()
		if err != nil {
			return err
		}
		log.Perceived(message)
		if p, ok := message.(*protocol.Perception); ok {
			if err := conn.Send(&protocol.Command{Tick: p.Tick}); err != nil {
				return err
			}
		}
	}
}

func printUntilEnd(ctx context.Context, conn *live.Conn, log *Log, ended <-chan error, out io.Writer, options Options) error {
	flushes := time.NewTicker(flushEvery)
	defer flushes.Stop()
	stateDue := time.NewTimer(min(options.Every, time.Second))
	defer stateDue.Stop()
	for {
		var lost error
		done := false
		select {
		case <-flushes.C:
		case <-stateDue.C:
			conn.WithSession(log.State)
			stateDue.Reset(options.Every)
			done = options.Once
		case <-ctx.Done():
			done = true
		case lost = <-ended:
			conn.WithSession(log.State) // a room that hangs up on a binding's first message has still sent its state
			done = true
		}
		if err := log.Flush(out, conn.Secrets()...); err != nil || done {
			return cmp.Or(lost, err)
		}
	}
}
