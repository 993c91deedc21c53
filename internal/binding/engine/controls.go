package engine

import (
	"cmp"
	"math"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/protocol"
)

const (
	commandLife = time.Second            // as in the native protocol, a move holds no longer
	actWait     = 100 * time.Millisecond // an act that comes this early waits for the cooldown
	pressTicks  = 1.5                    // a held act spans a whole tick of the server's
	goalAhead   = 0.5                    // seconds of travel to the point that click-to-move aims at
	maxLines    = 8                      // waiting to be said; the oldest give way
)

// controls is what the bot wants of its body just now.
type controls struct {
	commandAt time.Time // zero before the first command, and once it has lapsed
	move      grid.Vec
	face      float64
	heading   float64 // of the last move that was not zero

	waiting   protocol.Act // for the cooldown to end
	act       protocol.Act // held down
	releaseAt time.Time
	readyAt   time.Time

	senders []senderState // one for each entry of "send"
}

// repeatHeld has every held input sent again, since games forget them when a
// player dies or a round ends.
func (c *controls) repeatHeld() {
	for i := range c.senders {
		c.senders[i].holding = false
	}
}

func (c *controls) changed() {
	for i := range c.senders {
		c.senders[i].stale = true
	}
}

// Command takes the bot's answer to a perception. Call [Session.Inputs] next.
func (s *Session) Command(command *protocol.Command, now time.Time) {
	c, period := &s.controls, s.binding.Period()
	if c.commandAt.IsZero() {
		c.face = s.scene.self.Facing.Value
		c.commandAt = now.Add(-period)
	}
	if face := command.Face; face.Present && math.Abs(face.Value) <= maxMagnitude {
		elapsed := max(now.Sub(c.commandAt), period).Seconds()
		c.face = grid.TurnTowards(c.face, face.Value, s.binding.MetricRules.TurnRate*elapsed)
	}
	c.commandAt = now
	c.move = grid.Vec{}
	if length := command.Move.Len(); length > 0 && length <= maxMagnitude {
		c.move = command.Move.Limit(1)
		c.heading = command.Move.Angle()
	}
	if command.Act.Do != "" && s.binding.MetricRules.Allows(command.Act.Do) && c.readyAt.Sub(now) <= actWait {
		c.waiting = command.Act
	}
	if command.Pair.Present {
		s.pair(command.Pair.Value)
	}
	if command.Say.Text != "" {
		s.queueLine(command.Say.Text)
	}
	c.changed()
	s.acks.sent(command.Tick, now)
}

func (s *Session) queueLine(text string) {
	for i := range s.controls.senders {
		if sender := &s.controls.senders[i]; s.binding.Send[i].Mode == file.ModeSay {
			sender.lines = append(sender.lines[max(len(sender.lines)+1-maxLines, 0):], clip(text, maxTextBytes))
		}
	}
}

// advanceControls releases an act, begins a waiting one and ends an old move, as
// each falls due. It returns when the next of these is due, or zero.
func (s *Session) advanceControls(now time.Time) (next time.Time) {
	c := &s.controls
	if c.act.Do != "" && !now.Before(c.releaseAt) {
		c.act = protocol.Act{}
		c.changed()
	}
	if c.waiting.Do != "" && !now.Before(c.readyAt) {
		s.beginAct(now)
	}
	if !c.commandAt.IsZero() && now.Sub(c.commandAt) >= commandLife {
		c.commandAt = time.Time{}
		c.move = grid.Vec{}
		c.changed()
	}
	if !c.commandAt.IsZero() {
		next = c.commandAt.Add(commandLife)
	}
	if c.act.Do != "" {
		next = earlier(next, c.releaseAt)
	}
	if c.waiting.Do != "" {
		next = earlier(next, c.readyAt)
	}
	return next
}

func (s *Session) beginAct(now time.Time) {
	c := &s.controls
	c.act = c.waiting
	c.waiting = protocol.Act{}
	c.releaseAt = now.Add(seconds(pressTicks / s.binding.TickRate))
	if c.act.Do.HasCooldown() {
		c.readyAt = now.Add(seconds(s.binding.MetricRules.Weapon.Cooldown))
	}
	for i := range c.senders {
		c.senders[i].actDue = true
	}
	c.changed()
}

// earlier returns the earlier of two times, where zero is never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// setControlVariables sets the variables that all senders share, in the game's terms.
func (s *Session) setControlVariables() {
	c, e, game := &s.controls, &s.eval, s.coordinates
	rules := &s.binding.MetricRules
	self := &s.scene.self
	facing := grid.Heading(self.Facing.Value)
	e.SetNumber("heading", game.angleOut(c.heading))
	e.setPoint("goal", game.pointOut(self.Pos.Add(c.move.Scale(rules.Speed*goalAhead))))
	e.SetNumber("forward", c.move.Dot(facing))
	e.SetNumber("strafe", c.move.Dot(facing.Right()))
	e.SetNumber("steer", game.turnOut(self.Facing.Value, c.heading))
	e.SetNumber("face", game.angleOut(c.face))
	e.SetNumber("turn", game.turnOut(self.Facing.Value, c.face))
	e.SetText("act", string(c.act.Do))
	e.Set("attack", c.act.Do == protocol.DoAttack)
	e.Set("data", map[string]any(c.act.Data))

	reach := rules.Weapon.Range
	if target := s.targetOfAct(); target != nil {
		target.key.assignTo(e.Machine, "target")
		reach = cmp.Or(target.Pos.Dist(self.Pos), reach)
	} else {
		e.Set("target", nil)
	}
	e.setPoint("aim", game.pointOut(c.act.Pos.Or(self.Pos.Add(grid.Heading(c.face).Scale(reach)))))
}

// targetOfAct returns whom the act is for. An attack that names nobody is for
// the enemy in range that is most nearly straight ahead.
func (s *Session) targetOfAct() *body {
	c, self := &s.controls, &s.scene.self
	switch {
	case c.act.Target != 0:
		return s.scene.find(c.act.Target)
	case c.act.Do == protocol.DoHeal:
		return s.scene.find(s.id)
	case c.act.Do != protocol.DoAttack:
		return nil
	}
	var target *body
	narrowest := math.Pi / 4
	for i := range s.scene.bodies {
		b := &s.scene.bodies[i]
		to := b.Pos.Sub(self.Pos)
		off := math.Abs(grid.Turn(c.face, to.Angle()))
		if off < narrowest && b.ID != s.id && b.Alive() && b.HostileTo(self.Team) && to.Len()-b.Radius <= s.binding.MetricRules.Weapon.Range {
			target, narrowest = b, off
		}
	}
	return target
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
