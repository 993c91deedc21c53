package nav_test

import (
	"fmt"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

func TestATopSpeedOtherThanTheStatedOneIsLearnedAndUnlearned(t *testing.T) {
	for name, s := range map[string]server{
		"agile":   {delay: 4},
		"rounded": {delay: 4, rounding: 0.001},
		"keys":    {delay: 4, fullSpeed: true},
		"sliding": {delay: 4, motion: sliding},
		"ship":    {delay: 4, motion: heavyShip},
	} {
		for _, share := range []float64{0.25, 0.45, 1.6} {
			t.Run(fmt.Sprint(name, " at ", share), func(t *testing.T) {
				w := newWorld(field(100, 20), s)
				b := w.add(at(2.5, 10.5))
				for _, pace := range []float64{share, 1} {
					w.pace = func(grid.Vec) float64 { return pace }
					goal := b.pos.Add(at(25*pace, 0))
					b.goTo(goal, 0.3)
					w.run(3)
					predicted := b.tracker.Pos()
					for range s.delay - 1 {
						w.advance()
					}
					if miss := b.pos.Dist(predicted); miss > 0.03 {
						t.Errorf("at pace %v the prediction was %.2f m off", pace, miss)
					}
					w.mustArrive(t, 5)
					if w.run(2); b.pos.Dist(goal) > 0.6 || len(b.bumps) > 0 {
						t.Errorf("at pace %v it stopped %.2f m off, with bumps %v", pace, b.pos.Dist(goal), b.bumps)
					}
				}
			})
		}
	}
}
