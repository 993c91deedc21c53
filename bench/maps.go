package main

import (
	"math/rand/v2"
	"path/filepath"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/nav"
)

// bodyRadius fits one cell, as the bodies of the peers do.
const bodyRadius = 0.4

// course is a map, and trips on it whose ends are joined.
type course struct {
	name    string
	terrain *grid.Map
	trips   []navtest.Trip
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// loadCourses returns four Moving AI maps or, without the folder of public
// data, two generated ones. Each has count trips.
func loadCourses(s settings, count int) ([]course, error) {
	if s.shared == "" {
		return []course{
			randomCourse("generated cave", navtest.Cave(seeded(1), 256), count),
			randomCourse("generated rooms", navtest.Rooms(seeded(1), 257, 16), count),
		}, nil
	}
	var courses []course
	for _, name := range []string{"dao/den520d", "dao/brc202d", "sc1/Aftershock", "rooms/16room_000"} {
		terrain, trips, err := navtest.LoadScenario(filepath.Join(s.shared, "data", "movingai", name+".map"))
		if err != nil {
			return nil, err
		}
		courses = append(courses, course{filepath.Base(name), terrain, navtest.Sample(trips, count)})
	}
	return courses, nil
}

func randomCourse(name string, m *grid.Map, count int) course {
	c, random, g := course{name: name, terrain: m}, seeded(2), nav.NewGraph(m, bodyRadius)
	for len(c.trips) < count {
		from, to := navtest.OpenCell(random, m), navtest.OpenCell(random, m)
		if g.Reachable(m.Centre(from), m.Centre(to), 0) {
			c.trips = append(c.trips, navtest.Trip{From: from, To: to})
		}
	}
	return c
}
