package nav_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/navtest"
	"github.com/squadmate/squadmate/nav"
)

var update = flag.Bool("update", false, "write the picture in the docs again")

const pictureFile = "../docs/images/movement.svg"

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

	var svg strings.Builder
	svg.WriteString(`<svg xmlns="http://www.w3.org/2000/svg" width="800" viewBox="0 0 40 16.6" font-family="sans-serif" font-size=".7">` + "\n")
	svg.WriteString(`<rect width="40" height="16.6" fill="#f6f4ee"/>` + "\n")
	drawCells(&svg, m, danger)
	for i, route := range []struct {
		label, colour   string
		radius, caution float64
	}{{"shortest", "#6b7280", 0.4, 0}, {"safest", "#15803d", 0.4, 8}, {"shortest for a radius of 0.9 m", "#7c3aed", 0.9, 0}} {
		g, avoided := nav.NewGraph(m, route.radius), nav.Danger(nil)
		if route.caution > 0 {
			avoided = danger
		}
		path := g.Find(nav.Query{From: p['S'], To: p['G'], Caution: route.caution, Danger: avoided})
		fmt.Fprintf(&svg, `<polyline fill="none" stroke="%s" stroke-width=".16" stroke-linejoin="round" points="`, route.colour)
		for _, point := range g.Smooth(nil, path.Points, avoided) {
			fmt.Fprintf(&svg, "%.2f,%.2f ", point.X, point.Y)
		}
		fmt.Fprintf(&svg, "\"/>\n"+`<text x="%d" y="16.05" fill="%s">━ %s</text>`+"\n", 1+5*i, route.colour, route.label)
	}
	for _, end := range []grid.Vec{p['S'], p['G']} {
		fmt.Fprintf(&svg, `<circle cx="%v" cy="%v" r=".4" fill="#111827"/>`+"\n", end.X, end.Y)
	}
	svg.WriteString("</svg>\n")

	if *update {
		if err := os.WriteFile(pictureFile, []byte(svg.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(pictureFile); err != nil || strings.ReplaceAll(string(saved), "\r\n", "\n") != svg.String() {
		t.Errorf("%s is out of date (%v); run go test ./nav -run Picture -update", pictureFile, err)
	}
}

func drawCells(svg *strings.Builder, m *grid.Map, danger nav.Danger) {
	svg.WriteString(`<g shape-rendering="crispEdges">` + "\n")
	for i := range m.Width() * m.Height() {
		c, fill := grid.Cell{X: i % m.Width(), Y: i / m.Width()}, ""
		switch {
		case m.At(c) == grid.Solid:
			fill = `"#374151"`
		case m.At(c) == grid.Low:
			fill = `"#93c5fd"`
		case danger.Danger(c) > 0:
			fill = fmt.Sprintf(`"#dc2626" opacity="%.2f"`, 0.08+0.7*danger.Danger(c))
		default:
			continue
		}
		fmt.Fprintf(svg, `<rect x="%d" y="%d" width="1" height="1" fill=%s/>`+"\n", c.X, c.Y, fill)
	}
	svg.WriteString("</g>\n")
}
