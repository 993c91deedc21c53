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

// exercise tries the body out. It judges each part as soon as that is done, so
// that a visit cut short still has something to say.
func (v *visit) exercise(ctx context.Context) error {
	if err := v.perceive(ctx, nil); err != nil {
		return err
	}
	if err := v.tryTurning(ctx); err != nil {
		return err
	}
	if err := v.tryWalking(ctx); err != nil {
		return err
	}
	v.judgeAck()
	if err := v.tryKeepingQuiet(ctx); err != nil {
		return err
	}
	v.judgeTheWhole()
	return nil
}

// hold repeats command until it is in effect, and then until done. It returns
// the moments in effect. It starts again if the body dies or the world changes.
func (v *visit) hold(ctx context.Context, command protocol.Command, done func(held []moment) bool) ([]moment, error) {
	var held []moment
	world, start, count := v.welcome, v.now, 0
	for len(held) == 0 || !done(held) {
		if err := v.answer(ctx, command); err != nil {
			return nil, err
		}
		if count++; world != v.welcome || !v.now.Self.Alive() {
			held, world, start, count = nil, v.welcome, v.now, 0
			continue
		}
		acked := !v.falseAck && v.now.Ack >= max(start.Tick, 1)
		if acked || count >= delayPerceptions && v.between(start, v.now) >= delaySeconds {
			held = append(held, v.now)
		}
	}
	return held, nil
}

// between returns the seconds of game time from one moment to a later one.
func (v *visit) between(from, to moment) float64 {
	return float64(to.Tick-from.Tick) / v.welcome.TickRate
}

func (v *visit) lasts(held []moment, seconds float64) bool {
	return len(held) > walkPerceptions && v.between(held[0], held[len(held)-1]) >= seconds
}

func (v *visit) tryTurning(ctx context.Context) error {
	const maxSeconds = 2
	var turns []turn
	// Neither angle is a mirror image or a quarter turn of itself or of the other.
	for _, target := range []float64{0.9, 2} {
		t := turn{target: target, from: v.now.Self.Facing.Value}
		patience := min(math.Pi/v.welcome.Rules.TurnRate+walkSeconds, maxSeconds)
		held, err := v.hold(ctx, protocol.Command{Face: protocol.Some(target)}, func(held []moment) bool {
			return sameAngle(v.now.Self.Facing.Value, target) || v.lasts(held, patience)
		})
		if err != nil {
			return err
		}
		t.to, t.seconds = v.now.Self.Facing, v.between(held[0], v.now)
		turns = append(turns, t)
	}
	judgeTurns(v.report, turns, v.welcome.Rules.TurnRate)
	return nil
}

func (v *visit) tryWalking(ctx context.Context) error {
	var walks []walk
	// There and back, so that a wall can spoil only one of each pair.
	for _, move := range []grid.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 0.4}, {X: -0.4}, {}} {
		held, err := v.hold(ctx, protocol.Command{Move: move}, func(held []moment) bool { return v.lasts(held, walkSeconds) })
		if err != nil {
			return err
		}
		from := held[(len(held)-1)/2] // the first half is for speeding up
		went := v.now.Self.Pos.Sub(from.Self.Pos)
		walks = append(walks, walk{move: move, velocity: went.Scale(1 / v.between(from, v.now)), self: &v.now.Self, phase: v.now.Phase})
	}
	judgeWalks(v.report, walks, v.welcome.Rules.Speed, v.pace())
	return nil
}

// judgeAck must follow a hold, so that commands have had time to take effect in
// the present world.
func (v *visit) judgeAck() {
	const maxLagSeconds = 2
	v.report.pass(Ack, "it follows the commands")
	if !v.falseAck && (v.now.Ack == 0 || float64(v.lastAnswered-v.now.Ack) > maxLagSeconds*v.welcome.TickRate) {
		v.report.fault(Ack, "when a command is applied, keep its tick and send that as ack",
			"ack is still %d after the command for tick %d", v.now.Ack, v.lastAnswered)
	}
}

// tryKeepingQuiet leaves some perceptions unanswered, which shows up an ack
// that is counted and not copied. A server that waits for each command is fine.
func (v *visit) tryKeepingQuiet(ctx context.Context) error {
	impatient := time.After(time.Second)
	for range 2 * delayPerceptions {
		if err := v.perceive(ctx, impatient); errors.Is(err, errQuiet) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// pace returns the seconds of game time that pass in a real one.
func (v *visit) pace() float64 {
	if elapsed := v.now.at.Sub(v.first.at).Seconds(); elapsed > 0 && v.first.Perception != nil {
		return v.between(v.first, v.now) / elapsed
	}
	return 1
}

func (v *visit) judgeTheWhole() {
	report, rate := v.report, v.welcome.TickRate
	report.pass(Messages, "%d perceptions are well formed", v.perceptions)
	report.pass(Ticks, "they rise, at %.3g a second", v.pace()*rate)
	if !near(v.pace(), 1) {
		report.warn(Ticks, "unless the game is meant to run faster or slower than real time, correct tick_rate",
			"%.3g ticks pass in a second, but tick_rate is %g", v.pace()*rate, rate)
	}

	if v.rays.wrong > v.rays.tried/4 {
		report.fault(Angles, "give each ray a world angle, atan2(dy, dx) in radians with y down, and a distance in metres",
			"%d of %d rays disagree with map.rows", v.rays.wrong, v.rays.tried)
	}
	if v.link.ws.PingTime() == 0 && v.now.at.Sub(v.first.at) > 3*time.Second {
		report.warn(Joining, "answer WebSocket pings, or bots will leave a quiet lobby after 15 s", "no ping was answered")
	}

	switch {
	case v.roster == nil:
		report.warn(Roster, "send one after the welcome and on every change", "no roster came; BOT_FILL and companions need it")
	case !slices.ContainsFunc(v.roster.Players, func(p protocol.Player) bool { return p.ID == v.welcome.ID }):
		report.fault(Roster, "list every player in the room, the receiver too", "the roster lacks the bot's own id, %d", v.welcome.ID)
	default:
		report.pass(Roster, "it lists the bot")
	}
}
