package influence

import "github.com/squadmate/squadmate/grid"

const (
	// fewCells is the most changed cells that are compared with every source one by one.
	fewCells = 32

	blockSide = grid.MaxSide / 64 // so that a row of blocks is a word
)

// blockSet holds the square blocks of a map in which there is some cell.
type blockSet [grid.MaxSide / blockSide]uint64

func (s *blockSet) add(c grid.Cell) { s[c.Y/blockSide] |= 1 << (c.X / blockSide) }

func (s *blockSet) overlaps(b box) bool {
	b = b.overlap(box{0, 0, grid.MaxSide, grid.MaxSide})
	if b.empty() {
		return false
	}
	columns := uint64(2)<<((b.right-1)/blockSide) - uint64(1)<<(b.left/blockSide)
	for _, row := range s[b.top/blockSide : (b.bottom-1)/blockSide+1] {
		if row&columns != 0 {
			return true
		}
	}
	return false
}
