package nav

import (
	"bytes"
	"unique"
)

// flood visits the nodes that are joined to a first one, a run of a row at a
// time. Since no corner is cut, straight neighbours are enough.
type flood struct {
	seeds []packed
}

// spread fills one run, passes it to visit, and returns false when none is left.
func (f *flood) spread(open, filled *bitmap, visit func(n node)) bool {
	if len(f.seeds) == 0 {
		return false
	}
	n := f.seeds[len(f.seeds)-1].node()
	f.seeds = f.seeds[:len(f.seeds)-1]
	fresh := func(x, y int) bool { return open.has(x, y) && !filled.has(x, y) }
	if !fresh(n.X, n.Y) {
		return true
	}
	for fresh(n.X-1, n.Y) {
		n.X--
	}
	for wasAbove, wasBelow := false, false; fresh(n.X, n.Y); n.X++ {
		filled.set(n.X, n.Y, true)
		visit(n)
		above, below := fresh(n.X, n.Y-1), fresh(n.X, n.Y+1)
		if above && !wasAbove {
			f.seeds = append(f.seeds, pack(north.from(n, 1)))
		}
		if below && !wasBelow {
			f.seeds = append(f.seeds, pack(south.from(n, 1)))
		}
		wasAbove, wasBelow = above, below
	}
	return true
}

// labelRegions numbers the joined parts of open from 1.
func labelRegions(open *bitmap, width, height int) []int32 {
	labels := make([]int32, width*height)
	filled := newBitmap(width, height)
	var f flood
	var label int32
	mark := func(n node) { labels[n.Y*width+n.X] = label }
	for y := range height {
		for x := range width {
			if !open.has(x, y) || filled.has(x, y) {
				continue
			}
			label++
			f.seeds = append(f.seeds, pack(node{X: x, Y: y}))
			for more := true; more; {
				more = f.spread(open, &filled, mark)
			}
		}
	}
	return labels
}

// regionLinks corrects the shared regions for one graph's changes. A node that
// opens joins regions at once. A split is found only by the first search that
// fails, which stores the nodes on its start's side as an enclosure.
type regionLinks struct {
	merged    map[int32]int32 // a region to one that it has become part of
	enclosure *enclosure      // nil if none is known
}

// enclosure is the part of a bitmap that has bits set. Bots that are shut in
// together share one copy of it.
type enclosure struct {
	start int // the index of its first byte
	data  unique.Handle[string]
}

func newEnclosure(filled *bitmap) *enclosure {
	data := bytes.TrimLeft(filled.data, "\x00")
	return &enclosure{start: len(filled.data) - len(data), data: unique.Make(string(bytes.TrimRight(data, "\x00")))}
}

func (e *enclosure) has(l *lattice, n node) bool {
	index, shift := l.rows.locate(n.X, n.Y)
	data, index := e.data.Value(), index-e.start
	return index >= 0 && index < len(data) && data[index]>>shift&1 != 0
}

// region returns the number of the region that holds the open node n.
func (g *Graph) region(n node) int32 {
	label := g.shared.regions[n.Y*g.terrain.Width()+n.X]
	if label == 0 {
		// Closed in the base map. It shares a new region with the nodes that lie well within the same body.
		size := max(g.shared.side/4, 1)
		label = -1 - int32(n.Y/size*g.terrain.Width()+n.X/size)
	}
	for {
		parent, ok := g.links.merged[label]
		if !ok {
			return label
		}
		if grandparent, ok := g.links.merged[parent]; ok {
			g.links.merged[label] = grandparent
		}
		label = parent
	}
}

// linkOpened joins a node that has just opened to its neighbours.
func (g *Graph) linkOpened(n node) {
	g.links.enclosure = nil
	for d := east; d < nowhere; d += 2 {
		neighbour := d.from(n, 1)
		if !g.open(neighbour) {
			continue
		}
		if own, other := g.region(n), g.region(neighbour); own != other {
			if g.links.merged == nil {
				g.links.merged = map[int32]int32{}
			}
			g.links.merged[own] = other
		}
	}
}

// mayConnect reports whether a path may join two open nodes. False is always right.
func (g *Graph) mayConnect(a, b node) bool {
	if inside := g.links.enclosure; inside != nil && inside.has(g.shared, a) != inside.has(g.shared, b) {
		return false
	}
	return g.region(a) == g.region(b)
}
