package inspect

import (
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
)

const (
	maxPathPoints = 512
	// shortestBudget is the most nodes expanded in looking for the shortest path.
	shortestBudget = 100_000
)

// trip is the path that a bot follows, beside the shortest one to the same end.
type trip struct {
	Path     polyline  `json:"path"`
	Shortest *polyline `json:"shortest"` // nil if the budget ran out

	// These are for findShortest.
	route   []grid.Vec
	terrain *grid.Map
	radius  float64
}

type polyline struct {
	Points []point `json:"points"` // the first maxPathPoints
	Length decimal `json:"length"` // of all of it, in metres
}

// tripOf returns nil if the bot follows no path.
func tripOf(bot *brain.Bot) *trip {
	if len(bot.Route()) == 0 {
		return nil
	}
	route := slices.Concat([]grid.Vec{bot.Pos()}, bot.Route())
	return &trip{Path: polylineOf(route), route: route, terrain: bot.World().Map().Fork(), radius: bot.Rules().Radius}
}

// findShortest searches on a graph of its own: a failed search leaves a record in
// its graph, which would change the bot's decisions. A second call does nothing.
func (t *trip) findShortest() {
	if t.terrain == nil {
		return
	}
	graph := nav.NewGraph(t.terrain, t.radius)
	var search nav.Search
	defer search.Stop()
	search.Start(graph, nav.Query{From: t.route[0], To: t.route[len(t.route)-1]})
	if search.Run(shortestBudget) == nav.Found {
		t.Shortest = new(polylineOf(smoothPath(graph, search.Path().Points)))
		if t.Path.Length <= t.Shortest.Length { // the bot's own smoothing did better
			t.Shortest = &t.Path
		}
	}
	t.route = nil
	t.terrain = nil
}

// smoothPath drops the turns that a straight walk can leave out.
func smoothPath(graph *nav.Graph, points []grid.Vec) []grid.Vec {
	tight := []grid.Vec{points[0]}
	for i := 1; i < len(points); i++ {
		if i == len(points)-1 || !graph.Clear(tight[len(tight)-1], points[i+1]) {
			tight = append(tight, points[i])
		}
	}
	return tight
}

func polylineOf(points []grid.Vec) polyline {
	p := polyline{Points: pointsOf(points[:min(len(points), maxPathPoints)])}
	for i := 1; i < len(points); i++ {
		p.Length += decimal(points[i].Dist(points[i-1]))
	}
	return p
}
