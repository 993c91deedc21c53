package probe

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	runUpSeconds   = 0.6
	brakingSeconds = 4    // the longest wait for a body to come to rest
	settleSeconds  = 0.25 // in which a slow body reaches the speed of a short move
	minRampTicks   = 3    // a change of speed that is over sooner counts as instant
	shareTolerance = 0.15
)

// ramp is a measured change of speed.
type ramp struct {
	change float64 // metres a second, in all
	rate   float64 // m/s²; infinite if the change was instant
}

func (r ramp) gradual() bool { return !math.IsInf(r.rate, 1) }

// speedSample is the body's speed between two perceptions.
type speedSample struct{ seconds, speed float64 }

// tryMoving measures how the body starts and stops, and then walks it in the way that suits such a body.
func (s *session) tryMoving(ctx context.Context) error {
	ahead := s.openDirection()
	stated := s.welcome.Rules.Motion
	isStated := stated != protocol.Motion{}
	if isStated {
		s.allowMoreTime()
		if err := s.face(ctx, ahead); err != nil {
			return err
		}
	}
	start, stop, err := s.runUp(ctx, ahead)
	if err != nil {
		return err
	}
	slides := start.gradual() || stop.gradual() && stop.rate > 0.01
	if !isStated && !slides {
		return s.tryWalking(ctx)
	}
	s.allowMoreTime()
	s.report.pass(Motion, "the body follows rules.motion")
	s.judgeRamp("acceleration", start, stated.Acceleration)
	s.judgeRamp("braking", stop, cmp.Or(stated.Braking, stated.Acceleration))
	return s.tryShortWalks(ctx, ahead, min(start.rate, stop.rate))
}

// openDirection returns the one of four directions in which the body has most room.
// None is along an axis, where a mirrored or turned move could pass for a right one.
func (s *session) openDirection() grid.Vec {
	var directions []grid.Vec
	for quarter := range 4 {
		directions = append(directions, grid.Heading(lastTurnTarget+float64(quarter)*math.Pi/2))
	}
	return slices.MaxFunc(directions, func(a, b grid.Vec) int { return cmp.Compare(s.roomAlong(a), s.roomAlong(b)) })
}

// roomAlong returns how far the body can go before a known wall or body stops it, up to two seconds' walk.
func (s *session) roomAlong(direction grid.Vec) (metres float64) {
	const steps = 100
	step := 2 * s.welcome.Rules.Speed / steps
	for i := range steps {
		if !s.isFree(s.now.Self.Pos.Add(direction.Scale(float64(i+1) * step))) {
			break
		}
		metres += step
	}
	return metres
}

func (s *session) isFree(pos grid.Vec) bool {
	radius := s.welcome.Rules.Radius
	inTheWay := func(e protocol.Entity) bool {
		return e.Kind == protocol.KindPlayer && e.Alive() && e.Pos.Dist(pos) < 2*radius
	}
	return (s.terrain == nil || s.terrain.Fits(pos, radius)) && !slices.ContainsFunc(s.now.Seen, inTheWay)
}

// runUp speeds the body up for a moment and lets it stop.
func (s *session) runUp(ctx context.Context, ahead grid.Vec) (start, stop ramp, err error) {
	const fastEnough = 0.7 // of the rules' speed; more needs much room to stop
	held, err := s.hold(ctx, protocol.Command{Move: ahead}, func(held []snapshot) bool {
		return s.lasts(held, runUpSeconds) || s.lasts(held, 0) && s.lastSpeed(held) > fastEnough*s.welcome.Rules.Speed
	})
	if err != nil {
		return start, stop, err
	}
	samples := s.speeds(held)
	peak := slices.MaxFunc(samples, func(a, b speedSample) int { return cmp.Compare(a.speed, b.speed) }).speed
	start = rampUntil(samples, peak, func(speed float64) bool { return speed >= 0.9*peak })

	atRest := func(speed float64) bool { return speed <= 0.1*peak }
	held, err = s.hold(ctx, protocol.Command{}, func(held []snapshot) bool {
		return s.lasts(held, brakingSeconds) || len(held) > 1 && atRest(s.lastSpeed(held))
	})
	if err != nil {
		return start, stop, err
	}
	stop = rampUntil(s.speeds(held), peak, atRest)
	if s.roomAlong(ahead) == 0 { // an obstacle may have done the braking
		stop = ramp{rate: math.Inf(1)}
	}
	return start, stop, nil
}

