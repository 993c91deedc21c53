package fleet

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// A step of more than this many times the rules' speed was not walked.
	teleportFactor = 3

	// maxAmount bounds one step, hit or figure, which keeps sums finite whatever
	// a server sends: JSON has no infinity.
	maxAmount = 1e9
)

// playCounter counts what happens to a bot's body in one world.
type playCounter struct {
	id    protocol.ID
	speed float64
	alive bool
	pos   grid.Vec
}

// count takes a perception that is some seconds of game time after the last.
func (c *playCounter) count(play *report.Play, perception *protocol.Perception, seconds float64) {
	self := &perception.Self
	dead := !self.Alive()
	for i := range perception.Events {
		switch event := &perception.Events[i]; {
		case event.Type == protocol.EventHit && event.Damage > 0:
			play.DamageTaken += min(event.Damage, maxAmount)
		case event.Type == protocol.EventDied && event.ID == c.id:
			dead = true
		case event.Type == protocol.EventDied && event.By == c.id:
			play.Kills++
		}
	}
	if c.alive && dead {
		play.Deaths++
	}
	if step := self.Pos.Dist(c.pos); c.alive && !dead && step <= min(teleportFactor*c.speed*seconds, maxAmount) {
		play.Metres += step
	}
	c.alive = !dead
	c.pos = self.Pos
}

func countAct(play *report.Play, verb protocol.Verb) {
	switch verb {
	case protocol.DoAttack:
		play.Shots++
	case protocol.DoHeal:
		play.Heals++
	}
}
