package playtest

import (
	"maps"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// hotspotRadius is how many metres a hotspot reaches to each side of its centre.
const hotspotRadius = 2

// hotspot is a cluster of incidents.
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

// hotspots returns the largest clusters that have at least that many incidents, largest
// first. It removes their bins from the map.
func (s *mapData) hotspots(bins map[int]incident, least int) (spots []hotspot) {
	for len(spots) < maxPerKind {
		var worst hotspot
		var members []int
		for _, bin := range slices.Sorted(maps.Keys(bins)) {
			if spot, around := s.clusterAround(bins, bin); spot.count > worst.count {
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

func (s *mapData) clusterAround(bins map[int]incident, middle int) (spot hotspot, members []int) {
	span := int(min(max(math.Round(hotspotRadius/s.binMetres()), 1), 4))
	column, row := middle%s.binColumns, middle/s.binColumns
	for y := max(row-span, 0); y <= min(row+span, s.binRows-1); y++ {
		for x := max(column-span, 0); x <= min(column+span, s.binColumns-1); x++ {
			if one, found := bins[y*s.binColumns+x]; found {
				spot.add(one)
				spot.pos = spot.pos.Add(grid.Vec{X: float64(x) + 0.5, Y: float64(y) + 0.5}.Scale(float64(one.count)))
				members = append(members, y*s.binColumns+x)
			}
		}
	}
	spot.pos = spot.pos.Scale(s.binMetres() / float64(spot.count))
	return spot, members
}
