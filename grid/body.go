package grid

// contactTolerance lets a body rest exactly against a wall, or pass a gap of
// exactly its width, whatever the rounding. In metres.
const contactTolerance = 1e-7

// Fits reports whether a disc at centre overlaps no cell that stops bodies.
func (m *Map) Fits(centre Vec, radius float64) bool {
	if m.At(m.CellAt(centre)).StopsBodies() {
		return false
	}
	radius -= contactTolerance
	reach := Vec{radius, radius}
	lo, hi := m.CellAt(centre.Sub(reach)), m.CellAt(centre.Add(reach))
	for y := lo.Y; y <= hi.Y; y++ {
		for x := lo.X; x <= hi.X; x++ {
			if c := (Cell{x, y}); m.At(c).StopsBodies() {
				if gap := centre.Sub(m.NearestIn(c, centre)); gap.Dot(gap) < radius*radius {
					return false
				}
			}
		}
	}
	return true
}

// NearestIn returns the point of the cell c that is nearest to p.
func (m *Map) NearestIn(c Cell, p Vec) Vec {
	left, top := float64(c.X)*m.cellSize, float64(c.Y)*m.cellSize
	return Vec{min(max(p.X, left), left+m.cellSize), min(max(p.Y, top), top+m.cellSize)}
}
