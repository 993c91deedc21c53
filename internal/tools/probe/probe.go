// Package probe joins a server as a bot, walks, turns and uses its abilities, and
// says what is wrong with the server's side of the protocol.
package probe

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// With a second for each close, these keep a probe under 20 s, or 60 s in a game with motion, abilities or signals.
const (
	playTimeout       = 14 * time.Second
	longPlayTimeout   = 54 * time.Second
	welcomeTimeout    = 5 * time.Second
	otherCodecTimeout = 3 * time.Second
)

// Options say where and how to join.
type Options struct {
	URL               string
	Socket            socket.Options
	Codec             protocol.Codec // to play in; in the other, the probe only says hello
	Team, Room, Token string
}

// Run probes a server, and ends within 20 s, or 60 s if it finds motion, abilities or signals. Its error is
// for a bad URL or an ended context; whatever is wrong with the server is in the report.
func Run(ctx context.Context, options Options) (*Report, error) {
	endpoint, err := socket.NewEndpoint(options.URL)
	if err != nil {
		return nil, err
	}
	options.Socket.PingAlways = true
	p := &prober{Options: options, endpoint: endpoint, report: &Report{}}
	if connected := p.play(ctx); connected {
		p.tryOtherCodec(ctx)
	}
	return p.report, ctx.Err()
}

type prober struct {
	Options
	endpoint *socket.Endpoint
	report   *Report
}

func (p *prober) connect(ctx context.Context, codec protocol.Codec) (*connection, error) {
	return connect(ctx, p.endpoint, p.Socket, codec, p.hello())
}

// hello has a new name each time.
func (p *prober) hello() protocol.Hello {
	return protocol.Hello{
		Version: protocol.Version, Name: fmt.Sprintf("probe-%04x", rand.N(1<<16)), Kind: protocol.RoleBot,
		Team: p.Team, Room: p.Room, Token: p.Token,
	}
}

func (p *prober) play(ctx context.Context) (connected bool) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	began := time.Now()
	timeLimit := time.AfterFunc(playTimeout, func() { cancel(context.DeadlineExceeded) })
	defer timeLimit.Stop()
	conn, err := p.connect(ctx, p.Codec)
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		p.report.fault(Joining, "start the server, and check the address", "cannot connect: %v", err)
		return false
	}
	defer conn.close()
	s := &session{conn: conn, report: p.report, answered: map[int64]bool{}}
	s.allowMoreTime = func() { timeLimit.Reset(longPlayTimeout - time.Since(began)) }
	if err := s.awaitWelcome(ctx); err != nil {
		s.explain(err)
		return true
	}
	p.report.pass(Joining, "%s welcomes a bot to a map of %d by %d cells", p.endpoint, s.welcome.Map.Width, s.welcome.Map.Height)
	if err := s.runTrials(ctx); err != nil {
		s.explain(err)
		return true
	}
	p.trySignals(ctx, s)
	return true
}

func (p *prober) tryOtherCodec(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, otherCodecTimeout)
	defer cancel()
	other := protocol.JSON
	if p.Codec == protocol.JSON {
		other = protocol.MessagePack
	}
	s := &session{report: &Report{}}
	var err error
	if s.conn, err = p.connect(ctx, other); err == nil {
		err = s.awaitWelcome(ctx)
		s.conn.close()
	}
	_, joined := p.report.passed[Joining]
	switch {
	case err == nil && !joined:
		p.report.warn(Codecs, "accept both codecs, or set BOT_CODEC="+other.String(), "a hello in %v is welcomed", other)
	case err == nil && s.wrongCodec:
		p.report.warn(Codecs, sameCodecFix, "a hello in %v is answered in %v", other, p.Codec)
	case err == nil:
		p.report.pass(Codecs, "a hello in either codec is answered in it")
	case joined:
		p.report.warn(Codecs, "read binary frames as MessagePack and text frames as JSON, or keep to BOT_CODEC="+p.Codec.String(),
			"a hello in %v gets no welcome: %q", other, err.Error())
	}
}

// explain reports the error that cut a session short.
func (s *session) explain(err error) {
	report := s.report
	if malformed, ok := errors.AsType[*protocol.FormatError](err); ok {
		report.fault(Messages, "send it as docs/protocol.md says; a bot drops its connection at such a frame", "%v", malformed)
		return
	}
	if refusal, ok := errors.AsType[*protocol.Error](err); ok {
		fix := "let a bot join and stay; BOT_TEAM and BOT_ROOM say where"
		if refusal.Code == protocol.CodeBadToken {
			fix = "set BOT_TOKEN"
		}
		report.fault(Joining, fix, "the server refused the probe: %q", refusal.Error())
		return
	}
	switch timedOut := errors.Is(err, errTimeout); {
	case errors.Is(err, errReported):
	case !timedOut:
		report.fault(Joining, "look in the server's log; before closing, send an error message", "the connection ended: %v", err)
	case s.welcome == nil:
		report.fault(Joining, `answer the hello with ["welcome", {...}]`, "no welcome came within %v", welcomeTimeout)
	case s.now.Perception == nil:
		report.fault(Ticks, `send ["perception", {...}] every tick; if this is a lobby, start a round`, "no perception came")
	case !s.now.Self.Alive():
		report.fault(Movement, "give the body an hp above 0, and probe a quiet room", "the body stayed dead, so it could not be tried")
	case !s.now.canAct():
		report.fault(Movement, "let a stun end, and probe a quiet room", "the body stayed stunned, so it could not be tried")
	default:
		report.fault(Ticks, "send a perception every tick, about 10 a second or more",
			"only %d perceptions came in %v, too few to finish", s.perceptions, time.Since(s.first.at).Round(time.Second))
	}
}
