package nav_test

import (
	"runtime"
	"strconv"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/nav"
)

func BenchmarkSearch(b *testing.B) {
	for _, name := range []string{"dao/den520d", "dao/brc202d", "sc1/Aftershock", "rooms/16room_000"} {
		m, trips := scenario(b, name)
		g, danger := nav.NewGraph(m, 0.4), navtest.Threats(seeded(1), m, 12, 0.25)
		trips = navtest.Sample(trips, 50)
		for i, kind := range []string{"shortest", "safest"} {
			b.Run(kind+"/"+name, func(b *testing.B) {
				var s nav.Search
				nodes := 0
				for b.Loop() {
					for _, trip := range trips {
						s.Start(g, nav.Query{From: m.Centre(trip.From), To: m.Centre(trip.To), Caution: 8 * float64(i), Danger: danger})
						s.Run(1 << 30)
						nodes += s.Nodes()
					}
				}
				b.ReportMetric(float64(nodes)/float64(b.N*len(trips)), "nodes/path")
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(trips)), "µs/path")
			})
		}
	}
}

// BenchmarkTick measures a tick of eight bots that roam, with the simulated server.
func BenchmarkTick(b *testing.B) {
	m, random := navtest.Rooms(seeded(1), 65, 16), seeded(1)
	w, danger := newWorld(m, server{delay: 2}), navtest.Threats(random, m, 8, 0.2)
	for i := range 8 {
		w.add(at(1.5+float64(i), 1.5)).goTo(at(8, 8), 3)
	}
	b.ReportAllocs()
	for b.Loop() {
		w.advance()
		for _, each := range w.bots {
			if each.arrived() || each.failed() {
				*each.goal = nav.Goal{Pos: m.Centre(navtest.OpenCell(random, m)), Within: 1, Caution: 4, Danger: danger}
			}
		}
	}
}

// BenchmarkMemory measures the heap that a bot holds after it has roamed, and
// has taken one cell for a wall for a while. Its fork of the map counts too.
func BenchmarkMemory(b *testing.B) {
	for _, side := range []int{65, 513} {
		b.Run(strconv.Itoa(side), func(b *testing.B) {
			m, random, bots := navtest.Rooms(seeded(1), side, 16), seeded(1), make([]*bot, 100)
			nav.NewGraph(m, 0.4) // what all bots share
			for b.Loop() {
				clear(bots)
				before := liveBytes()
				for i := range bots {
					w, cell := newWorld(m, server{delay: 2}), navtest.OpenCell(random, m)
					bots[i] = w.add(at(8, 8))
					for _, fill := range []grid.Terrain{grid.Solid, grid.Empty} {
						bots[i].goTo(m.Centre(navtest.OpenCell(random, m)), 1).learn(cell, fill)
						w.run(10)
					}
				}
				b.ReportMetric((liveBytes()-before)/float64(len(bots)), "B/bot")
			}
			runtime.KeepAlive(bots)
		})
	}
}
