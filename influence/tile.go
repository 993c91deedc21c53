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

// weigh returns each share of a weight. Rounding up keeps the faintest influence
// from vanishing. The weight is taken in two parts, so that no lane overflows.
func (shares lanes) weigh(weight uint16) lanes {
	whole, rest := lanes(weight>>fullShift), lanes(weight&(full-1))
	return shares*whole + (shares*rest+(full-1)*laneOnes)>>fullShift&laneLowBytes
}

// plus adds lane to lane, and stops at 65,535.
func (a lanes) plus(b lanes) lanes {
	if (a|b)&laneTopBits == 0 {
		return a + b
	}
	low := a&^laneTopBits + b&^laneTopBits
	carries := (a&b | (a|b)&low) & laneTopBits
	return low | (a|b)&laneTopBits | carries>>15*0xffff
}

// add adds the part of a stamp that lies in the tile.
func (t *tile) add(p *placed, part box) {
	side := int(p.box.right - p.box.left)
	from := int(part.top-p.box.top)*side + int(part.left-p.box.left)
	wanted, indent := ^lanes(0)>>(8*uint(tileSide-(part.right-part.left))), 8*uint(part.left&tileMask)
	shares, weight := p.shares, p.weight
	for y := int(part.top); y < int(part.bottom); y, from = y+1, from+side {
		bytes := eightBytes(shares[from:]) & wanted << indent
		row := &t[y&tileMask]
		row[0] = row[0].plus((bytes & laneLowBytes).weigh(weight))
		row[1] = row[1].plus((bytes >> 8 & laneLowBytes).weigh(weight))
	}
}

// eightBytes returns the start of b, first byte lowest. Missing bytes are 0.
func eightBytes(b []uint8) (word lanes) {
	if len(b) >= 8 {
		return lanes(binary.LittleEndian.Uint64(b))
	}
	for i, value := range b {
		word |= lanes(value) << (8 * i)
	}
	return word
}
