package binding

import (
	"cmp"
	"math"
	"time"

	"github.com/squadmate/squadmate/grid"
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

	waiting  protocol.Act // for the cooldown to end
	act      protocol.Act // held down
	releases time.Time
	readyAt  time.Time

	outlets []outlet // beside the binding's senders
}

// repeatHeld has every held input sent again, since games forget them when a
// player dies or a round ends.
func (c *controls) repeatHeld() {
	for i := range c.outlets {
		c.outlets[i].holding = false
	}
}

func (c *controls) changed() {
	for i := range c.outlets {
		c.outlets[i].stale = true
	}
}

// Command takes the bot's answer to a perception. Call [Seat.Inputs] next.
func (s *Seat) Command(command *protocol.Command, now time.Time) {
	c, period := &s.controls, s.binding.Period()
	if c.commandAt.IsZero() {
		c.face, c.commandAt = s.scene.self.Facing.Value, now.Add(-period)
	}
	if face := command.Face; face.Present && math.Abs(face.Value) <= maxMagnitude {
		c.face = grid.TurnTowards(c.face, face.Value, s.binding.rules.TurnRate*max(now.Sub(c.commandAt), period).Seconds())
	}
	c.commandAt, c.move = now, grid.Vec{}
	if length := command.Move.Len(); length > 0 && length <= maxMagnitude {
		c.move, c.heading = command.Move.Limit(1), command.Move.Angle()
	}
	if command.Act.Do != "" && s.binding.rules.Allows(command.Act.Do) && c.readyAt.Sub(now) <= actWait {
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

func (s *Seat) queueLine(text string) {
	for i := range s.controls.outlets {
		if o := &s.controls.outlets[i]; s.binding.Send[i].Mode == modeSay {
			o.lines = append(o.lines[max(len(o.lines)+1-maxLines, 0):], clip(text, maxTextBytes))
		}
	}
}

// advanceControls does what time alone does to the controls, and returns when
// that is next, or zero.
func (s *Seat) advanceControls(now time.Time) (next time.Time) {
	c := &s.controls
	if c.act.Do != "" && !now.Before(c.releases) {
		c.act = protocol.Act{}
		c.changed()
	}
	if c.waiting.Do != "" && !now.Before(c.readyAt) {
		s.beginAct(now)
	}
	if !c.commandAt.IsZero() && now.Sub(c.commandAt) >= commandLife {
		c.commandAt, c.move = time.Time{}, grid.Vec{}
		c.changed()
	}
	if !c.commandAt.IsZero() {
		next = c.commandAt.Add(commandLife)
	}
	if c.act.Do != "" {
		next = earlier(next, c.releases)
	}
	if c.waiting.Do != "" {
		next = earlier(next, c.readyAt)
	}
	return next
}

func (s *Seat) beginAct(now time.Time) {
	c := &s.controls
	c.act, c.waiting = c.waiting, protocol.Act{}
	c.releases = now.Add(seconds(pressTicks / s.binding.TickRate))
	switch c.act.Do {
	case protocol.DoAttack, protocol.DoHeal, protocol.DoGather, protocol.DoBuild:
		c.readyAt = now.Add(seconds(s.binding.rules.Weapon.Cooldown))
	}
	for i := range c.outlets {
		c.outlets[i].actDue = true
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

// showControls sets the variables that all senders share, in the game's terms.
func (s *Seat) showControls() {
	c, e, f, rules := &s.controls, &s.eval, &s.frame, &s.binding.rules
	self := &s.scene.self
	facing := grid.Heading(self.Facing.Value)
	e.SetNumber("heading", f.angleOut(c.heading))
	e.setPoint("goal", f.pointOut(self.Pos.Add(c.move.Scale(rules.Speed*goalAhead))))
	e.SetNumber("forward", c.move.Dot(facing))
	e.SetNumber("strafe", c.move.Dot(facing.Right()))
	e.SetNumber("steer", f.turnOut(self.Facing.Value, c.heading))
	e.SetNumber("face", f.angleOut(c.face))
	e.SetNumber("turn", f.turnOut(self.Facing.Value, c.face))
	e.SetText("act", string(c.act.Do))
	e.Set("attack", c.act.Do == protocol.DoAttack)
	e.Set("data", map[string]any(c.act.Data))

	reach := rules.Weapon.Range
	if target := s.targetOfAct(); target != nil {
		target.key.show(e.Machine, "target")
		reach = cmp.Or(target.Pos.Dist(self.Pos), reach)
	} else {
		e.Set("target", nil)
	}
	e.setPoint("aim", f.pointOut(c.act.Pos.Or(self.Pos.Add(grid.Heading(c.face).Scale(reach)))))
}

// targetOfAct returns whom the act is for. An attack that names nobody is for
// the enemy in range that is most nearly straight ahead.
func (s *Seat) targetOfAct() *body {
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
		if off < narrowest && b.ID != s.id && b.Alive() && b.HostileTo(self.Team) && to.Len()-b.Radius <= s.binding.rules.Weapon.Range {
			target, narrowest = b, off
		}
	}
	return target
}
