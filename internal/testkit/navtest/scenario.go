// Package navtest has the maps, trips and danger that the tests and the
// benchmarks of path search share.
package navtest

import (
	"fmt"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

const maxScenarioBytes = 16 << 20

// Trip is a row of a Moving AI scenario.
type Trip struct {
	From, To grid.Cell
	Length   float64 // of the shortest path, as published
}

// LoadScenario reads a Moving AI map, and the trips in the file beside it whose
// name ends in a further ".scen".
func LoadScenario(mapPath string) (*grid.Map, []Trip, error) {
	m, err := mapfile.Load(mapPath)
	if err != nil {
		return nil, nil, err
	}
	path := mapPath + ".scen"
	text, err := textfile.Read(path, maxScenarioBytes)
	if err != nil {
		return nil, nil, err
	}
	var trips []Trip
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "version") {
			continue
		}
		var trip Trip
		var unused string // the bucket, and the map's name and size
		if _, err := fmt.Sscan(line, &unused, &unused, &unused, &unused,
			&trip.From.X, &trip.From.Y, &trip.To.X, &trip.To.Y, &trip.Length); err != nil {
			return nil, nil, fmt.Errorf("%s:%d: not a scenario row of nine fields: %w", path, i+1, err)
		}
		trips = append(trips, trip)
	}
	return m.Terrain, trips, nil
}

// Sample returns at most count trips, evenly spread over the list.
func Sample(trips []Trip, count int) []Trip {
	if len(trips) <= count {
		return trips
	}
	sample := make([]Trip, count)
	for i := range sample {
		sample[i] = trips[(2*i+1)*len(trips)/(2*count)]
	}
	return sample
}
