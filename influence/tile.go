package influence

import (
	"encoding/binary"
	"math"
)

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
)

// tile is the values of a square of cells. A row is its even columns, then its odd ones.
type tile [tileSide][2]lanes

func (t *tile) at(x, y int) int { return int(uint16(t[y&tileMask][x&1] >> (x & 6 * 8))) }

// maxLightWeight is the most whose product with a share fits a lane.
const maxLightWeight = 1<<(16-fullShift) - 1

// weigh is [weighed] for four shares and a light weight.
func (l lanes) weigh(weight lanes) lanes {
	return (l*weight + (fullShare-1)*laneOnes) >> fullShift & (maxLightWeight * laneOnes)
}

// weighed returns a share of a weight. Rounding up keeps the faintest influence from vanishing.
func weighed(share uint8, weight uint16) int {
	return (int(share)*int(weight) + fullShare - 1) >> fullShift
}

// add adds the part of a stamp that lies in the tile, cell by cell. A sum stops at 65,535.
func (t *tile) add(p *placedStamp, part box) {
	for y := int(part.top); y < int(part.bottom); y++ {
		for x := int(part.left); x < int(part.right); x++ {
			room := math.MaxUint16 - t.at(x, y)
			t[y&tileMask][x&1] += lanes(min(weighed(p.shares[p.index(x, y)], p.weight), room)) << (x & 6 * 8)
		}
	}
}

// addLight is add, a row at a time, for a light weight and sums that cannot overflow.
func (t *tile) addLight(p *placedStamp, part box) {
	side := int(p.box.right - p.box.left)
	from := p.index(int(part.left), int(part.top))
	wanted := ^lanes(0) >> (8 * (tileSide - (part.right - part.left)) & 63)
	indent := 8 * (part.left & tileMask)
	shares := p.shares
	weight := lanes(p.weight)
	rows := t[part.top&tileMask:][:part.bottom-part.top]
	for y := range rows {
		bytes := eightBytes(shares, from) & wanted << (indent & 63)
		rows[y][0] += (bytes & laneLowBytes).weigh(weight)
		rows[y][1] += (bytes >> 8 & laneLowBytes).weigh(weight)
		from += side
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
