package watch

import (
	"context"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/binding/har"
	"github.com/squadmate/squadmate/internal/binding/live"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/internal/transport"
)

const (
	maxSilence = 15 * time.Second // of a pause in a capture, for which ticks are made
	maxSecrets = 1024
)

// replay feeds a capture to a session, on the capture's own clock. It is a [transport.Receiver].
type replay struct {
	log     *Log
	session *engine.Session // nil until the first message, by which time the bot's id is known
	start   func() *engine.Session
	now     time.Time
	sent    bool // the frame in hand is the browser's
	tick    int64
	secrets []string
}

// Replay prints a capture as [Run] prints a game, as fast as it can. The
// messages that go out are the person's.
func Replay(ctx context.Context, b *file.Binding, visit *har.Visit, out io.Writer, options Options) error {
	timeOf := func(frame har.Frame) time.Time { return time.UnixMicro(int64(frame.Time * 1e6)) }
	began, decoder := timeOf(visit.Socket.Frames[0]), live.NewCapture(b)
	login, secrets := recordedLogin(b, visit)
	r := &replay{now: began, secrets: secrets}
	r.log = NewLog(options.Items, func() time.Duration { return r.now.Sub(began) })
	r.start = func() *engine.Session {
		return engine.NewSession(b, engine.Options{
			Hello: options.Hello, Login: login, SessionID: visit.Session(decoder), LocalBots: &engine.LocalBots{},
			Lenient: true, Warn: func(err error) { r.log.Mistake(err.Error()) },
		})
	}
	tickDue, stateDue := began, began.Add(min(options.Every, time.Second))
	for i, frame := range visit.Socket.Frames {
		arrival := timeOf(frame)
		if arrival.Sub(tickDue) > maxSilence {
			tickDue = arrival.Add(-maxSilence)
		}
		for ; tickDue.Before(arrival); tickDue = tickDue.Add(b.Period()) {
			r.now = tickDue
			r.perceive(b)
		}
		r.now = arrival
		r.sent = frame.Sent
		if err := decoder.Frame(frame.Data, frame.Text, frame.Sent, r); err != nil {
			r.Unreadable("", err)
		}
		printed := r.session != nil && (arrival.After(stateDue) || i == len(visit.Socket.Frames)-1)
		if printed {
			r.perceive(b)
			r.log.State(r.session)
			stateDue = arrival.Add(options.Every)
		}
		if err := r.log.Flush(out, r.secrets...); err != nil || ctx.Err() != nil || printed && options.Once {
			return err
		}
	}
	if r.session == nil {
		return b.Pos.Errorf("no message of the capture can be read with this transport; bot draft says which it uses")
	}
	return nil
}

// recordedLogin returns the capture's replies to the binding's login steps, and the secrets in all its replies.
func recordedLogin(b *file.Binding, visit *har.Visit) (login map[string]any, secrets []string) {
	login = map[string]any{}
	for _, request := range visit.Before {
		reply := request.ParsedReply()
		secrets = append(secrets, har.Credentials(reply)...)
		for _, step := range b.Login {
			if step.As != "" && step.Path == request.URL.Path && request.Method != http.MethodOptions {
				login[step.As] = reply
			}
		}
	}
	return login, append(secrets, formula.Texts(login)...)
}

func (r *replay) perceive(b *file.Binding) {
	if r.session == nil || b.Colyseus != "" && r.session.State() == nil && b.Variables["state"] {
		return
	}
	r.tick++
	messages, err := r.session.Perceive(r.tick, r.now)
	if err == nil {
		_, _, err = r.session.Inputs(r.now) // so that replies do not pile up
	}
	if err != nil {
		r.log.Mistake(err.Error())
	}
	for _, message := range messages {
		r.log.Perceived(message)
	}
}

func (r *replay) started() *engine.Session {
	if r.session == nil {
		r.session = r.start()
	}
	return r.session
}

func (r *replay) State(root tree.Object) { r.started().SetState(root) }

func (r *replay) Wants(any) (fields []string, wanted bool) { return nil, true }

func (r *replay) Message(message transport.Message) {
	for _, secret := range har.Credentials(message.Args) {
		if len(r.secrets) < maxSecrets && !slices.Contains(r.secrets, secret) {
			r.secrets = append(r.secrets, secret)
		}
	}
	r.log.Message(r.sent, message)
	if !r.sent {
		r.started().Receive(message, r.now)
	}
}

func (r *replay) Unreadable(messageType any, why error) { r.started().Unreadable(messageType, why) }
