package navtest

import (
	"math"
	"math/rand/v2"

	"github.com/squadmate/squadmate/grid"
)

// Draw returns a map that is solid where solid says. It panics at a size that
// no map can have.
func Draw(width, height int, cellSize float64, solid func(x, y int) bool) *grid.Map {
	m, err := grid.New(width, height, cellSize)
	if err != nil {
		panic(err)
	}
	for y := range height {
		for x := range width {
			if solid(x, y) {
				m.Set(grid.Cell{X: x, Y: y}, grid.Solid)
			}
		}
	}
	return m
}

// Noise returns a map of which a share of the cells, chosen at random, is solid.
func Noise(random *rand.Rand, width, height int, cellSize, share float64) *grid.Map {
	return Draw(width, height, cellSize, func(int, int) bool { return random.Float64() < share })
}

// Cave returns a square cave, grown from noise by majority votes.
func Cave(random *rand.Rand, side int) *grid.Map {
	m := Noise(random, side, side, 1, 0.45)
	for range 4 {
		before := m
		m = Draw(side, side, 1, func(x, y int) bool {
			votes := 0
			for i := range 9 {
				if before.At(grid.Cell{X: x + i%3 - 1, Y: y + i/3 - 1}) == grid.Solid {
					votes++
				}
			}
			return votes >= 5
		})
	}
	return m
}

// Rooms returns a square map of square rooms, with a one-cell door in most walls.
func Rooms(random *rand.Rand, side, room int) *grid.Map {
	m := Draw(side, side, 1, func(x, y int) bool { return x%room == 0 || y%room == 0 })
	for y := 0; y < side; y += room {
		for x := 0; x < side; x += room {
			for _, door := range []grid.Cell{{X: x, Y: y + 1 + random.IntN(room-1)}, {X: x + 1 + random.IntN(room-1), Y: y}} {
				if random.Float64() < 0.8 {
					m.Set(door, grid.Empty)
				}
			}
		}
	}
	return m
}

// OpenCell returns a random cell that does not stop bodies. The map must have one.
func OpenCell(random *rand.Rand, m *grid.Map) grid.Cell {
	for {
		if c := (grid.Cell{X: random.IntN(m.Width()), Y: random.IntN(m.Height())}); !m.At(c).StopsBodies() {
			return c
		}
	}
}

// Field is a danger for every cell of a map.
type Field struct {
	width  int
	values []float64
}

// NewField returns a field with no danger.
func NewField(m *grid.Map) *Field {
	return &Field{width: m.Width(), values: make([]float64, m.Width()*m.Height())}
}

// Danger returns the danger of c, which is on the map.
func (f *Field) Danger(c grid.Cell) float64 { return f.values[c.Y*f.width+c.X] }

// Stamp adds a cone of danger that falls from 1 at centre to 0 at radius cells.
func (f *Field) Stamp(centre grid.Cell, radius int) {
	for y := max(centre.Y-radius, 0); y <= min(centre.Y+radius, len(f.values)/f.width-1); y++ {
		for x := max(centre.X-radius, 0); x <= min(centre.X+radius, f.width-1); x++ {
			f.values[y*f.width+x] += max(0, 1-math.Hypot(float64(x-centre.X), float64(y-centre.Y))/float64(radius))
		}
	}
}

// Threats returns cones of some radius on random open cells, as many as it
// takes to cover a share of those cells.
func Threats(random *rand.Rand, m *grid.Map, radius int, share float64) *Field {
	for f := NewField(m); ; f.Stamp(OpenCell(random, m), radius) {
		open, covered := 0.0, 0.0
		for i, danger := range f.values {
			if !m.At(grid.Cell{X: i % f.width, Y: i / f.width}).StopsBodies() {
				open++
				if danger > 0 {
					covered++
				}
			}
		}
		if covered >= share*open {
			return f
		}
	}
}
