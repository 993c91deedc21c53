package perception

import (
	"iter"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

const (
	// maxAreasAcross makes areas larger on a large map, to bound a bot's memory.
	maxAreasAcross = 64

	// A tick looks at one in surveyTicks of the areas in range, and at most maxSurvey.
	surveyTicks = 8
	maxSurvey   = 64

	// epochSpan is the seconds of which an epoch is a multiple. A float32 holds that many to 4 ms.
	epochSpan = 1 << 16
)

// areas cuts the map into squares and records when each was last seen.
type areas struct {
	side, across, down int // cells in an area's side; areas in a row and a column
	points             []samplePoint
	seenAt             []float32 // seconds after epoch
	epoch              float64   // shortly before the first tick: a game's clock may start anywhere
	cursor             int
}

// samplePoint represents an area: its open cell nearest to the middle, on the base map.
type samplePoint struct{ x, y int16 }

type pointsKey struct{ side int }

func newAreas(terrain *grid.Map, size float64) areas {
	longest := max(terrain.Width(), terrain.Height())
	side := max(int(min(math.Round(size/terrain.CellSize()), grid.MaxSide)), (longest+maxAreasAcross-1)/maxAreasAcross)
	a := areas{side: side, across: (terrain.Width() + side - 1) / side, down: (terrain.Height() + side - 1) / side}
	a.points = grid.Derived(terrain, pointsKey{side}, a.findPoints)
	a.seenAt = slices.Repeat([]float32{float32(math.Inf(-1))}, len(a.points))
	return a
}

func (a *areas) findPoints(base *grid.Map) []samplePoint {
	points := make([]samplePoint, a.across*a.down)
	for i := range points {
		left := i % a.across * a.side
		top := i / a.across * a.side
		nearest := math.MaxInt
		points[i] = samplePoint{int16(left), int16(top)}
		for y := range min(a.side, base.Height()-top) {
			for x := range min(a.side, base.Width()-left) {
				dx, dy := 2*x+1-a.side, 2*y+1-a.side
				if d := dx*dx + dy*dy; d < nearest && !base.At(grid.Cell{X: left + x, Y: top + y}).StopsBodies() {
					points[i] = samplePoint{int16(left + x), int16(top + y)}
					nearest = d
				}
			}
		}
	}
	return points
}

func (s samplePoint) cell() grid.Cell { return grid.Cell{X: int(s.x), Y: int(s.y)} }

// areaOf returns the column and row of the area that holds c, or of the nearest.
func (a *areas) areaOf(c grid.Cell) (column, row int) {
	return min(max(c.X/a.side, 0), a.across-1), min(max(c.Y/a.side, 0), a.down-1)
}

// Areas yields an open point in each area, of at most 4,096, and when the bot
// last saw or stood in that area: minus infinity if it never has. A passing
// glance may go unrecorded, and the point may be out of reach.
func (w *World) Areas() iter.Seq2[grid.Vec, float64] {
	return func(yield func(grid.Vec, float64) bool) {
		for i, s := range w.areas.points {
			if !w.Map().At(s.cell()).StopsBodies() && !yield(w.Map().Centre(s.cell()), w.areas.epoch+float64(w.areas.seenAt[i])) {
				return
			}
		}
	}
}

// surveyAreas looks at the next few of the areas in range.
func (w *World) surveyAreas() {
	if !w.started {
		w.areas.epoch = math.Floor(w.now/epochSpan) * epochSpan
	}
	if !w.self.Alive() {
		return
	}
	a := &w.areas
	terrain := w.Map()
	reach := grid.Vec{X: w.view.Range, Y: w.view.Range}
	column, row := a.areaOf(terrain.CellAt(w.self.Pos))
	a.seenAt[row*a.across+column] = float32(w.now - a.epoch)

	left, top := a.areaOf(terrain.CellAt(w.self.Pos.Sub(reach)))
	right, bottom := a.areaOf(terrain.CellAt(w.self.Pos.Add(reach)))
	width := max(right-left+1, 1)
	count := width * max(bottom-top+1, 1)
	column = a.cursor % width
	row = a.cursor / width
	for range min(count/surveyTicks+1, maxSurvey) {
		a.cursor, column = a.cursor+1, column+1
		if a.cursor >= count {
			a.cursor, column, row = 0, 0, 0
		} else if column == width {
			column, row = 0, row+1
		}
		i := (top+row)*a.across + left + column
		if w.sees(terrain.Centre(a.points[i].cell()), w.self.Z) {
			a.seenAt[i] = float32(w.now - a.epoch)
		}
	}
}
