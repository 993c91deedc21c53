package nav

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// maxRetreatNodes bounds the search for a place to give way.
const maxRetreatNodes = 1024

// retreat is the places to which a body can get without passing another. It
// holds pooled memory until released.
type retreat struct {
	graph      *Graph
	own, other Body
	gap        float64 // between their centres when they touch
	work       *scratch
	reached    []node // nearest first; empty if the body cannot move
	exit       node   // where the other is taken to be going: as straight on and as far as it can
}

func (g *Graph) retreatFrom(other, own Body) retreat {
	r := retreat{graph: g, own: own, other: other, gap: own.Radius + other.Radius - contactTolerance}
	away := own.Pos.Sub(other.Pos).Unit()
	keep := min(r.gap, own.Pos.Dist(other.Pos)-contactTolerance)
	passable := func(from grid.Vec, n node) bool { return other.Pos.Dist(other.Pos.NearestOn(from, g.place(n))) >= keep }
	first, ok := g.nearestNode(own.Pos, g.shared.side+1, func(n node) bool { return passable(own.Pos, n) && g.Clear(own.Pos, g.place(n)) })
	if !ok {
		return r
	}
	r.work = scratchPool.Get().(*scratch)
	r.spread(first, passable)
	best := math.Inf(-1)
	for _, n := range r.reached {
		offset := g.place(n).Sub(own.Pos)
		if score := offset.Dot(away) - math.Abs(offset.Cross(away))/2 + 0.6*r.distanceTo(n); score > best {
			r.exit, best = n, score
		}
	}
	return r
}

// spread goes breadth first from a node, by the steps that passable allows.
func (r *retreat) spread(first node, passable func(from grid.Vec, to node) bool) {
	g, work := r.graph, r.work
	bits := g.borrowBits()
	defer g.returnBits(bits)
	work.reset(g.terrain)
	work.at(first).weight = 1
	work.nodes = append(work.nodes[:0], first)
	reached := work.nodes
	for i := 0; i < len(reached) && len(reached) < min(maxRetreatNodes, 128*g.shared.side*g.shared.side); i++ {
		n := reached[i]
		around := bits.rows.around(n.X, n.Y)
		for _, d := range [...]direction{east, south, west, north, southEast, southWest, northWest, northEast} {
			if next := d.from(n, 1); d.legalIn(around) && work.at(next).weight == 0 && passable(g.place(n), next) {
				*work.at(next) = record{cost: work.at(n).cost + 1, weight: 1, link: newLink(pack(n), d)}
				reached = append(reached, next)
			}
		}
	}
	work.nodes, r.reached = reached, reached
}

func (r *retreat) release() {
	if r.work != nil {
		scratchPool.Put(r.work)
	}
}

// distanceTo returns the steps from the first node to n, as metres.
func (r *retreat) distanceTo(n node) float64 { return r.work.at(n).cost * r.graph.terrain.CellSize() }

func (r *retreat) parent(n node) node { return r.work.at(n).link.parent() }

// passingPlace returns the nearest node at which the body is out of the other's way.
func (r *retreat) passingPlace() (node, bool) {
	g := r.graph
	for _, n := range r.reached {
		p, first := g.place(n), r.reached[0]
		aside := p.Dist(p.NearestOn(r.other.Pos, g.place(first))) >= r.gap
		for on := r.exit; aside && on != first; on = r.parent(on) {
			aside = p.Dist(p.NearestOn(g.place(on), g.place(r.parent(on)))) >= r.gap
		}
		if aside {
			return n, true
		}
	}
	return node{}, false
}

// furthestWithin returns the last node on the way to the exit that is at most
// some metres from the first.
func (r *retreat) furthestWithin(metres float64) node {
	n := r.exit
	for len(r.reached) > 0 && r.distanceTo(n) > metres {
		n = r.parent(n)
	}
	return n
}

// appendPath appends the way from the body to n, if it can move at all.
func (r *retreat) appendPath(dst []grid.Vec, n node) []grid.Vec {
	start := len(dst)
	if len(r.reached) > 0 {
		for ; n != r.reached[0]; n = r.parent(n) {
			dst = append(dst, r.graph.place(n))
		}
		dst = append(dst, r.graph.place(n))
	}
	dst = append(dst, r.own.Pos)
	slices.Reverse(dst[start:])
	return dst
}

// distanceToPassingPlace returns how far own must go to let other pass; infinity if it cannot.
func (g *Graph) distanceToPassingPlace(own, other Body) float64 {
	r := g.retreatFrom(other, own)
	defer r.release()
	if n, ok := r.passingPlace(); ok {
		return r.distanceTo(n)
	}
	return math.Inf(1)
}
