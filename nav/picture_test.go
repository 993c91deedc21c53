package nav_test

import (
	"flag"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/picture"
	"github.com/squadmate/squadmate/nav"
)

var update = flag.Bool("update", false, "write the picture in the docs again")

func TestThePictureInTheDocsIsCurrent(t *testing.T) {
	m, p := drawn(t, `
		########################################
		#..........#...........................#
		#..........#...........T...............#
		#..S.......#....................#......#
		#...............................#...G..#
		#..........#....................#......#
		#..........#....................#......#
		#..........#.........~~~~.......###..###
		#####...####........~~~~~~.............#
		#....................~~~~~.............#
		#...........##.........................#
		#...........##...............##........#
		#............................##........#
		#......................................#
		########################################`)
	danger := navtest.NewField(m)
	danger.Stamp(m.CellAt(p['T']), 7)

	drawing := picture.New(m)
	for level := 0.0; level < 1; level += 0.2 {
		drawing.Shade("#dc2626", 0.16, 1, func(at grid.Vec) bool {
			return m.At(m.CellAt(at)) == grid.Empty && danger.Danger(m.CellAt(at)) > level
		})
	}
	for _, route := range []struct {
		colour string
		radius float64
		danger nav.Danger
	}{{"#6b7280", 0.4, nil}, {"#15803d", 0.4, danger}, {"#7c3aed", 0.9, nil}} {
		g := nav.NewGraph(m, route.radius)
		path := g.Find(nav.Query{From: p['S'], To: p['G'], Caution: 8, Danger: route.danger})
		drawing.Line(g.Smooth(nil, path.Points, route.danger), route.colour)
	}
	drawing.Dot(p['S'], 0.4, "#fff", "start")
	drawing.Dot(p['G'], 0.4, "#fff", "goal")
	drawing.Dot(p['T'], 0.4, "#dc2626", "")
	drawing.Check(t, "../docs/images/movement.svg", *update)
}
