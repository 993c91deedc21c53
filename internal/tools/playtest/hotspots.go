package playtest

import (
	"maps"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// hotspotMetres is how far a hotspot reaches to each side of its middle.
const hotspotMetres = 2

// hotspot is incidents that lie close together.
type hotspot struct {
	incident
	pos grid.Vec // their mean
}

// byBin sums the incidents of some causes, or of all if none is named.
func (list incidents) byBin(causes ...string) map[int]incident {
	bins := map[int]incident{}
	for key, one := range list {
		if len(causes) == 0 || slices.Contains(causes, key.cause) {
			sum := bins[key.bin]
			sum.add(one)
			bins[key.bin] = sum
		}
	}
	return bins
}

func (list incidents) total() (count int) {
	for _, one := range list {
		count += one.count
	}
	return count
}

// hotspots takes the worst few out of bins, worst first, while they have at least that many incidents.
func (s *sheet) hotspots(bins map[int]incident, least int) (spots []hotspot) {
	for len(spots) < maxOfAKind {
		var worst hotspot
		var members []int
		for _, bin := range slices.Sorted(maps.Keys(bins)) {
			if spot, around := s.gather(bins, bin); spot.count > worst.count {
				worst, members = spot, around
			}
		}
		if worst.count < least {
			break
		}
		for _, bin := range members {
			delete(bins, bin)
		}
		spots = append(spots, worst)
	}
	return spots
}

func (s *sheet) gather(bins map[int]incident, middle int) (spot hotspot, members []int) {
	span := int(min(max(math.Round(hotspotMetres/s.binMetres()), 1), 4))
	column, row := middle%s.across, middle/s.across
	for y := max(row-span, 0); y <= min(row+span, s.down-1); y++ {
		for x := max(column-span, 0); x <= min(column+span, s.across-1); x++ {
			if one, found := bins[y*s.across+x]; found {
				spot.add(one)
				spot.pos = spot.pos.Add(grid.Vec{X: float64(x) + 0.5, Y: float64(y) + 0.5}.Scale(float64(one.count)))
				members = append(members, y*s.across+x)
			}
		}
	}
	spot.pos = spot.pos.Scale(s.binMetres() / float64(spot.count))
	return spot, members
}
