// Package picture draws maps as SVG for the docs, and lets a test keep them current.
package picture

import (
	"bytes"
	"fmt"
	"html"
	"os"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

const pixelsPerMetre = 22

var terrainColours = map[grid.Terrain]string{grid.Solid: "#39404d", grid.Low: "#a5cdf0", grid.Foliage: "#9bcf94"}

// Picture is a map with things drawn on it. Positions and lengths are metres.
type Picture struct {
	terrain *grid.Map
	svg     bytes.Buffer
}

// New returns a picture of the terrain.
func New(terrain *grid.Map) *Picture {
	p := &Picture{terrain: terrain}
	width, height := float64(terrain.Width())*terrain.CellSize(), float64(terrain.Height())*terrain.CellSize()
	fmt.Fprintf(&p.svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %g %g">`+"\n",
		width*pixelsPerMetre, height*pixelsPerMetre, width, height)
	fmt.Fprintf(&p.svg, `<rect width="%g" height="%g" fill="#faf8f3"/>`+"\n", width, height)
	for _, t := range []grid.Terrain{grid.Solid, grid.Low, grid.Foliage} {
		p.Shade(terrainColours[t], 1, 1, func(at grid.Vec) bool { return terrain.At(terrain.CellAt(at)) == t })
	}
	return p
}

// Shade tints where covers holds. Each cell is sampled on a grid of detail by detail points.
func (p *Picture) Shade(colour string, opacity float64, detail int, covers func(grid.Vec) bool) {
	side := p.terrain.CellSize() / float64(detail)
	columns := p.terrain.Width() * detail
	var path []byte
	for y := range p.terrain.Height() * detail {
		top := float64(y) * side
		run := 0.0
		for x := range columns + 1 {
			if left := float64(x) * side; x < columns && covers(grid.Vec{X: left + side/2, Y: top + side/2}) {
				run += side
			} else if run > 0 {
				path = fmt.Appendf(path, "M%g %gh-%gv%gh%gz", left, top, run, side, run)
				run = 0
			}
		}
	}
	if len(path) > 0 {
		fmt.Fprintf(&p.svg, `<path d="%s" fill="%s" opacity="%g"/>`+"\n", path, colour, opacity)
	}
}

// Dot draws a disc with a label, which may be empty, below it.
func (p *Picture) Dot(at grid.Vec, radius float64, colour, label string) {
	fmt.Fprintf(&p.svg, `<circle cx="%.2f" cy="%.2f" r="%g" fill="%s" stroke="#222" stroke-width="0.05"/>`+"\n", at.X, at.Y, radius, colour)
	if label != "" {
		// Browsers lay out text badly at a font size below 1.
		fmt.Fprintf(&p.svg, `<text transform="translate(%.2f %.2f) scale(0.05)" font-family="sans-serif" font-size="12" text-anchor="middle">%s</text>`+"\n",
			at.X, at.Y+radius+0.65, html.EscapeString(label))
	}
}

// Line draws a line through points.
func (p *Picture) Line(points []grid.Vec, colour string) {
	fmt.Fprintf(&p.svg, `<polyline fill="none" stroke="%s" stroke-width="0.16" stroke-linejoin="round" points="`, colour)
	for _, point := range points {
		fmt.Fprintf(&p.svg, "%.2f,%.2f ", point.X, point.Y)
	}
	p.svg.WriteString("\"/>\n")
}

// Check fails the test unless the file at path holds the picture. With update, it writes the file.
func (p *Picture) Check(t testing.TB, path string, update bool) {
	t.Helper()
	drawn := fmt.Appendf(nil, "%s</svg>\n", p.svg.Bytes())
	if update {
		if err := os.WriteFile(path, drawn, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	kept, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(bytes.ReplaceAll(kept, []byte("\r"), nil), drawn) {
		t.Errorf("%s is out of date; run this test with -update", path)
	}
}
