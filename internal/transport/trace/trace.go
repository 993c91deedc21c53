// Package trace passes between a fleet and a connection what the protocol's
// messages cannot. As in net/http/httptrace, it travels in the context of
// Game.Join, so it reaches a connection through any wrapper.
package trace

import (
	"context"
	"time"
)

// Bot is the bot for which a connection is made.
type Bot struct {
	Number int    // from 0; no other bot of the fleet has it, whatever its share
	Seed   uint64 // the same for all its connections
	Listener
}

// Listener hears about a bot's connections. Any goroutine may call it.
type Listener interface {
	// Silent says that the next perception comes from the connection's own timer,
	// and that the server has owed news since the given time.
	Silent(since time.Time)
	// LoggedIn ends each login, with a nil error if it worked.
	LoggedIn(took time.Duration, err error)
	// Figure gives the present value of one of the game's own figures.
	Figure(name string, value float64)
}

type key struct{}

// With returns a context that carries bot.
func With(ctx context.Context, bot Bot) context.Context { return context.WithValue(ctx, key{}, bot) }

// From returns the bot of ctx. Outside a fleet, that is bot 0 and nobody listens.
func From(ctx context.Context) Bot {
	if bot, ok := ctx.Value(key{}).(Bot); ok {
		return bot
	}
	return Bot{Listener: nobody{}}
}

type nobody struct{}

func (nobody) Silent(time.Time)              {}
func (nobody) LoggedIn(time.Duration, error) {}
func (nobody) Figure(string, float64)        {}
