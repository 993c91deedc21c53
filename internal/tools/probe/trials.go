package probe

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// Game time, in seconds and in perceptions: both must pass, in case tick_rate is wrong.
const (
	walkSeconds, walkPerceptions = 0.4, 3
	// A command is taken to be in effect after this long, whatever ack says.
	delaySeconds, delayPerceptions = 0.6, 7
)

// runTrials sends commands and sees what the body does. Each trial is judged
// at once, so that a session that ends early still reports on those before.
func (s *session) runTrials(ctx context.Context) error {
	if err := s.perceive(ctx, nil); err != nil {
		return err
	}
	if err := s.tryTurning(ctx); err != nil {
		return err
	}
	if err := s.tryMoving(ctx); err != nil {
		return err
	}
	if err := s.tryAbilities(ctx); err != nil {
		return err
	}
	s.judgeAck()
	if err := s.tryNotAnswering(ctx); err != nil {
		return err
	}
	s.judgeObjectives()
	s.judgeSession()
	return nil
}

// hold repeats command until it is in effect, and then until done. It returns the
// snapshots in effect. It starts again if the body dies or is stunned, or the world changes.
func (s *session) hold(ctx context.Context, command protocol.Command, done func(held []snapshot) bool) ([]snapshot, error) {
	var held []snapshot
	start, sent := s.now, 0
	for len(held) == 0 || !done(held) {
		interruptions := s.interruptions
		if err := s.answer(ctx, command); err != nil {
			return nil, err
		}
		sent++
		if s.interruptions != interruptions {
			held = nil
			start, sent = s.now, 0
		} else if s.inEffect(start, sent) {
			held = append(held, s.now)
		}
	}
	return held, nil
}

// sendOnce sends command, and repeats it without its act until just after it is in effect.
// It returns all the snapshots from the one that it answered, or nil if it is interrupted as hold can be.
func (s *session) sendOnce(ctx context.Context, command protocol.Command) ([]snapshot, error) {
	trace := []snapshot{s.now}
	interruptions := s.interruptions
	for ticksInEffect := 0; ticksInEffect < 2; {
		if err := s.answer(ctx, command); err != nil || s.interruptions != interruptions {
			return nil, err
		}
		if s.inEffect(trace[0], len(trace)) {
			ticksInEffect++
		}
		trace = append(trace, s.now)
		command.Act = protocol.Act{}
	}
	return trace, nil
}

// inEffect reports whether the answer to start, the first of so many commands sent, has been applied.
func (s *session) inEffect(start snapshot, sent int) bool {
	acked := !s.wrongAck && s.now.Ack >= max(start.Tick, 1)
	return acked || sent >= delayPerceptions && s.between(start, s.now) >= delaySeconds
}

// between returns the seconds of game time from one snapshot to a later one.
func (s *session) between(from, to snapshot) float64 {
	return float64(to.Tick-from.Tick) / s.welcome.TickRate
}

func (s *session) lasts(held []snapshot, seconds float64) bool {
	return len(held) > walkPerceptions && s.between(held[0], held[len(held)-1]) >= seconds
}

// Neither angle is a mirror image or a quarter turn of itself or of the other.
const firstTurnTarget, lastTurnTarget = 0.9, 2

func (s *session) tryTurning(ctx context.Context) error {
	var turns []turn
	for _, target := range []float64{firstTurnTarget, lastTurnTarget} {
		t, err := s.turn(ctx, target, 2)
		if err != nil {
			return err
		}
		turns = append(turns, t)
	}
	judgeTurns(s.report, turns, s.welcome.Rules.TurnRate)
	return nil
}

func (s *session) turn(ctx context.Context, target, maxSeconds float64) (turn, error) {
	from := s.now.Self.Facing.Value
	timeLimit := min(math.Pi/s.welcome.Rules.TurnRate+walkSeconds, maxSeconds)
	held, err := s.hold(ctx, protocol.Command{Face: protocol.Some(target)}, func(held []snapshot) bool {
		return sameAngle(s.now.Self.Facing.Value, target) || s.lasts(held, timeLimit)
	})
	if err != nil {
		return turn{}, err
	}
	return turn{target: target, from: from, to: s.now.Self.Facing, seconds: s.between(held[0], s.now)}, nil
}

