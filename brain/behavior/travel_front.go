package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
)

// front is a bot's guess at where the enemy is: where one was last seen, at
// first the far side of the map, and after a guess has failed, some other part.
type front struct {
	place grid.Vec
	until float64 // when the guess counts as failed, after time enough to get there
	known bool
}

// OnDeath gives the bot time to come all the way back.
func (t *travel) OnDeath(b *brain.Bot) {
	const returnTrip = 20 // seconds
	t.front.until = b.Now() + returnTrip
}

// OnTick keeps the guess up to date.
func (t *travel) OnTick(b *brain.Bot) {
	f, terrain := &t.front, b.World().Map()
	for _, m := range b.World().Active() {
		if m.Hostile && m.Visible && !m.Fixed() {
			f.guess(b, m.Pos)
			return
		}
	}
	size := grid.Vec{X: float64(terrain.Width()), Y: float64(terrain.Height())}.Scale(terrain.CellSize())
	switch {
	case !f.known:
		f.guess(b, size.Sub(b.Pos())) // most games start the teams opposite each other
	case b.Now() > f.until:
		f.guess(b, grid.Vec{X: size.X * randomIn(b, 0.1, 0.9), Y: size.Y * randomIn(b, 0.1, 0.9)})
	}
}

func (f *front) guess(b *brain.Bot, place grid.Vec) {
	const grace = 6    // seconds
	const detour = 1.5 // times the straight distance
	*f = front{place, b.Now() + grace + detour*b.Pos().Dist(place)/b.Rules().Speed, true}
}
