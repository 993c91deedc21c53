package nav

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// detour is a short walk away from the route, and a wait at its end.
type detour struct {
	active bool
	reason Reason
	route  route
	until  float64 // when it ends, come what may
	wait   float64 // the seconds to stay at the end while no body in the way moves
	waitAt float64 // when that wait began; 0 while walking
}

// shouldGiveWay decides which of two bodies that block each other makes room:
// the one that has less far to go for it. Each works out the same answer from
// the two positions, so they need neither words nor different seeds.
func (n *Navigator) shouldGiveWay(other Body) bool {
	own := Body{Pos: n.tracker.last.Pos, Radius: n.graph.radius}
	_, mine := n.graph.refuge(nil, own, other)
	_, theirs := n.graph.refuge(nil, other, own)
	if mine != theirs {
		return mine < theirs
	}
	const slant = 0.618 // no corridor runs across this direction
	return own.Pos.X+slant*own.Pos.Y < other.Pos.X+slant*other.Pos.Y
}

// giveWay walks to where other can pass. If there is no such place it backs
// off, which may let other reach one.
func (n *Navigator) giveWay(other Body) {
	t := n.tracker
	points, steps := n.graph.refuge(n.detour.route.points[:0], Body{Pos: t.pos, Radius: n.graph.radius}, other)
	wait := (0.5+n.chance())*patience + 2*t.Delay()
	if steps == noRefuge {
		n.backOff(other.Pos.Sub(t.pos), ReasonGivingWay, wait/2)
		return
	}
	n.startDetour(points, ReasonGivingWay, wait)
}

// backOff walks a little against heading, to either side by chance.
func (n *Navigator) backOff(heading grid.Vec, reason Reason, wait float64) {
	t, back := n.tracker, heading.Unit().Scale(-1)
	length, end := (3+2*n.chance())*n.graph.radius+n.stepLength(), t.pos
	slanted := back.Add(back.Right().Scale(2*n.chance() - 1)).Unit()
	for _, way := range [...]grid.Vec{slanted, nearestOfEight(back), back} {
		if p := n.graph.advance(t.pos, t.pos.Add(way.Scale(length))); p.Dist(t.pos) > 1.01*end.Dist(t.pos) {
			end = p
		}
	}
	n.startDetour(append(n.detour.route.points[:0], t.pos, end), reason, wait)
}

func (n *Navigator) startDetour(points []grid.Vec, reason Reason, wait float64) {
	d, t := &n.detour, n.tracker
	d.route.restart(points)
	d.active, d.reason, d.wait, d.waitAt = true, reason, wait, 0
	d.until = t.now() + 1.5*d.route.remaining(t.pos)/max(t.motion.Speed*n.goal.Pace, minRadius) + 4*wait + stallAtBody
}

// followDetour returns the detour's next step, or false when it is over.
func (n *Navigator) followDetour() (Step, bool) {
	d, t, now := &n.detour, n.tracker, n.tracker.now()
	inWay, moving := n.traffic()
	aim, onRoute := n.aimAlong(&d.route)
	step, _, _ := t.avoid(t.stepTowards(aim, n.stepLength()), aim.Dist(t.pos), &n.side)
	if d.route.remaining(t.pos) <= t.precision() {
		step = grid.Vec{}
	}
	if step != (grid.Vec{}) {
		d.waitAt = 0
	} else if d.waitAt == 0 || moving {
		d.waitAt = now
	}
	passed := d.reason == ReasonGivingWay && !inWay
	if onRoute && !passed && now < d.until && (d.waitAt == 0 || now < d.waitAt+d.wait) {
		return Step{Move: n.share(step), Reason: d.reason}, true
	}
	d.active = false
	n.route.drop()
	n.trouble.restartWatch(now)
	return Step{}, false
}

// traffic reports whether a body is on the way back from the detour or on the
// route just beyond, and whether such a body is coming nearer.
func (n *Navigator) traffic() (inWay, moving bool) {
	t, d := n.tracker, &n.detour
	walked := d.route.points[:d.route.next]
	for _, b := range t.last.Bodies {
		gap := 0.95 * (n.graph.radius + b.Radius)
		on := n.route.passesWithin(walked[0], 2*n.nearby(), b.Pos, gap)
		for i, from := range walked {
			to := t.pos
			if i+1 < len(walked) {
				to = walked[i+1]
			}
			on = on || b.Pos.Dist(b.Pos.NearestOn(from, to)) < gap
		}
		inWay, moving = inWay || on, moving || on && t.moving(b)
	}
	return inWay, moving
}

const (
	// maxRefugeNodes bounds the search for a place to give way.
	maxRefugeNodes = 1024
	noRefuge       = math.MaxInt
)

// refuge finds the nearest place, away from other, where own can stand while
// other goes by. It appends the way there to dst, and returns
// the number of steps.
func (g *Graph) refuge(dst []grid.Vec, own, other Body) ([]grid.Vec, int) {
	gap := own.Radius + other.Radius - contactTolerance
	away := own.Pos.Sub(other.Pos).Unit()
	clear := func(n node) bool { return g.place(n).Dist(other.Pos) >= min(gap, own.Pos.Dist(other.Pos)) }
	first, ok := g.nearest(own.Pos, g.shared.side+1, func(n node) bool {
		return clear(n) && g.place(n).Sub(other.Pos).Dot(away) > 0 && g.Clear(own.Pos, g.place(n))
	})
	if !ok {
		return dst, noRefuge
	}
	work := scratchPool.Get().(*scratch)
	defer scratchPool.Put(work)
	reached := g.spreadFrom(work, first, clear)

	// The other is taken to go on as straight and as far as it can.
	exit := slices.MaxFunc(reached, func(a, b node) int {
		score := func(n node) float64 {
			offset := g.place(n).Sub(own.Pos)
			return offset.Dot(away) - math.Abs(offset.Cross(away))/2 + work.at(n).cost*g.terrain.CellSize()*0.6
		}
		return int(math.Copysign(1, score(a)-score(b)))
	})
	for _, n := range reached {
		p := g.place(n)
		aside := p.Dist(p.NearestOn(other.Pos, g.place(first))) >= gap
		for on := exit; aside && on != first; on = work.at(on).link.parent() {
			aside = p.Dist(p.NearestOn(g.place(on), g.place(work.at(on).link.parent()))) >= gap
		}
		if !aside {
			continue
		}
		for on := n; on != first; on = work.at(on).link.parent() {
			dst = append(dst, g.place(on))
		}
		dst = append(dst, g.place(first), own.Pos)
		slices.Reverse(dst)
		return dst, int(work.at(n).cost)
	}
	return dst, noRefuge
}

// spreadFrom returns the nodes round first that can be reached through allowed
// ones, nearest first. It leaves their parents and counts of steps in work.
func (g *Graph) spreadFrom(work *scratch, first node, allowed func(node) bool) []node {
	work.reset(g.terrain)
	work.at(first).weight = 1
	reached := append(work.corners[:0], first)
	for i := 0; i < len(reached) && len(reached) < min(maxRefugeNodes, 128*g.shared.side*g.shared.side); i++ {
		n := reached[i]
		around := g.rows.around(n.X, n.Y)
		for _, d := range [...]direction{east, south, west, north, southEast, southWest, northWest, northEast} {
			if next := d.from(n, 1); d.legalIn(around) && work.at(next).weight == 0 && allowed(next) {
				*work.at(next) = record{cost: work.at(n).cost + 1, weight: 1, link: newLink(pack(n), d)}
				reached = append(reached, next)
			}
		}
	}
	work.corners = reached
	return reached
}
