package playtest

import (
	"iter"
	"math"

	"github.com/squadmate/squadmate/grid"
)

// reachMetres is the walk from a bot's track within which ground counts as reached.
const reachMetres = 3

// reach says how near the bots came to a cell.
type reach byte

const (
	blocked reach = iota // no body can stand there
	reached
	missed // there is a way there, and no bot took it
	cutOff // there is no way there from anywhere that a bot has been
)

// reachOfCells returns the reach of each cell, and uses 5 bytes a cell meanwhile.
func (s *sheet) reachOfCells() []reach {
	cells := make([]reach, s.width*s.height)
	var queue []int32
	for cell := range cells {
		switch {
		case s.visited.has(cell):
			cells[cell], queue = reached, append(queue, int32(cell))
		case !s.terrainAt(cell).StopsBodies():
			cells[cell] = cutOff
		}
	}
	mark, stepsInReach := reached, int(math.Round(reachMetres/s.cell))
	for steps, done := 1, 0; done < len(queue); steps++ {
		if steps > stepsInReach {
			mark = missed
		}
		for ring := len(queue); done < ring; done++ {
			for _, next := range s.neighbours(queue[done]) {
				if cells[next] == cutOff {
					cells[next], queue = mark, append(queue, next)
				}
			}
		}
	}
	return cells
}

// neighbours returns the four cells beside one, with itself for any off the map.
func (s *sheet) neighbours(cell int32) [4]int32 {
	width, height := int32(s.width), int32(s.height)
	x, y := cell%width, cell/width
	return [4]int32{y*width + max(x-1, 0), y*width + min(x+1, width-1), max(y-1, 0)*width + x, min(y+1, height-1)*width + x}
}

// patches yields each connected set of member cells, in a slice that it reuses.
func (s *sheet) patches(member func(cell int32) bool) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		met := make([]bool, s.width*s.height)
		var patch []int32
		meet := func(cell int32) {
			if !met[cell] && member(cell) {
				met[cell], patch = true, append(patch, cell)
			}
		}
		for first := range int32(len(met)) {
			patch = patch[:0]
			meet(first)
			for done := 0; done != len(patch); done++ { // the patch grows meanwhile
				for _, next := range s.neighbours(patch[done]) {
					meet(next)
				}
			}
			if len(patch) > 0 && !yield(patch) {
				return
			}
		}
	}
}

// area is a patch of ground.
type area struct {
	squareMetres float64
	pos          grid.Vec // in it, and as near its middle as can be
}

func (s *sheet) areaOf(patch []int32) area {
	var middle grid.Vec
	for _, cell := range patch {
		middle = middle.Add(s.centre(int(cell)).Scale(1 / float64(len(patch))))
	}
	pos := s.centre(int(patch[0]))
	for _, cell := range patch {
		if centre := s.centre(int(cell)); centre.Dist(middle) < pos.Dist(middle) {
			pos = centre
		}
	}
	return area{float64(len(patch)) * s.cell * s.cell, pos}
}

// largestAreas returns at most that many patches of member cells, the largest first.
func (s *sheet) largestAreas(most int, member func(cell int32) bool) (areas []area) {
	for patch := range s.patches(member) {
		areas = append(areas, s.areaOf(patch))
		for i := len(areas) - 1; i > 0 && areas[i].squareMetres > areas[i-1].squareMetres; i-- {
			areas[i], areas[i-1] = areas[i-1], areas[i]
		}
		areas = areas[:min(len(areas), most)]
	}
	return areas
}
