package nav

import "github.com/squadmate/squadmate/grid"

// Radius returns the radius of the body.
func (g *Graph) Radius() float64 { return g.radius }

// WrongNode looks at every cell of every node's block, and returns a node that g has wrong.
func (g *Graph) WrongNode() (node, bool) {
	bits, side := g.borrowBits(), g.shared.side
	defer g.returnBits(bits)
	for i := range g.terrain.Width() * g.terrain.Height() {
		n, open := node{X: i % g.terrain.Width(), Y: i / g.terrain.Width()}, true
		for row, inset := range g.shared.insets {
			for column := inset; open && column < side-inset; column++ {
				open = !g.terrain.At(grid.Cell{X: n.X - (side-1)/2 + column, Y: n.Y - (side-1)/2 + row}).StopsBodies()
			}
		}
		if g.open(n) != open || bits.rows.has(n.X, n.Y) != open || bits.columns.has(n.Y, n.X) != open {
			return n, true
		}
	}
	return node{}, false
}

// SharesBitsWith reports whether g has no bitmaps apart from other's.
func (g *Graph) SharesBitsWith(other *Graph) bool {
	return g.shared == other.shared && g.overlay.differing == 0 && g.links.enclosure == nil
}

// Spent returns the nodes expanded in the tick of the last Go.
func (n *Navigator) Spent() int { return n.spent }

// RetryAt returns when a failed goal is next tried.
func (n *Navigator) RetryAt() float64 { return n.failure.retryAt }

// HoldsScratch reports whether n has search memory out of the pool.
func (n *Navigator) HoldsScratch() bool { return n.plan.search.work != nil }