// speeds needs at least two snapshots.
func (s *session) speeds(held []snapshot) (samples []speedSample) {
	for i, to := range held[1:] {
		from := held[i]
		samples = append(samples, speedSample{s.between(held[0], to), to.Self.Pos.Dist(from.Self.Pos) / s.between(from, to)})
	}
	return samples
}

func (s *session) lastSpeed(held []snapshot) float64 { return s.speeds(held[len(held)-2:])[0].speed }

// rampUntil measures the samples before the first at which a change of speed is over.
func rampUntil(samples []speedSample, change float64, over func(speed float64) bool) ramp {
	if end := slices.IndexFunc(samples, func(s speedSample) bool { return over(s.speed) }); end >= 0 {
		samples = samples[:end]
	}
	if len(samples) < minRampTicks {
		return ramp{change: change, rate: math.Inf(1)}
	}
	first, last := samples[0], samples[len(samples)-1]
	return ramp{change: change, rate: math.Abs(last.speed-first.speed) / (last.seconds - first.seconds)}
}

// judgeRamp holds a ramp to the key of rules.motion that states its rate, which is 0 for at once.
func (s *session) judgeRamp(key string, measured ramp, stated float64) {
	fix := "give rules.motion." + key + " in m/s², and change the velocity by at most that / tick_rate in a tick"
	measurableSeconds := 2 * minRampTicks / s.welcome.TickRate
	switch {
	case !measured.gradual():
		if stated > 0 && measured.change/stated > measurableSeconds {
			s.report.fault(Motion, fix, "the body's %s is instant, but rules.motion gives %g m/s²", key, stated)
		}
	case stated == 0:
		s.report.warn(Motion, "state rules.motion."+key+", so that bots need not learn it", "the body's %s is %.2g m/s²", key, measured.rate)
	case !near(measured.rate, stated):
		s.report.fault(Motion, fix, "the body's %s is %.2g m/s², but rules.motion gives %g", key, measured.rate, stated)
	}
}

// tryShortWalks walks to the sides, forward and backward, by moves so short
// that a body which changes speed at rate soon follows them in full.
func (s *session) tryShortWalks(ctx context.Context, ahead grid.Vec, rate float64) error {
	const shortestMove, longestMove = 0.05, 0.4
	rules := &s.welcome.Rules
	length := min(longestMove, rate*settleSeconds/rules.Speed)
	if length < shortestMove {
		return nil
	}
	if err := s.face(ctx, ahead); err != nil {
		return err
	}
	side := grid.Heading(ahead.Angle() + math.Pi/2)
	var walks []walk
	for _, direction := range []grid.Vec{side, side.Scale(-1), ahead, ahead.Scale(-1), {}} {
		w, err := s.walk(ctx, direction.Scale(length), 4*settleSeconds)
		if err != nil {
			return err
		}
		w.blocked = s.roomAlong(direction) == 0
		walks = append(walks, w.scaled(1/length))
	}
	right, left, forward, backward := walks[0], walks[1], walks[2], walks[3]
	if speed := forward.speed(); speed > rules.Speed*ratioTolerance && speed*length < rules.Speed*ratioTolerance {
		s.report.warn(Movement, "correct rules.speed, or do not lengthen a move that is shorter than 1; bots slow down to arrive",
			"a move of length %.2g gives %.2g m/s, but rules.speed is %g", length, speed*length, rules.Speed)
		return nil
	}
	s.judgeShare("strafe", rules.Motion.Strafe, forward, left, right)
	s.judgeShare("reverse", rules.Motion.Reverse, forward, backward)
	judgeWalks(s.report, walks, rules.Speed, s.gameSpeed())
	return nil
}

// judgeShare compares the forward walk with the first of the others that no obstacle ended.
func (s *session) judgeShare(key string, stated protocol.Optional[float64], forward walk, others ...walk) {
	free := slices.IndexFunc(others, func(w walk) bool { return !w.blocked })
	if free < 0 || forward.blocked || forward.speed() == 0 {
		return
	}
	switch measured := others[free].speed() / forward.speed(); {
	case math.Abs(measured-stated.Or(1)) <= shareTolerance:
	case stated.Present:
		s.report.fault(Motion, "scale that part of move by rules.motion."+key+", against the facing after this tick's turn",
			"the body's %s is %.2f of its forward speed, but rules.motion gives %g", key, measured, stated.Value)
	default:
		s.report.warn(Motion, "unless something was in the body's way, state rules.motion."+key,
			"the body's %s is %.2f of its forward speed", key, measured)
	}
}
