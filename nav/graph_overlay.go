package nav

import "maps"

// overlayShare is the most entries of an overlay for each byte of a bitmap.
// Beyond that, bitmaps of one's own are smaller and quicker.
const overlayShare = 1.0 / 32

// nodeBits is the open nodes, for searches to scan either way.
type nodeBits struct {
	rows    bitmap
	columns bitmap // the same, transposed
}

func (b *nodeBits) set(n node, open bool) {
	b.rows.set(n.X, n.Y, open)
	b.columns.set(n.Y, n.X, open)
}

func (b *nodeBits) clone() *nodeBits { return &nodeBits{b.rows.clone(), b.columns.clone()} }

// overlay is how a graph's nodes differ from the shared lattice. While they are
// few, the graph has whole bitmaps only for as long as it searches.
type overlay struct {
	differing     int
	rows, columns map[int32]byte // the bits that differ, by the index of their byte
	own           *nodeBits      // in place of those, once there are many
}

func (o *overlay) clone() overlay {
	if o.own != nil {
		return overlay{differing: o.differing, own: o.own.clone()}
	}
	return overlay{differing: o.differing, rows: maps.Clone(o.rows), columns: maps.Clone(o.columns)}
}

func (g *Graph) open(n node) bool {
	switch o := &g.overlay; {
	case !g.terrain.Contains(n):
		return false
	case o.differing == 0:
		return g.shared.rows.has(n.X, n.Y)
	case o.own != nil:
		return o.own.rows.has(n.X, n.Y)
	default:
		index, shift := g.shared.rows.locate(n.X, n.Y)
		return (g.shared.rows.data[index]^o.rows[int32(index)])>>shift&1 != 0
	}
}

// flip opens a closed node or closes an open one.
func (g *Graph) flip(n node, open bool) {
	o, shared := &g.overlay, g.shared
	if o.differing == 0 {
		o.rows, o.columns = map[int32]byte{}, map[int32]byte{}
	}
	if open == shared.rows.has(n.X, n.Y) {
		o.differing--
	} else {
		o.differing++
	}
	switch {
	case o.differing == 0:
		*o = overlay{}
	case o.own != nil:
		o.own.set(n, open)
	default:
		flipBit(o.rows, &shared.rows, n.X, n.Y)
		flipBit(o.columns, &shared.columns, n.Y, n.X)
		if float64(len(o.rows)) > max(overlayShare*float64(len(shared.rows.data)), 8) {
			*o = overlay{differing: o.differing, own: g.borrowBits()}
		}
	}
}

func flipBit(flipped map[int32]byte, of *bitmap, place, line int) {
	index, shift := of.locate(place, line)
	if bits := flipped[int32(index)] ^ 1<<shift; bits != 0 {
		flipped[int32(index)] = bits
	} else {
		delete(flipped, int32(index))
	}
}

// applyTo flips the differing nodes in bits. Doing so again undoes it.
func (o *overlay) applyTo(bits *nodeBits) {
	for index, flipped := range o.rows {
		bits.rows.data[index] ^= flipped
	}
	for index, flipped := range o.columns {
		bits.columns.data[index] ^= flipped
	}
}

// borrowBits returns the graph's open nodes. The graph must not change until [Graph.returnBits].
func (g *Graph) borrowBits() *nodeBits {
	switch {
	case g.overlay.differing == 0:
		return &g.shared.nodeBits
	case g.overlay.own != nil:
		return g.overlay.own
	}
	bits, ok := g.shared.copies.Get().(*nodeBits)
	if !ok {
		bits = g.shared.clone()
	}
	g.overlay.applyTo(bits)
	return bits
}

func (g *Graph) returnBits(bits *nodeBits) {
	if bits != &g.shared.nodeBits && bits != g.overlay.own {
		g.overlay.applyTo(bits)
		g.shared.copies.Put(bits)
	}
}
