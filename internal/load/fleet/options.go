package fleet

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
)

// Options describe a fleet. Game, NewMind, and Count or Fill are required.
type Options struct {
	Game client.Game

	// NewMind is called when a bot first thinks, on the goroutine that it thinks
	// on. If the mind is an io.Closer, it is closed there when the bot is done.
	NewMind func(Identity) client.Mind

	Count int
	Fill  int     // the players to keep one room at, in place of Count
	Ramp  float64 // first joins a second; 0 is all at once

	// Name is the name of a single bot, or the prefix for several. Without one,
	// bots get call signs with a tag that is this process's own.
	Name string
	// Alone drops that tag, for a fleet that has its server to itself.
	Alone bool

	Team, Room string
	Tokens     []string // dealt out in turn
	Seed       uint64

	Logger *slog.Logger        // silent if nil
	Redact func(string) string // hides secrets in a server's words
	// OnStatus is called every second.
	OnStatus func(Status)
}

// Identity tells one bot from the others.
type Identity struct {
	Index   int    // from 0; companions are counted apart
	Name    string // as the game first accepted it
	Seed    uint64 // from the fleet's seed and Name
	Partner string // the person whose companion it is, if it is one

	// OnNote takes the mind's notes, for the log and the report.
	OnNote func(brain.Note)
}

// Status is how a fleet is doing.
type Status struct {
	Elapsed         time.Duration
	Playing, Wanted int

	JoinFailures, Disconnects int64 // since the start

	// These two are of the last second.
	LatencyP99  time.Duration // 0 without samples
	MissedShare float64
}

func (o Options) withDefaults() Options {
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	if o.Redact == nil {
		o.Redact = func(text string) string { return text }
	}
	if o.OnStatus == nil {
		o.OnStatus = func(Status) {}
	}
	return o
}
