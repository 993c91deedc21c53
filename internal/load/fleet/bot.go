package fleet

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/internal/transport/trace"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// maxAnnounced is the largest fleet whose bots are each named in the log
	// without the debug level.
	maxAnnounced = 32

	// A join that is cut short after this long has failed.
	failedJoinWait = 10 * time.Second

	// newcomerPatience is how long a bot with a session tries to get in.
	newcomerPatience = 30 * time.Second
)

// bot is one of a fleet's bots. To the client it is both the Game and the Mind,
// and to its connections the trace.Listener.
type bot struct {
	fleet *Fleet
	hello protocol.Hello // the first one
	stop  context.CancelFunc
	meter *meter

	mayRegroup bool // it seeks a partner, on whichever team

	// The fleet's lock guards these.
	member
	joiningSince   time.Time // zero between attempts
	sighting       lonelySighting
	dismissed      bool
	stoppedForGood bool

	// These belong to the client's calls for one connection, which follow each other.
	identity   Identity    // set at the first join, before the bot first thinks
	sessionEnd *time.Timer // nil without a session
	joinLevel  slog.Level  // at which the next welcome is logged
	pinger     client.Pinger
	resumeKeys [2]string // the one that it sent, and the one that it was given

	// These belong to the goroutine that thinks.
	mind     client.Mind
	lastVerb protocol.Verb
}

func (f *Fleet) newBot(m member, hello protocol.Hello) *bot {
	m.name = hello.Name
	return &bot{fleet: f, member: m, hello: hello, meter: newMeter(f.ledger.shard(m.index), &f.lag)}
}

func (b *bot) leave() { b.fleet.locked(func() { b.fleet.dismiss(b) }) }

func (b *bot) run(ctx context.Context, delay time.Duration) {
	f := b.fleet
	select {
	case <-ctx.Done():
		return
	case <-time.After(delay):
	}
	if f.options.hasSessions() && !b.guest {
		b.sessionEnd = time.AfterFunc(newcomerPatience, b.leave)
		defer b.sessionEnd.Stop()
	}

	var lastFailure client.Failure
	ctx = trace.With(ctx, trace.Bot{Number: f.options.Share.Number(b.index), Seed: seedFor(f.options.Seed, b.hello.Name), Listener: b})
	err := client.Run(ctx, client.Options{
		Game: b, Mind: b, Hello: b.hello,
		// Processes with the same settings must not retry or rename in step.
		Seed: seedFor(f.options.Seed, f.id),
		Observer: client.Observer{
			Joined: b.joinedAs, Welcome: b.welcomed, Roster: b.listed, Perceived: b.meter.perceived, Traffic: b.meter.traffic,
			Answered: func(answer client.Answer) { b.meter.answered(answer, b.lastVerb, time.Now()) },
			Failed: func(failure client.Failure) {
				lastFailure = failure
				b.failed(failure)
			},
		},
	})
	if err != nil && !lastFailure.Final {
		b.failed(client.Failure{Cause: "bad_hello", Err: err, Final: true})
	}
	if closer, ok := b.mind.(io.Closer); ok {
		if err := closer.Close(); err != nil {
			f.log.warnOnce(err.Error())
		}
	}
}

// Join sends the bots of a filling fleet to the room that the first one got.
func (b *bot) Join(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
	f := b.fleet
	f.locked(func() {
		b.joiningSince = time.Now()
		if f.filler != nil && hello.Room == "" {
			hello.Room = f.filler.room
		}
	})
	b.resumeKeys[0] = hello.Resume
	conn, err := f.options.Game.Join(ctx, hello)
	b.pinger, _ = conn.(client.Pinger)
	return conn, err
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

// Silent implements trace.Listener.
func (b *bot) Silent(since time.Time) { b.meter.silentSince(since) }

// Figure implements trace.Listener.
func (b *bot) Figure(name string, value float64) { b.meter.figure(name, value) }

// LoggedIn implements trace.Listener.
func (b *bot) LoggedIn(took time.Duration, err error) {
	b.meter.shard.update(func(t *report.Tally) {
		switch {
		case err == nil:
			t.LoginTime.Record(took)
		case !errors.Is(err, context.Canceled):
			t.LoginFailures.Count(loginCause(err), 1)
		}
	})
}

func (b *bot) joinedAs(name string, took time.Duration) {
	f := b.fleet
	b.meter.shard.update(func(t *report.Tally) {
		t.Joins++
		t.JoinTime.Record(took)
	})
	f.locked(func() { b.name, b.joiningSince = name, time.Time{} })
	b.joinLevel = slog.LevelDebug
	if b.identity.Name == "" {
		b.identity = Identity{
			Number: f.options.Share.Number(b.index), Name: name, Seed: seedFor(f.options.Seed, name), Partner: b.partner, OnNote: b.noted,
		}
		if b.sessionEnd != nil {
			b.sessionEnd.Reset(f.options.Session.draw(b.identity.Seed + uint64(b.serial)))
		}
		if f.announces(name) {
			b.joinLevel = slog.LevelInfo
		}
	}
}

// announces reports whether a bot's first join is news. A demo's log stays short,
// so that its address is not scrolled away, and a bot that fills comes many times.
func (f *Fleet) announces(name string) bool {
	few := f.options.Count <= maxAnnounced && !f.options.hasSessions()
	return few && !f.options.Alone && (f.filler == nil || f.log.first("joined "+name))
}

func (b *bot) welcomed(welcome *protocol.Welcome) {
	b.resumeKeys[1] = welcome.Resume
	pinger := b.pinger
	if pinger != nil {
		if _, noAck := pinger.PingTime(); !noAck {
			pinger = nil
		}
	}
	var name string
	b.fleet.locked(func() {
		name = b.name
		if b.dismissed {
			return
		}
		b.id, b.room, b.roster = welcome.ID, welcome.Room, nil
		b.meter.welcomed(welcome, pinger, time.Now())
		b.fleet.setPlaying(b, true)
	})
	b.fleet.options.Logger.Log(context.Background(), b.joinLevel, "joined", "bot", name, "seed", b.identity.Seed)
	b.joinLevel = slog.LevelDebug
}

func (b *bot) listed(roster *protocol.Roster) {
	if b.fleet.filler == nil && !b.mayRegroup {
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

// endJoin ends an attempt that had no welcome, and returns how long it waited.
// It needs the fleet's lock.
func (b *bot) endJoin() (waited time.Duration) {
	if !b.joiningSince.IsZero() {
		waited = time.Since(b.joiningSince)
	}
	b.joiningSince = time.Time{}
	return waited
}

// abandonJoin counts the wait of a bot that leaves with no welcome. It needs the fleet's lock.
func (b *bot) abandonJoin() {
	waited := b.endJoin()
	b.meter.shard.update(func(t *report.Tally) {
		if waited >= report.LongWait {
			t.JoinTime.Record(waited)
		}
		if waited >= failedJoinWait {
			t.JoinFailures.Count(string(client.CauseTimeout), 1)
		}
	})
}
