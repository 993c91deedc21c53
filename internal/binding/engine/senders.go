package engine

import (
	"cmp"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/transport"
)

// maxCatchUp is how many steps a late sender makes up for; it skips the rest.
const maxCatchUp = 3

// defaultRates are messages a second. Held inputs and acts follow the ticks.
var defaultRates = map[string]float64{file.ModeHeld: 120, file.ModeAct: 120, file.ModeOnce: 2, file.ModeSay: 2, file.ModeSignal: 4}

// senderState is the running state of a sender.
type senderState struct {
	stale     bool // the controls have changed since it last looked
	commanded bool // a command has come since the last call of Inputs
	stepping  bool
	actDue    bool
	holding   bool // the game still has the input in held
	held      any
	wasTrue   bool  // "when", for a message that is sent once
	queued    []any // lines or signals
	dither    dither
	seq       float64
	lastAt    time.Time
	nextAt    time.Time // no message before this
}

// Inputs returns the messages that are due, and when to call again unless a
// command comes first; zero is never. The slice lasts until the next call. An
// error is a mistake in the binding.
func (s *Session) Inputs(now time.Time) ([]transport.Message, time.Time, error) {
	next := s.advanceControls(now)
	variablesSet := false
	s.inputs = s.inputs[:0]
	s.arguments = s.arguments[:0]
	for _, r := range s.inbox.replies {
		message := s.newMessage(r.spec, r.content)
		message.Ack = r.ack
		s.inputs = append(s.inputs, message)
	}
	s.inbox.replies = s.inbox.replies[:0]
	for i := range s.controls.senders {
		spec, state := &s.binding.Send[i], &s.controls.senders[i]
		if spec.Lobby != s.options.InLobby {
			continue
		}
		slack := s.slackOf(spec)
		for state.pending(spec.Mode) && !now.Before(state.sendAt(slack)) && s.eval.err == nil {
			if !variablesSet {
				s.begin(now)
				s.setControlVariables()
				variablesSet = true
			}
			if input, due := s.trySend(spec, state, now); due {
				s.inputs = append(s.inputs, input)
			}
		}
		if state.pending(spec.Mode) {
			state.commanded = false
			next = earlier(next, state.sendAt(slack))
		}
	}
	return s.inputs, next, s.eval.err
}

// slackOf returns how far from its time a step may be sent, so that it goes out
// with a command. That spares the command a wait, and the process a timer.
func (s *Session) slackOf(spec *file.Sender) time.Duration {
	if spec.Mode != file.ModeStepped || spec.Rate > s.binding.TickRate {
		return 0
	}
	return s.binding.Period() / 2
}

// sendAt is early for a command that has just come, and late while one may yet.
func (state *senderState) sendAt(slack time.Duration) time.Time {
	if state.commanded {
		return state.nextAt.Add(-slack)
	}
	return state.nextAt.Add(slack)
}

// wakeOnceSenders lets the messages that are sent once go out, since a game
// may want one before it gives the bot a body.
func (s *Session) wakeOnceSenders() {
	for i := range s.controls.senders {
		if s.binding.Send[i].Mode == file.ModeOnce {
			s.controls.senders[i].stale = true
		}
	}
}

func (state *senderState) pending(mode string) bool {
	switch mode {
	case file.ModeAct:
		return state.actDue
	case file.ModeHeartbeat:
		return true
	case file.ModeSay, file.ModeSignal:
		return len(state.queued) > 0
	}
	return state.stale || state.stepping
}

// trySend returns a sender's message, if one is due.
func (s *Session) trySend(spec *file.Sender, state *senderState, now time.Time) (transport.Message, bool) {
	e := &s.eval
	period := seconds(1 / cmp.Or(spec.Rate, defaultRates[spec.Mode]))
	state.stale, state.actDue, state.commanded = false, false, false
	s.setSenderVariables(spec, state, period, now)
	due := e.truth(spec.When, true)
	switch spec.Mode {
	case file.ModeHeld:
		state.holding = state.holding && due
	case file.ModeOnce:
		due, state.wasTrue = due && !state.wasTrue, due
	case file.ModeStepped:
		state.scheduleStep(period, now)
		state.stepping = due || s.controls.move != grid.Vec{}
	case file.ModeHeartbeat:
		state.scheduleStep(period, now)
		state.stepping = true
	}
	if !due {
		return transport.Message{}, false
	}
	content := contentOf(&spec.Outgoing)
	payload, ok := e.attempt(content)
	if !ok || spec.Mode == file.ModeHeld && state.holding && formula.IsCopy(state.held, payload) {
		return transport.Message{}, false
	}
	if payload, ok = e.asPlain(content, payload); !ok {
		return transport.Message{}, false
	}
	state.holding = true
	state.held = payload
	state.lastAt = now
	state.seq++
	if !state.stepping {
		state.nextAt = now.Add(period)
	}
	s.acks.stamped(e.number(spec.Stamp))
	if spec.Keep != nil {
		e.Set("message", payload)
		s.keep(spec.Keep, payload)
	}
	return s.newMessage(&spec.Outgoing, payload), true
}

// contentOf returns what gives a message's payload or its list of arguments, or nil.
func contentOf(spec *file.Outgoing) file.Expr { return cmp.Or(spec.Args, spec.Payload) }

// newMessage makes a message from the value of [contentOf]. It lasts until the next [Session.Inputs].
func (s *Session) newMessage(spec *file.Outgoing, content any) transport.Message {
	first := len(s.arguments)
	if list, isList := content.([]any); isList && spec.Args != nil {
		s.arguments = append(s.arguments, list...)
	} else if contentOf(spec) != nil {
		s.arguments = append(s.arguments, content)
	}
	return transport.Message{Type: spec.Message.Value, Args: s.arguments[first:], AnswerAs: spec.Ack.Value, Bare: spec.Bare}
}

// scheduleStep keeps to the rate whatever the timer's jitter.
func (state *senderState) scheduleStep(period time.Duration, now time.Time) {
	if !state.stepping && now.After(state.nextAt) || now.Sub(state.nextAt) >= maxCatchUp*period {
		state.nextAt = now
	}
	state.nextAt = state.nextAt.Add(period)
}

// setSenderVariables sets the variables that differ from sender to sender.
func (s *Session) setSenderVariables(spec *file.Sender, state *senderState, period time.Duration, now time.Time) {
	e := &s.eval
	move := state.dither.next(s.binding.Movement, s.coordinates.flip(s.controls.move))
	e.setPoint("move", move)
	e.Set("moving", move != grid.Vec{})
	e.SetNumber("seq", state.seq+1)
	if spec.Mode != file.ModeStepped && spec.Mode != file.ModeHeartbeat {
		period = min(now.Sub(state.lastAt), commandLife)
	}
	e.SetNumber("dt", period.Seconds())
	if len(state.queued) > 0 { // a sender can read only the one for its mode
		e.Set("text", state.queued[0])
		e.Set("signal", state.queued[0])
		state.queued = state.queued[1:]
	}
}
