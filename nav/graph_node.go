package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// node is a place where a search may put the body. Each cell has one.
type node = grid.Cell

// direction numbers the eight steps clockwise from east. Odd ones are diagonal.
type direction uint8

const (
	east direction = iota
	southEast
	south
	southWest
	west
	northWest
	north
	northEast
	nowhere // how a search came to its first node
)

var steps = [8]node{
	east: {X: 1}, southEast: {X: 1, Y: 1}, south: {Y: 1}, southWest: {X: -1, Y: 1},
	west: {X: -1}, northWest: {X: -1, Y: -1}, north: {Y: -1}, northEast: {X: 1, Y: -1},
}

var halfStepLengths = [2]float64{0.5, math.Sqrt2 / 2}

func (d direction) diagonal() bool { return d&1 != 0 }

// turned returns d turned clockwise by a number of eighths.
func (d direction) turned(eighths int) direction { return direction(int(d)+eighths) & 7 }

func (d direction) from(n node, distance int) node {
	step := steps[d&7]
	return node{X: n.X + step.X*distance, Y: n.Y + step.Y*distance}
}

// openIn reports whether the neighbour in direction d is set in a neighbourhood
// from [bitmap.around].
func (d direction) openIn(around uint) bool {
	return around>>(4+steps[d].X+3*steps[d].Y)&1 != 0
}

// legalIn reports whether the step is open and cuts no corner.
func (d direction) legalIn(around uint) bool {
	return d.openIn(around) && (!d.diagonal() || d.turned(-1).openIn(around) && d.turned(1).openIn(around))
}

// moveTable gives, for the direction of arrival and the neighbourhood, a bit
// for each direction that is worth trying next.
type moveTable [nowhere + 1][512]uint8

func newMoveTable(worthTrying func(arrival, next direction, around uint) bool) *moveTable {
	var table moveTable
	for arrival := range nowhere + 1 {
		for around := range uint(512) {
			for next := range nowhere {
				if next.legalIn(around) && (arrival == nowhere || worthTrying(arrival, next, around)) {
					table[arrival][around] |= 1 << next
				}
			}
		}
	}
	return &table
}

// octile returns the length, in cells, of the shortest walk on an empty map.
func octile(a, b node) float64 {
	across, down := abs(a.X-b.X), abs(a.Y-b.Y)
	return float64(max(across, down)) + (math.Sqrt2-1)*float64(min(across, down))
}

func abs(x int) int { return max(x, -x) }

// packed is a node in 24 bits.
type packed uint32

func pack(n node) packed { return packed(n.Y<<12 | n.X) }

func (p packed) node() node { return node{X: int(p & 0xfff), Y: int(p >> 12 & 0xfff)} }
