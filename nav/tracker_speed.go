package nav

import "math"

const (
	// speedSpan is the seconds over which the body's speed is measured.
	speedSpan = 0.15
	// speedSlack is the share by which a measured top speed may be off and change nothing.
	speedSlack = 0.08
	// slowest and fastest bound a learned top speed, as shares of the stated one.
	slowest, fastest = 0.1, 4.0
)

// speedLearner measures the top speed, which mud, a load or a boost may change.
type speedLearner struct {
	stated float64 // metres a tick

	ticks, moved, wanted float64 // so far in this span
	last                 float64 // the top speed that the span before gave; 0 for none
}

func (l *speedLearner) restart() { *l = speedLearner{stated: l.stated} }

// learnSpeed takes in a sample from open ground that the model did not expect. It
// believes two spans in a row that agree, since a body that is only gathering
// speed has no two alike.
func (t *Tracker) learnSpeed(s sample, ticks float64) {
	const aligned = 0.98 // the cosine of 11°
	l, stride := &t.speed, t.model.stride
	wanted, moved := s.wanted.Len(), s.after.Len()
	// Some games ignore a move's length, so a short move that goes far shows nothing.
	telling := wanted > 0.95*stride || wanted > leastPart*stride && moved < (1+speedSlack)*wanted
	if !telling || !(s.after.Dot(s.wanted) > aligned*wanted*moved) {
		l.restart()
		return
	}
	l.ticks += ticks
	l.moved += moved * ticks
	l.wanted += wanted * ticks
	if l.ticks < speedSpan*t.motion.TickRate {
		return
	}
	top, before := stride*l.moved/l.wanted, l.last
	*l = speedLearner{stated: l.stated, last: top}
	if math.Abs(top-before) > top/50 || top < slowest*l.stated || top > fastest*l.stated {
		return
	}
	if math.Abs(top-l.stated) < speedSlack*l.stated {
		top = l.stated
	}
	if math.Abs(top-stride) > stride/50 {
		t.model.stride, t.motion.Speed = top, top*t.motion.TickRate
	}
}

// fastestStride returns the metres a tick that the body may go once what slows it is over.
func (t *Tracker) fastestStride() float64 { return max(t.model.stride, t.speed.stated) }
