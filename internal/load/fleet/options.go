package fleet

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/load/report"
)

// Options describe a fleet. Game, NewMind, and Count, Fill or Stages are required.
type Options struct {
	Game client.Game

	// NewMind is called when a bot first thinks, on the goroutine that it thinks
	// on. If the mind is an io.Closer, it is closed there when the bot is done.
	NewMind func(Identity) client.Mind

	// SeeksPartner reports whether the bot of a number claims a person to accompany. It may be nil.
	SeeksPartner func(number int) bool

	Count    int
	Fill     int     // the players to keep one room at, in place of Count
	Stages   Stages  // in place of Count and Ramp
	Arrivals float64 // new sessions a second, in place of Ramp; Count is then the most at once
	Ramp     float64 // first joins a second; 0 is all at once
	Session  Session
	Start    time.Time // from which stages count, and before which nothing happens; zero is now
	Share    report.Share

	// Name is the name of a single bot, or the prefix for several. Without one or
	// Names, bots get call signs with a tag that is this process's own.
	Name  string
	Names []string // none, or at least one for each bot
	// Alone drops the tag, for a fleet that has its server to itself.
	Alone bool

	Team, Room string
	Tokens     []string // dealt out in turn
	Seed       uint64

	Logger *slog.Logger        // silent if nil
	Redact func(string) string // hides secrets in a server's words
	// UnreachableHint is added to the error of a server that cannot be reached.
	UnreachableHint string
	// OnStatus is called about every second.
	OnStatus func(Status)
}

// Identity tells one bot from the others.
type Identity struct {
	Number  int    // from 0, across all shares; one that replaces another has its number
	Name    string // as the game first accepted it
	Seed    uint64 // from the fleet's seed and Name
	Partner string // the person whose companion it is, if it is one

	// OnNote takes the mind's notes, for the log and the report.
	OnNote func(brain.Note)
}

// withDefaults also makes Count the most bots that any schedule can want.
func (o Options) withDefaults() Options {
	o.Count = cmp.Or(o.Fill, o.Stages.Peak(), o.Count)
	if o.Start.IsZero() {
		o.Start = time.Now()
	}
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	if o.Redact == nil {
		o.Redact = func(text string) string { return text }
	}
	if o.OnStatus == nil {
		o.OnStatus = func(Status) {}
	}
	return o
}

func (o *Options) hasSessions() bool { return o.Session != Session{} }

// hasOneName reports whether the whole fleet is one bot, throughout.
func (o *Options) hasOneName() bool {
	return o.Count == 1 && o.Fill == 0 && !o.hasSessions() && o.Share.Of <= 1
}

func (o *Options) reportStages() (stages []report.Stage) {
	start := o.Start.UTC()
	for _, stage := range o.Stages {
		stages = append(stages, report.Stage{Start: start, Seconds: stage.Length.Seconds(), Target: stage.Target})
		start = start.Add(stage.Length)
	}
	return stages
}
