package fleet

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/protocol"
)

// maxAnnounced is the largest fleet whose bots are each named in the log
// without the debug level.
const maxAnnounced = 32

// bot is one of a fleet's bots. To the client it is both the Game and the Mind.
type bot struct {
	member
	fleet *Fleet
	stop  context.CancelFunc
	meter meter

	// identity is set at the first join, before the bot first thinks.
	identity Identity

	// These belong to the goroutine that thinks.
	mind     client.Mind
	lastVerb protocol.Verb
}

func (b *bot) hello() protocol.Hello {
	hello := protocol.Hello{Name: b.name, Team: b.team, Room: b.room}
	if tokens := b.fleet.options.Tokens; len(tokens) > 0 {
		hello.Token = tokens[b.index%len(tokens)]
	}
	return hello
}

func (b *bot) run(ctx context.Context, hello protocol.Hello, delay time.Duration) {
	f := b.fleet
	defer f.locked(func() {
		f.remove(b)
		f.running--
	})
	select {
	case <-ctx.Done():
		return
	case <-time.After(delay):
	}

	var failure client.Failure
	err := client.Run(ctx, client.Options{
		Game: b, Mind: b, Hello: hello,
		// Processes with the same settings must not retry or rename in step.
		Seed: seedFor(f.options.Seed, f.id),
		Observer: client.Observer{
			Joined: b.joinedAs, Welcome: b.welcomed, Roster: b.listed,
			Perceived: b.meter.perceived, Latency: b.meter.latency, Traffic: b.meter.traffic,
			Answered: func(answer client.Answer) { b.meter.answered(answer, b.lastVerb) },
			Failed:   func(last client.Failure) { failure = last; b.failed(last) },
		},
	})
	if err != nil && !failure.Final {
		b.failed(client.Failure{Cause: "bad_hello", Err: err, Final: true})
	}
	if closer, ok := b.mind.(io.Closer); ok {
		if err := closer.Close(); err != nil {
			f.journal.warnOnce(err.Error())
		}
	}
}

// Join sends the bots of a filling fleet to the room that the first one got.
func (b *bot) Join(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
	if f := b.fleet; f.filler != nil && hello.Room == "" {
		f.locked(func() { hello.Room = f.filler.room })
	}
	return b.fleet.options.Game.Join(ctx, hello)
}

// Think makes the mind when it is first needed, by when the name is settled.
func (b *bot) Think(batch *protocol.Batch) protocol.Command {
	if b.mind == nil {
		b.mind = b.fleet.options.NewMind(b.identity)
	}
	command := b.mind.Think(batch)
	b.lastVerb = command.Act.Do
	return command
}

func (b *bot) joinedAs(name string, took time.Duration) {
	f := b.fleet
	b.meter.shard.update(func(t *report.Tally) {
		t.Joins++
		t.JoinTime.Record(took)
	})
	f.locked(func() { b.name, f.everJoined = name, true })
	level := slog.LevelDebug
	if b.identity.Name == "" {
		b.identity = Identity{Index: b.index, Name: name, Seed: seedFor(f.options.Seed, name), Partner: b.partner, OnNote: b.noted}
		if f.announces(name) {
			level = slog.LevelInfo
		}
	}
	f.options.Logger.Log(context.Background(), level, "joined", "bot", name, "seed", b.identity.Seed)
}

// announces reports whether a bot's first join is news. A demo's log stays short,
// so that its address is not scrolled away, and a bot that fills comes many times.
func (f *Fleet) announces(name string) bool {
	few := max(f.options.Count, f.options.Fill) <= maxAnnounced
	return few && !f.options.Alone && (f.filler == nil || f.journal.first("joined "+name))
}

func (b *bot) welcomed(welcome *protocol.Welcome) {
	b.meter.welcomed(welcome)
	b.fleet.locked(func() {
		b.id, b.inRoom, b.roster = welcome.ID, welcome.Room, nil
		b.fleet.setPlaying(b, true)
	})
}

func (b *bot) listed(roster *protocol.Roster) {
	if b.fleet.filler == nil {
		return
	}
	b.fleet.locked(func() {
		b.roster = roster
		for _, player := range roster.Players {
			if player.ID == b.id {
				b.name = player.Name // a game may change the name that it was given
			}
		}
	})
}

func (b *bot) failed(failure client.Failure) {
	f, cause := b.fleet, causeOf(failure)
	b.meter.shard.update(func(t *report.Tally) {
		switch {
		case failure.Joined:
			t.Disconnects.Count(cause, 1)
		case cause != string(protocol.CodeNameTaken): // a step in choosing a name
			t.JoinFailures.Count(cause, 1)
		}
	})

	var name string
	f.locked(func() {
		name = b.name
		f.setPlaying(b, false)
		if f.filler != nil && !failure.Joined && f.filler.failed(f.members(), cause == string(protocol.CodeFull)) {
			failure.Final = false // if it stops, another takes its place
		}
	})

	detail := b.describe(failure.Err)
	if panicked, ok := errors.AsType[*client.PanicError](failure.Err); ok {
		b.panicked(detail, "stack", panicked.Stack)
	}
	switch {
	case failure.Final:
		b.gaveUp(name, failure, detail)
	case cause == string(protocol.CodeNameTaken):
		f.options.Logger.Debug("the name is taken; trying another", "bot", name)
	default:
		f.journal.failure(trouble{failure.Joined, cause}, name, detail)
	}
}

// gaveUp records that the bot has stopped for good.
func (b *bot) gaveUp(name string, failure client.Failure, detail string) {
	f, level := b.fleet, slog.LevelDebug
	if f.journal.first("stopped " + causeOf(failure)) {
		level = slog.LevelError
	}
	f.options.Logger.Log(context.Background(), level, "stopped for good", "bot", name, "error", detail)
	f.locked(func() {
		if f.failure == "" {
			f.failure = name + " stopped for good: " + detail
		}
		if f.filler != nil && b.partner == "" {
			f.filler.retired = append(f.filler.retired, b.index)
		}
		f.refusals++
	})
}
