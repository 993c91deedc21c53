package main

import (
	"fmt"
	"math"
	"time"

	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/nav"
)

const (
	tripsPerMap, gonumTrips = 100, 5
	// Threats cover a quarter of the open cells, and add up to eight times a step's length.
	threatRadius, threatShare, caution = 12, 0.25, 8
)

// finder returns the cost of the best path for a trip, in cells.
type finder func(trip navtest.Trip) float64

func ourFinder(c scenario, danger nav.Danger) finder {
	g := nav.NewGraph(c.terrain, bodyRadius)
	m := c.terrain
	var search nav.Search
	return func(trip navtest.Trip) float64 {
		search.Start(g, nav.Query{From: m.Centre(trip.From), To: m.Centre(trip.To), Caution: caution, Danger: danger})
		search.Run(math.MaxInt)
		return search.Path().Cost
	}
}

// sameCost allows for the peers' rounding of costs to whole numbers.
func sameCost(ours, theirs float64) bool { return math.Abs(ours-theirs) <= 1e-4*ours }

// timePaths checks that the answers agree, and returns a row for a mean trip
// and how many times quicker we are.
func timePaths(s settings, work string, trips []navtest.Trip, ours finder, p pathPeer) (row, float64, error) {
	for _, trip := range trips {
		if a, b := ours(trip), p.find(trip); !p.agrees(a, b) {
			return row{}, 0, fmt.Errorf("%s: from %v to %v our path costs %v, and that of %s %v", work, trip.From, trip.To, a, p.name, b)
		}
	}
	job := func(find finder) func() {
		return func() {
			for _, trip := range trips {
				find(trip)
			}
		}
	}
	spent := timeJobs(s, job(ours), job(p.find))
	count := time.Duration(len(trips))
	return comparisonRow(work, spent[0]/count, p.name, spent[1]/count), ratio(spent[1], spent[0]), nil
}

// comparePaths times our search and the peers' on every scenario. The target is for the
// geometric mean against the first peer.
func comparePaths(s settings, kind string, target float64, prepare func(scenario) (finder, []pathPeer)) (section, error) {
	count := tripsPerMap
	if s.brief {
		count = 2
	}
	scenarios, err := loadScenarios(s, count)
	if err != nil {
		return section{}, err
	}
	var out section
	var speedups []float64
	for _, c := range scenarios {
		ours, peers := prepare(c)
		for i, p := range peers {
			r, speedup, err := timePaths(s, kind+" path on "+c.name, navtest.Sample(c.trips, p.trips), ours, p)
			if err != nil {
				return section{}, err
			}
			out.rows = append(out.rows, r)
			if i == 0 {
				speedups = append(speedups, speedup)
			}
		}
	}
	mean := geometricMean(speedups)
	summary := row{work: kind + " paths, geometric mean", peer: out.rows[0].peer, result: times(mean)}
	out.rows = append(out.rows, summary.withTarget(times(target), mean >= target))
	return out, nil
}

func shortestPaths(s settings) (section, error) {
	out, err := comparePaths(s, "Shortest", 40, func(c scenario) (finder, []pathPeer) {
		board := newBoard(c.terrain, nil)
		return ourFinder(c, nil), []pathPeer{board.gruidAStar(), board.gruidJumps(), board.gonumAStar()}
	})
	out.notes = []string{
		fmt.Sprintf("Paths: the mean of %d trips a map (%d for gonum), in eight directions without cutting corners. "+
			"Every cost is checked against the peer's. What is prepared once for a map is not timed, on either side.", tripsPerMap, gonumTrips),
		"gruid's jump point search solves an easier problem: it cuts corners, and a diagonal costs as much as a straight step. " +
			"It is checked to find a path of no more steps than ours is long.",
	}
	return out, err
}

func safestPaths(s settings) (section, error) {
	out, err := comparePaths(s, "Safest", 3.5, func(c scenario) (finder, []pathPeer) {
		danger := navtest.Threats(seeded(3), c.terrain, threatRadius, threatShare)
		return ourFinder(c, danger), []pathPeer{newBoard(c.terrain, danger).gruidAStar()}
	})
	out.notes = []string{fmt.Sprintf("Safest paths: threats of radius %d cover %.0f%% of the open cells, and each adds up to %d times a step's length. "+
		"gruid reads finished weights from an array; we ask through the Danger interface.", threatRadius, 100*threatShare, caution)}
	return out, err
}
