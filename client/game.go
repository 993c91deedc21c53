// Package client connects a mind to a game, and keeps it connected.
//
// [Game] is the seam: anything that can be told as the protocol's messages can
// be played.
package client

import (
	"context"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// Game is a way into a game. One Game serves all the bots of a process, so its
// methods may be called concurrently.
type Game interface {
	// Join takes every step up to an open connection. The context bounds only
	// those steps. A *[protocol.Error], from here or from [Conn.Receive], says
	// whether and when to try again; any other error is retried with backoff.
	Join(ctx context.Context, hello protocol.Hello) (Conn, error)
}

// Conn is one bot's connection. One goroutine receives while another sends,
// and any may close.
type Conn interface {
	// Receive waits for the next *Welcome, *Roster or *Perception; a Welcome
	// comes first. A Perception is the caller's only until the next call, and
	// the others for good. After an error the connection is of no more use.
	Receive() (protocol.Message, error)

	// Send passes on the answer to the newest perception, without keeping the
	// pointer. An adapter holds or repeats it at its game's own pace. An error
	// ends the connection; a *[protocol.FormatError] blames the command.
	Send(command *protocol.Command) error

	// Close leaves the game politely, within about a second, and ends a
	// waiting Receive or Send. It may be called more than once.
	Close() error
}

// Mind decides what a bot does.
type Mind interface {
	// Think answers the batch's perception. It is never called concurrently.
	// The batch is lent for the call; [protocol.Batch] says what may be kept.
	Think(batch *protocol.Batch) protocol.Command
}

// Meter is a [Conn] that counts its bytes.
type Meter interface {
	// Traffic returns the totals so far. Any goroutine may call it.
	Traffic() (received, sent int64)
}

// Pinger is a [Conn] whose game may have no real Ack. Latency is then the time
// that a ping takes.
type Pinger interface {
	// PingTime returns the newest measurement, or 0 before the first, and
	// whether it is to be used because the perceptions' Ack is made up.
	// It is called between calls of Receive.
	PingTime() (latest time.Duration, noAck bool)
}
