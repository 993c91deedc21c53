package picture

import (
	"fmt"

	"github.com/squadmate/squadmate/grid"
)

// Line draws a line through points.
func (p *Picture) Line(points []grid.Vec, colour string) {
	fmt.Fprintf(&p.svg, `<polyline fill="none" stroke="%s" stroke-width="0.16" stroke-linejoin="round" points="`, colour)
	for _, point := range points {
		fmt.Fprintf(&p.svg, "%.2f,%.2f ", point.X, point.Y)
	}
	p.svg.WriteString("\"/>\n")
}
