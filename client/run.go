package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

const (
	defaultJoinTimeout = 30 * time.Second

	firstBackoff  = 500 * time.Millisecond
	maxBackoff    = 10 * time.Second
	steadyPlay    = 10 * time.Second // after this much, the backoff starts over
	maxRetryAfter = time.Hour        // the longest that a server can make a bot wait
)

// Options describe one bot. Game, Mind and a name are required.
type Options struct {
	Game Game
	// Mind lasts for all the bot's connections; each begins with a Welcome.
	Mind Mind
	// Hello's Version and Kind default to this version and a bot.
	Hello protocol.Hello
	// Seed, together with the name, decides the jitter of the waits and any new name.
	Seed uint64
	// JoinTimeout bounds an attempt, up to its Welcome. The default is 30 s.
	JoinTimeout time.Duration
	Observer    Observer
}

// Run is one bot's life: it joins the game, answers perceptions, and joins
// again whenever the connection is lost. It waits 0.5 s, doubling up to 10 s,
// each time ±50%, and never less than the server asks. If its name is taken it
// picks another.
//
// The mind thinks on the calling goroutine while another reads, so a slow mind
// skips perceptions and loses no events. When ctx ends, the bot leaves politely
// at once, and Run returns nil as soon as the mind is idle. It returns an error
// for bad options, a final refusal, or a panic in the mind.
func Run(ctx context.Context, options Options) error {
	b, err := newBot(options)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		s := &session{bot: b}
		err := s.run(ctx)
		failure := classify(err, !s.joined.IsZero(), s.conn != nil)
		if ctx.Err() != nil && failure.Cause != CausePanic {
			break
		}
		if !failure.Final {
			failure.Retry = b.prepareRetry(failure, s.played)
		}
		if b.Observer.Failed != nil {
			b.Observer.Failed(failure)
		}
		if failure.Final {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(failure.Retry):
		}
	}
	return nil
}

// bot is what outlasts a connection. Its Hello is the next one to be sent.
type bot struct {
	Options
	firstName string
	random    *rand.Rand
	backoff   time.Duration
}

func newBot(options Options) (*bot, error) {
	hello := &options.Hello
	if options.Game == nil || options.Mind == nil || hello.Name == "" {
		return nil, errors.New("a bot needs a game, a mind and a name")
	}
	if options.JoinTimeout < 0 {
		return nil, fmt.Errorf("the join timeout is %v; it must not be negative", options.JoinTimeout)
	}
	hello.Version, hello.Kind = cmp.Or(hello.Version, protocol.Version), cmp.Or(hello.Kind, protocol.RoleBot)
	if _, err := new(protocol.Encoder).Append(nil, protocol.MessagePack, hello); err != nil {
		return nil, err
	}
	options.JoinTimeout = cmp.Or(options.JoinTimeout, defaultJoinTimeout)
	nameHash := fnv.New64a()
	nameHash.Write([]byte(hello.Name))
	return &bot{
		Options: options, firstName: hello.Name, backoff: firstBackoff,
		random: rand.New(rand.NewPCG(options.Seed, nameHash.Sum64())),
	}, nil
}

// prepareRetry readies the next hello and returns the wait before it.
func (b *bot) prepareRetry(failure Failure, played time.Duration) time.Duration {
	if refusal, ok := errors.AsType[*protocol.Error](failure.Err); ok && refusal.Code == protocol.CodeNameTaken {
		b.Hello.Name, b.Hello.Resume = b.anotherName(), ""
	}
	if played >= steadyPlay {
		b.backoff = firstBackoff
	}
	// Bots that were all told the same time must not all return at it.
	spread := b.random.Float64()
	own := float64(b.backoff) * (0.5 + spread)
	asked := float64(failure.Retry) + spread*float64(min(failure.Retry/2, maxBackoff))
	b.backoff = min(2*b.backoff, maxBackoff)
	return time.Duration(max(own, asked))
}

func (b *bot) anotherName() string {
	suffix := fmt.Sprintf("-%04x", b.random.Uint32N(1<<16))
	stem := b.firstName[:min(len(b.firstName), protocol.MaxName-len(suffix))]
	return strings.ToValidUTF8(stem, "") + suffix
}
