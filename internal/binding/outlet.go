package binding

import (
	"cmp"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/formula"
)

// maxCatchUp is how many steps a late sender makes up for; it skips the rest.
const maxCatchUp = 3

// defaultRates are messages a second. Held inputs and acts follow the ticks.
var defaultRates = map[string]float64{modeHeld: 120, modeAct: 120, modeOnce: 2, modeSay: 2}

// Input is a message for the game.
type Input struct {
	Type       any // a string or a float64
	Payload    any
	HasPayload bool
}

// outlet is the running state of a sender.
type outlet struct {
	stale    bool // the controls have changed since it last looked
	stepping bool
	actDue   bool
	holding  bool // the game has held
	held     any
	wasTrue  bool // "when", for a message that is sent once
	lines    []string
	dither   dither
	seq      float64
	lastAt   time.Time
	nextAt   time.Time // no message before this
}

// Inputs returns the messages that are due, and when to call again unless a
// command comes first; zero is never. The slice lasts until the next call. An
// error is a mistake in the binding.
func (s *Seat) Inputs(now time.Time) ([]Input, time.Time, error) {
	next, shown := s.advanceControls(now), false
	s.inputs = s.inputs[:0]
	for i := range s.controls.outlets {
		spec, o := &s.binding.Send[i], &s.controls.outlets[i]
		for o.wantsTurn(spec.Mode) && !now.Before(o.nextAt) && s.eval.err == nil {
			if !shown {
				s.setTime(now)
				s.showControls()
				shown = true
			}
			if input, due := s.turn(spec, o, now); due {
				s.inputs = append(s.inputs, input)
			}
		}
		if o.wantsTurn(spec.Mode) {
			next = earlier(next, o.nextAt)
		}
	}
	return s.inputs, next, s.eval.err
}

// offerOpeners gives a turn to the messages that are sent once, since a game
// may want one before it gives the bot a body.
func (s *Seat) offerOpeners() {
	for i := range s.controls.outlets {
		if s.binding.Send[i].Mode == modeOnce {
			s.controls.outlets[i].stale = true
		}
	}
}

func (o *outlet) wantsTurn(mode string) bool {
	switch mode {
	case modeAct:
		return o.actDue
	case modeSay:
		return len(o.lines) > 0
	}
	return o.stale || o.stepping
}

// turn gives a sender one chance to send.
func (s *Seat) turn(spec *sender, o *outlet, now time.Time) (Input, bool) {
	e, period := &s.eval, seconds(1/cmp.Or(spec.Rate, defaultRates[spec.Mode]))
	o.stale, o.actDue = false, false
	s.showOutlet(spec, o, period, now)
	due := e.truth(spec.When, true)
	switch spec.Mode {
	case modeHeld:
		o.holding = o.holding && due
	case modeOnce:
		due, o.wasTrue = due && !o.wasTrue, due
	case modeStepped:
		o.scheduleStep(period, now)
		o.stepping = due || s.controls.move != grid.Vec{}
	}
	if !due {
		return Input{}, false
	}
	payload, ok := e.attempt(spec.Payload)
	if !ok || spec.Mode == modeHeld && o.holding && formula.IsCopy(o.held, payload) {
		return Input{}, false
	}
	if payload, ok = e.asPlain(spec.Payload, payload); !ok {
		return Input{}, false
	}
	o.holding, o.held, o.lastAt = true, payload, now
	o.seq++
	if spec.Mode != modeStepped {
		o.nextAt = now.Add(period)
	}
	s.acks.stamped(e.number(spec.Stamp))
	return Input{Type: spec.Message.value, Payload: payload, HasPayload: spec.Payload != nil}, true
}

// scheduleStep keeps to the rate whatever the timer's jitter.
func (o *outlet) scheduleStep(period time.Duration, now time.Time) {
	if !o.stepping || now.Sub(o.nextAt) >= maxCatchUp*period {
		o.nextAt = now
	}
	o.nextAt = o.nextAt.Add(period)
}

// showOutlet sets the variables that differ from sender to sender.
func (s *Seat) showOutlet(spec *sender, o *outlet, period time.Duration, now time.Time) {
	e := &s.eval
	move := o.dither.next(s.binding.Movement, s.frame.flip(s.controls.move))
	e.setPoint("move", move)
	e.Set("moving", move != grid.Vec{})
	e.SetNumber("seq", o.seq+1)
	if spec.Mode != modeStepped {
		period = min(now.Sub(o.lastAt), commandLife)
	}
	e.SetNumber("dt", period.Seconds())
	if spec.Mode == modeSay {
		e.SetText("text", o.lines[0])
		o.lines = o.lines[1:]
	}
}