func (s *session) face(ctx context.Context, direction grid.Vec) error {
	_, err := s.turn(ctx, direction.Angle(), maxWaitSeconds)
	return err
}

// tryWalking suits a body that starts and stops at once.
func (s *session) tryWalking(ctx context.Context) error {
	var walks []walk
	// There and back, so that a wall can spoil only one of each pair.
	for _, move := range []grid.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 0.4}, {X: -0.4}, {}} {
		w, err := s.walk(ctx, move, walkSeconds)
		if err != nil {
			return err
		}
		walks = append(walks, w)
	}
	judgeWalks(s.report, walks, s.welcome.Rules.Speed, s.gameSpeed())
	return nil
}

func (s *session) walk(ctx context.Context, move grid.Vec, seconds float64) (walk, error) {
	held, err := s.hold(ctx, protocol.Command{Move: move}, func(held []snapshot) bool { return s.lasts(held, seconds) })
	if err != nil {
		return walk{}, err
	}
	from := held[(len(held)-1)/2] // the first half is for speeding up
	velocity := s.now.Self.Pos.Sub(from.Self.Pos).Scale(1 / s.between(from, s.now))
	return walk{move: move, velocity: velocity, self: s.now.Self, phase: s.now.Phase}, nil
}

// judgeAck must follow a hold, so that commands have had time to take effect in
// the present world.
func (s *session) judgeAck() {
	const maxLagSeconds = 2
	s.report.pass(Ack, "it follows the commands")
	if !s.wrongAck && (s.now.Ack == 0 || float64(s.lastAnswered-s.now.Ack) > maxLagSeconds*s.welcome.TickRate) {
		s.report.fault(Ack, "when a command is applied, keep its tick and send that as ack",
			"ack is still %d after the command for tick %d", s.now.Ack, s.lastAnswered)
	}
}

// tryNotAnswering leaves some perceptions unanswered, which reveals an ack
// that is counted and not copied. A server that waits for each command is fine.
func (s *session) tryNotAnswering(ctx context.Context) error {
	timeout := time.After(time.Second)
	for range 2 * delayPerceptions {
		if err := s.perceive(ctx, timeout); errors.Is(err, errTimeout) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// gameSpeed returns the seconds of game time that pass in a real one.
func (s *session) gameSpeed() float64 {
	if elapsed := s.now.at.Sub(s.first.at).Seconds(); elapsed > 0 && s.first.Perception != nil {
		return s.between(s.first, s.now) / elapsed
	}
	return 1
}

func (s *session) judgeSession() {
	report, rate := s.report, s.welcome.TickRate
	report.pass(Messages, "%d perceptions are well formed", s.perceptions)
	report.pass(Ticks, "they rise, at %.3g a second", s.gameSpeed()*rate)
	if !near(s.gameSpeed(), 1) {
		report.warn(Ticks, "unless the game is meant to run faster or slower than real time, correct tick_rate",
			"%.3g ticks pass in a second, but tick_rate is %g", s.gameSpeed()*rate, rate)
	}

	if s.rays.wrong > s.rays.tried/4 {
		report.fault(Angles, "give each ray a world angle, atan2(dy, dx) in radians with y down, and a distance in metres",
			"%d of %d rays disagree with map.rows", s.rays.wrong, s.rays.tried)
	}
	if s.conn.ws.PingTime() == 0 && s.now.at.Sub(s.first.at) > 3*time.Second {
		report.warn(Joining, "answer WebSocket pings, or bots will leave a quiet lobby after 15 s", "no ping was answered")
	}

	switch {
	case s.roster == nil:
		report.warn(Roster, "send one after the welcome and on every change", "no roster came; BOT_FILL and companions need it")
	case !slices.ContainsFunc(s.roster.Players, func(p protocol.Player) bool { return p.ID == s.welcome.ID }):
		report.fault(Roster, "list every player in the room, the receiver too", "the roster lacks the bot's own id, %d", s.welcome.ID)
	default:
		report.pass(Roster, "it lists the bot")
	}
}
