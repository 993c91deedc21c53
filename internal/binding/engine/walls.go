package engine

import (
	"cmp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
)

// maxWallCells bounds the work of drawing walls, which may overlap.
const maxWallCells = 4 * grid.MaxSide * grid.MaxSide

// countWallGroups returns how many groups of walls have ever had an item.
func (s *Session) countWallGroups() (count int) {
	for i := range s.wallsCame {
		s.wallsCame[i] = s.wallsCame[i] || formula.Len(s.eval.valueIfPresent(s.binding.World.Walls[i].Source.From)) > 0
		if s.wallsCame[i] {
			count++
		}
	}
	return count
}

func (s *Session) drawWalls(terrain *grid.Map, w *file.Walls) {
	fill := cmp.Or(map[string]grid.Terrain{"low": grid.Low, "foliage": grid.Foliage}[w.Terrain], grid.Solid)
	cells := 0
	for range s.eval.items(w.Source.From, w.Source.Where) {
		at, placed := s.eval.point(w.Source.X, w.Source.Y)
		size, sized := s.eval.point(cmp.Or(w.Radius, w.Width), cmp.Or(w.Radius, w.Height))
		switch {
		case !placed || !sized:
		case w.Radius != nil:
			cells += fillCircle(terrain, s.coordinates.pointIn(at), size.X/s.coordinates.metre, fill)
		default:
			cells += fillRectangle(terrain, s.coordinates.pointIn(at), s.coordinates.pointIn(at.Add(size)), fill)
		}
		if cells > maxWallCells {
			s.eval.fail(w.Source.From, w.Source.From.Errorf("the walls cover more than the limit of %d cells", maxWallCells))
			return
		}
	}
}

// inset keeps an edge that lies on a cell's border out of the next cell.
func inset(terrain *grid.Map) float64 { return terrain.CellSize() / 1000 }

// eachCell visits the cells that the rectangle between two corners reaches into,
// and returns a count of the work.
func eachCell(terrain *grid.Map, a, b grid.Vec, visit func(grid.Cell)) (work int) {
	margin := inset(terrain)
	first := terrain.CellAt(grid.Vec{X: min(a.X, b.X) + margin, Y: min(a.Y, b.Y) + margin})
	last := terrain.CellAt(grid.Vec{X: max(a.X, b.X) - margin, Y: max(a.Y, b.Y) - margin})
	for y := max(first.Y, 0); y <= min(last.Y, terrain.Height()-1); y++ {
		work++
		for x := max(first.X, 0); x <= min(last.X, terrain.Width()-1); x++ {
			visit(grid.Cell{X: x, Y: y})
			work++
		}
	}
	return work
}

func fillRectangle(terrain *grid.Map, a, b grid.Vec, fill grid.Terrain) (work int) {
	return eachCell(terrain, a, b, func(cell grid.Cell) { terrain.Set(cell, fill) })
}

// fillCircle fills every cell that the circle reaches into.
func fillCircle(terrain *grid.Map, centre grid.Vec, radius float64, fill grid.Terrain) (work int) {
	corner := grid.Vec{X: radius, Y: radius}
	return eachCell(terrain, centre.Sub(corner), centre.Add(corner), func(cell grid.Cell) {
		if terrain.NearestIn(cell, centre).Dist(centre) < radius-inset(terrain) {
			terrain.Set(cell, fill)
		}
	})
}
