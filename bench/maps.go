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

// scenario is a map, and trips on it whose ends are connected.
type scenario struct {
	name    string
	terrain *grid.Map
	trips   []navtest.Trip
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// loadScenarios returns four Moving AI maps or, without the folder of public
// data, two generated ones. Each has count trips.
func loadScenarios(s settings, count int) ([]scenario, error) {
	if s.shared == "" {
		return []scenario{
			randomScenario("generated cave", navtest.Cave(seeded(1), 256), count),
			randomScenario("generated rooms", navtest.Rooms(seeded(1), 257, 16), count),
		}, nil
	}
	var scenarios []scenario
	for _, name := range []string{"dao/den520d", "dao/brc202d", "sc1/Aftershock", "rooms/16room_000"} {
		terrain, trips, err := navtest.LoadScenario(filepath.Join(s.shared, "data", "movingai", name+".map"))
		if err != nil {
			return nil, err
		}
		scenarios = append(scenarios, scenario{filepath.Base(name), terrain, navtest.Sample(trips, count)})
	}
	return scenarios, nil
}

func randomScenario(name string, m *grid.Map, count int) scenario {
	c := scenario{name: name, terrain: m}
	random := seeded(2)
	g := nav.NewGraph(m, bodyRadius)
	for len(c.trips) < count {
		from, to := navtest.OpenCell(random, m), navtest.OpenCell(random, m)
		if g.Reachable(m.Centre(from), m.Centre(to), 0) {
			c.trips = append(c.trips, navtest.Trip{From: from, To: to})
		}
	}
	return c
}
