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
	commandLife = time.Second // as in the native protocol, a move holds no longer
	goalAhead   = 0.5         // seconds of travel to the point that click-to-move aims at
	maxQueued   = 8           // lines or signals that wait to be sent; the oldest give way
)

// controls is what the bot wants of its body just now.
type controls struct {
	commandAt time.Time // zero before the first command, and once it has lapsed
	move      grid.Vec
	face      float64
	heading   float64 // of the last move that was not zero

	acts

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
	if command.Act.Do != "" {
		s.requestAct(command.Act, now)
	}
	if command.Pair.Present {
		s.pair(command.Pair.Value)
	}
	if command.Say.Text != "" {
		s.queue(file.ModeSay, clip(command.Say.Text, maxTextBytes))
	}
	if len(command.Signal) > 0 {
		s.queue(file.ModeSignal, map[string]any(command.Signal))
	}
	c.changed()
	for i := range c.senders {
		c.senders[i].commanded = true
	}
	s.acks.sent(command.Tick, now)
}

// queue gives a line or a signal to each sender of a mode.
func (s *Session) queue(mode string, content any) {
	for i := range s.controls.senders {
		if sender := &s.controls.senders[i]; s.binding.Send[i].Mode == mode {
			sender.queued = append(sender.queued[max(len(sender.queued)+1-maxQueued, 0):], content)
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
	if c.waiting.Do != "" && !now.Before(c.beginAt) {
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
		next = earlier(next, c.beginAt)
	}
	return next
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
	e.SetText("with", cmp.Or(c.act.With, c.inHand.Name))
	e.Set("attack", c.act.Do == protocol.DoAttack)
	e.Set("data", map[string]any(c.act.Data))

	reach := c.inHand.Range
	if target := s.targetOfAct(); target != nil {
		target.key.assignTo(e.Machine, "target")
		reach = cmp.Or(target.Pos.Dist(self.Pos), reach)
	} else {
		e.Set("target", nil)
	}
	e.setPoint("aim", game.pointOut(c.act.Pos.Or(self.Pos.Add(grid.Heading(c.face).Scale(reach)))))
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
