package client

import (
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// Observer hears what happens to a bot. Any function may be nil, and none may
// block or change a message, which the mind gets too. Answered may be called
// while one of the others runs; those never overlap each other.
type Observer struct {
	// Joined comes before a connection's first Welcome. The name is the one
	// that the game accepted, and took counts from the start of the attempt.
	Joined  func(name string, took time.Duration)
	Welcome func(*protocol.Welcome)
	Roster  func(*protocol.Roster)
	// Perceived gets every perception, also those that the mind skips, and
	// must not keep it.
	Perceived func(perception *protocol.Perception, arrived time.Time)
	Answered  func(Answer)
	Latency   func(time.Duration, LatencyKind)
	// Traffic gets the bytes since its last call, if the Conn is a [Meter].
	Traffic func(received, sent int64)
	// Failed ends every attempt, unless the context ended it.
	Failed func(Failure)
}

// Answer is one turn of a mind. Its delays are this process's, not the server's.
type Answer struct {
	Tick     int64
	Waited   time.Duration // from the perception's arrival until the mind began
	Thinking time.Duration // by the wall clock
	Skipped  int           // perceptions passed over since the last answer
}

// LatencyKind says what a latency measures.
type LatencyKind string

// The kinds of latency. More may be added.
const (
	LatencyAck  LatencyKind = "ack"  // from sending a command to the first perception whose Ack covers it, in play
	LatencyPing LatencyKind = "ping" // a ping's round trip, from a [Pinger] with no Ack
)
