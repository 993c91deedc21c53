package playtest

import (
	"iter"
	"math"

	"github.com/squadmate/squadmate/grid"
)

// reachMetres is the walking distance from a bot's track within which ground counts as reached.
const reachMetres = 3

// reach says how near the bots came to a cell.
type reach byte

const (
	blocked reach = iota // no body can stand there
	reached
	missed // there is a way there, and no bot took it
	cutOff // there is no way there from anywhere that a bot has been
)

// reachOfCells returns the reach of each cell, using 5 bytes a cell while it runs.
func (s *mapData) reachOfCells() []reach {
	cells := make([]reach, s.width*s.height)
	var queue []int32
	for cell := range cells {
		switch {
		case s.visited.has(cell):
			cells[cell] = reached
			queue = append(queue, int32(cell))
		case !s.terrainAt(cell).StopsBodies():
			cells[cell] = cutOff
		}
	}
	mark := reached
	stepsInReach := int(math.Round(reachMetres / s.cell))
	for steps, done := 1, 0; done < len(queue); steps++ {
		if steps > stepsInReach {
			mark = missed
		}
		for ring := len(queue); done < ring; done++ {
			for _, next := range s.neighbours(queue[done]) {
				if cells[next] == cutOff {
					cells[next] = mark
					queue = append(queue, next)
				}
			}
		}
	}
	return cells
}

// neighbours returns the four cells beside one, with itself for any off the map.
func (s *mapData) neighbours(cell int32) [4]int32 {
	width, height := int32(s.width), int32(s.height)
	x, y := cell%width, cell/width
	return [4]int32{y*width + max(x-1, 0), y*width + min(x+1, width-1), max(y-1, 0)*width + x, min(y+1, height-1)*width + x}
}

// regions yields each connected set of member cells, in a slice that it reuses.
func (s *mapData) regions(member func(cell int32) bool) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		visited := make([]bool, s.width*s.height)
		var region []int32
		visit := func(cell int32) {
			if !visited[cell] && member(cell) {
				visited[cell] = true
				region = append(region, cell)
			}
		}
		for first := range int32(len(visited)) {
			region = region[:0]
			visit(first)
			for done := 0; done != len(region); done++ { // the region grows during the loop
				for _, next := range s.neighbours(region[done]) {
					visit(next)
				}
			}
			if len(region) > 0 && !yield(region) {
				return
			}
		}
	}
}

// area is the size and place of a region.
type area struct {
	squareMetres float64
	pos          grid.Vec // in it, and as near its middle as can be
}

func (s *mapData) areaOf(region []int32) area {
	var middle grid.Vec
	for _, cell := range region {
		middle = middle.Add(s.centre(int(cell)).Scale(1 / float64(len(region))))
	}
	pos := s.centre(int(region[0]))
	for _, cell := range region {
		if centre := s.centre(int(cell)); centre.Dist(middle) < pos.Dist(middle) {
			pos = centre
		}
	}
	return area{float64(len(region)) * s.cell * s.cell, pos}
}

// largestAreas returns at most that many regions of member cells, the largest first.
func (s *mapData) largestAreas(most int, member func(cell int32) bool) (areas []area) {
	for region := range s.regions(member) {
		areas = append(areas, s.areaOf(region))
		for i := len(areas) - 1; i > 0 && areas[i].squareMetres > areas[i-1].squareMetres; i-- {
			areas[i], areas[i-1] = areas[i-1], areas[i]
		}
		areas = areas[:min(len(areas), most)]
	}
	return areas
}
