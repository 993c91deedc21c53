package influence

import "encoding/binary"

const (
	tileShift = 3
	tileSide  = 1 << tileShift
	tileMask  = tileSide - 1
)

// lanes is four 16-bit values in a word, so that they are worked on at once.
type lanes uint64

// The same bits in each lane.
const (
	laneOnes     lanes = 0x0001_0001_0001_0001
	laneLowBytes       = 0xff * laneOnes
	laneTopBits        = 0x8000 * laneOnes
)

// tile is the values of a square of cells. A row is its even columns, then its odd ones.
type tile [tileSide][2]lanes

// zeroTile stands for every tile that no stamp touches. It never changes.
var zeroTile = new(tile)

func (t *tile) at(x, y int) int { return int(uint16(t[y&tileMask][x&1] >> (x & 6 * 8))) }

// weigh takes the lanes as shares, and returns those of a weight. Rounding up
// keeps the faintest influence from vanishing.
func (l lanes) weigh(weight uint16) lanes {
	const heavy = 1 << (16 - fullShift) // from here on, a product overflows its lane
	if weight < heavy {
		return (l*lanes(weight) + (full-1)*laneOnes) >> fullShift & ((heavy - 1) * laneOnes)
	}
	whole, rest := lanes(weight>>fullShift), lanes(weight&(full-1))
	return l*whole + (l*rest+(full-1)*laneOnes)>>fullShift&laneLowBytes
}

// plus adds lane to lane, and stops at 65,535.
func (l lanes) plus(other lanes) lanes {
	tops := (l | other) & laneTopBits
	if tops == 0 {
		return l + other
	}
	low := l&^laneTopBits + other&^laneTopBits
	carries := l&other&laneTopBits | tops&low
	return low | tops | carries>>15*0xffff
}

// add adds the part of a stamp that lies in the tile.
func (t *tile) add(p *placed, part box) {
	side := int(p.box.right - p.box.left)
	from := int(part.top-p.box.top)*side + int(part.left-p.box.left)
	wanted, indent := ^lanes(0)>>(8*uint(tileSide-(part.right-part.left))), 8*uint(part.left&tileMask)
	shares, weight, rows := p.shares, p.weight, t[part.top&tileMask:][:part.bottom-part.top]
	for y := range rows {
		bytes := eightBytes(shares, from+y*side) & wanted << (indent & 63)
		row := &rows[y]
		row[0] = row[0].plus((bytes & laneLowBytes).weigh(weight))
		row[1] = row[1].plus((bytes >> 8 & laneLowBytes).weigh(weight))
	}
}

// eightBytes returns b from an index on, first byte lowest. Missing bytes are 0.
func eightBytes(b []uint8, from int) (word lanes) {
	if from+8 <= len(b) {
		return lanes(binary.LittleEndian.Uint64(b[from : from+8]))
	}
	for i, value := range b[from:] {
		word |= lanes(value) << (8 * i)
	}
	return word
}
