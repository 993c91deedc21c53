package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// callOut is a sighting that the bot is about to tell its team. It makes one at a time.
type callOut struct {
	enemy  protocol.ID // 0 if there is none
	pos    grid.Vec
	seenAt float64
}

// step sends the call-out some seconds after the sighting, unless the enemy has died.
func (c *callOut) step(b *brain.Bot, delay float64) {
	if c.enemy != 0 && b.Now() >= c.seenAt+delay {
		if m := b.World().Recall(c.enemy); m != nil && m.Hostile {
			b.Signal(protocol.Data{
				"sighted": float64(c.enemy), "kind": string(m.Kind), "team": m.Team, "x": c.pos.X, "y": c.pos.Y, "age": b.Now() - c.seenAt,
			})
		}
		c.enemy = 0
	}
	if enemy := target(b); c.enemy == 0 && enemy != nil && enemy.Visible && !enemy.Fixed() {
		*c = callOut{enemy.ID, enemy.Pos, b.Now()}
	}
}

// OnDeath drops a call-out that the bot did not live to make.
func (t *tactics) OnDeath(*brain.Bot) { t.callOut.enemy = 0 }

// OnEvent takes in a team-mate's call-out. Other programs may use the channel too, so it ignores any other signal.
func (t *tactics) OnEvent(b *brain.Bot, event *protocol.Event) {
	if event.Type != protocol.EventSignal {
		return
	}
	id, hasID := event.Data["sighted"].(float64)
	x, hasX := event.Data["x"].(float64)
	y, hasY := event.Data["y"].(float64)
	age, hasAge := event.Data["age"].(float64)
	kind, _ := event.Data["kind"].(string)
	team, _ := event.Data["team"].(string)
	if hasID && hasX && hasY && hasAge && id == float64(protocol.ID(id)) {
		b.World().AddHearsay(&protocol.Entity{ID: protocol.ID(id), Kind: protocol.Kind(kind), Team: team, Pos: grid.Vec{X: x, Y: y}}, age)
	}
}
