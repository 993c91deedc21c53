package engine

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
)

func TestAnglesConvertAsTheirDirectionsDo(t *testing.T) {
	for _, y := range []string{"up", "down"} {
		for zero := range axes {
			for towards := range axes {
				if zero[1] == towards[1] {
					continue
				}
				c := newCoordinates(file.Units{Metre: 1, Y: y, Angle: "degrees", Zero: zero, Towards: towards})
				for game := -735.0; game < 735; game += 15 {
					across, down := c.DirectionOf(game)
					in := c.angleIn(game)
					out := c.angleOut(in)
					if grid.Heading(in).Dist(c.flip(grid.Vec{X: across, Y: down})) > 1e-9 || math.Abs(in) > math.Pi ||
						math.Remainder(out-game, 360) != 0 || math.Abs(out) > 180 {
						t.Fatalf("y %s, from %s towards %s: %v became %v, and then %v", y, zero, towards, game, in, out)
					}
				}
			}
		}
	}
}
