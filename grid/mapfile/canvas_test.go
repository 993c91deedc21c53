package mapfile

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

// depthIn returns how far inside the polygon p lies; it is negative outside.
func depthIn(polygon []grid.Vec, p grid.Vec) float64 {
	nearest, sign := math.Inf(1), -1.0
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		nearest = min(nearest, p.Dist(p.NearestOn(a, b)))
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(b.X-a.X)*(p.Y-a.Y)/(b.Y-a.Y) {
			sign = -sign
		}
	}
	return sign * nearest
}

func TestPolygonsFillTheCellsThatSamplingFindsInside(t *testing.T) {
	const side, samples = 8, 8
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		polygon := make([]grid.Vec, 3+random.IntN(4))
		for i := range polygon {
			polygon[i] = grid.Vec{X: 12*random.Float64() - 2, Y: 12*random.Float64() - 2}
		}
		terrain, _ := grid.New(side, side, 1)
		if err := (&canvas{terrain: terrain}).polygon(polygon, grid.Solid); err != nil {
			t.Fatal(err)
		}
		for i := range side * side {
			cell := grid.Cell{X: i % side, Y: i / side}
			anywhere, pastSlack := math.Inf(-1), math.Inf(-1)
			for j := range samples * samples {
				x, y := j%samples, j/samples
				depth := depthIn(polygon, grid.Vec{X: float64(cell.X) + (float64(x)+0.5)/samples, Y: float64(cell.Y) + (float64(y)+0.5)/samples})
				if anywhere = max(anywhere, depth); min(x, y) > 0 && max(x, y) < samples-1 {
					pastSlack = max(pastSlack, depth)
				}
			}
			if solid := terrain.At(cell) == grid.Solid; solid && anywhere < -1.0/samples || !solid && pastSlack > 0 {
				t.Fatalf("%v: cell %v is %v", polygon, cell, terrain.At(cell))
			}
		}
	}
}

func TestPaintingStopsAtItsLimit(t *testing.T) {
	terrain, _ := grid.New(8, 8, 1)
	c := canvas{terrain: terrain, work: maxPaintWork - 100}
	first, second := c.rectangle(grid.Vec{}, grid.Vec{X: 1e9, Y: 1e9}, grid.Solid), c.rectangle(grid.Vec{}, grid.Vec{X: 8, Y: 8}, grid.Low)
	if first != nil || !errors.Is(second, errTooMuchPaint) {
		t.Errorf("got %v, then %v", first, second)
	}
}
