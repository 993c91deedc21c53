package perception

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	degree = math.Pi / 180

	// edgeTolerance, in metres, keeps a point on the very edge of a cone inside it.
	edgeTolerance = 1e-9

	// serverViewShare is the part of a cone in which a server that does its own
	// filtering would not have left anything out.
	serverViewShare = 0.9

	// discRays is the most lines of sight tried across a hazard.
	discRays = 32
)

// Cone is a field of view, before walls are taken into account.
type Cone struct {
	Eye      grid.Vec
	Facing   float64
	Angle    float64 // whole, at most 2π
	Vertical float64 // whole, at most π
	Range    float64
}

// view is a cone that is ready for many tests.
type view struct {
	Cone
	z                    float64
	heading              grid.Vec
	cosHalf, sinVertical float64
}

func newView(angle, vertical, reach float64) view {
	angle = min(angle, 2*math.Pi)
	vertical = min(vertical, math.Pi)
	return view{
		Cone:    Cone{Angle: angle, Vertical: vertical, Range: reach},
		heading: grid.Vec{X: 1}, cosHalf: math.Cos(angle / 2), sinVertical: math.Sin(vertical / 2),
	}
}

func newViews(rules *protocol.Rules, options *Options) (own, serverView view) {
	angle := rules.FOV
	vertical := rules.VerticalFOV
	reach := rules.Sight
	override(&angle, options.ConeDegrees*degree)
	override(&vertical, options.VerticalDegrees*degree)
	override(&reach, options.Range)
	sureAngle := min(angle, rules.FOV)
	if sureAngle < 2*math.Pi-degree { // a full circle has no edge
		sureAngle *= serverViewShare
	}
	return newView(angle, vertical, reach),
		newView(sureAngle, min(vertical, rules.VerticalFOV)*serverViewShare, min(reach, rules.Sight)*serverViewShare)
}

func (v *view) place(eye grid.Vec, z, facing float64) {
	if facing != v.Facing {
		v.heading = grid.Heading(facing)
	}
	v.Eye, v.z, v.Facing = eye, z, facing
}

// contains reports whether the point p, at height z, is inside the cone.
func (v *view) contains(p grid.Vec, z float64) bool {
	to, rise := p.Sub(v.Eye), z-v.z
	level := to.Dot(to)
	squared := level + rise*rise
	if !(squared <= v.Range*v.Range+edgeTolerance) {
		return false
	}
	if rise != 0 && math.Abs(rise) > v.sinVertical*math.Sqrt(squared)+edgeTolerance {
		return false
	}
	return to.Dot(v.heading) >= v.cosHalf*math.Sqrt(level)-edgeTolerance
}

// Cone returns the bot's field of view.
func (w *World) Cone() Cone { return w.view.Cone }

// CanSee reports whether the bot would see something at p, level with itself.
// The dead see nothing.
func (w *World) CanSee(p grid.Vec) bool { return w.self.Alive() && w.sees(p, w.self.Z) }

func (w *World) sees(p grid.Vec, z float64) bool {
	return w.view.contains(p, z) && w.knownMap.terrain.Sees(w.view.Eye, p)
}

// senses reports whether e passes the bot's senses.
func (w *World) senses(e *protocol.Entity) bool {
	switch {
	case e.Kind != protocol.KindProjectile && e.FriendlyTo(w.team):
		return true
	case !w.self.Alive():
		return false
	case w.sees(e.Pos, e.Z):
		return true
	case e.Kind == protocol.KindHazard:
		return w.seesDisc(e.Pos, e.Z, e.Radius)
	case isBody(e):
		return w.view.contains(e.Pos, e.Z) && w.knownMap.seesIntoGuess(w.view.Eye, e.Pos)
	}
	where := w.locationOf(e)
	return w.isUnderfoot(&where)
}

// location is what is needed to tell whether the bot would sense a thing.
type location struct {
	pos       grid.Vec
	z         float64
	underfoot float64 // metres within which a pickup is felt; 0 for anything else
}

func (w *World) locationOf(e *protocol.Entity) location {
	s := location{pos: e.Pos, z: e.Z}
	if e.Kind == protocol.KindPickup {
		s.underfoot = w.touchReach(e)
	}
	return s
}

// isUnderfoot reports whether the bot stands on a pickup's location, and so knows
// about it whichever way it faces.
func (w *World) isUnderfoot(s *location) bool {
	return s.underfoot > 0 && w.touches(s.pos, s.z, s.underfoot)
}

// seesDisc reports whether the bot is in a disc or sees part of its near rim.
// It tries lines about half a cell apart, so a narrower glimpse may be missed.
func (w *World) seesDisc(centre grid.Vec, z, radius float64) bool {
	to := centre.Sub(w.view.Eye)
	distance := to.Len()
	if distance <= radius {
		return math.Abs(z-w.view.z) <= radius
	}
	if radius <= 0 || distance-radius > w.view.Range {
		return false
	}
	bearing := grid.Turn(w.view.Facing, to.Angle())
	half := math.Asin(radius / distance)
	seesRimAt := func(turn float64) bool {
		sin, cos := math.Sincos(turn - bearing)
		aside := distance * sin
		if cos < 0 || math.Abs(aside) > radius+edgeTolerance || math.Abs(grid.Turn(0, turn)) > w.view.Angle/2 {
			return false
		}
		rim := distance*cos - math.Sqrt(max(radius*radius-aside*aside, 0))
		return w.sees(w.view.Eye.Add(grid.Heading(w.view.Facing+turn).Scale(rim)), z)
	}
	if math.Abs(bearing)-half > w.view.Angle/2 {
		return false
	}
	if seesRimAt(bearing) || seesRimAt(w.view.Angle/2) || seesRimAt(-w.view.Angle/2) {
		return true
	}
	rays := int(min(math.Ceil(4*radius/w.knownMap.terrain.CellSize()), discRays))
	for i := range rays + 1 {
		if seesRimAt(bearing + half*(2*float64(i)/float64(rays)-1)) {
			return true
		}
	}
	return false
}

// seesEmpty reports whether the bot would certainly have sensed a thing that
// was still at its location. While the map is being learned, an unknown wall may be why
// the server leaves it out, so the line must cross known cells or be short.
func (w *World) seesEmpty(s *location) bool {
	if !w.self.Alive() {
		return false
	}
	if w.isUnderfoot(s) {
		return true
	}
	if !w.serverView.contains(s.pos, s.z) || !w.knownMap.terrain.Sees(w.serverView.Eye, s.pos) {
		return false
	}
	return s.pos.Dist(w.serverView.Eye) <= w.options.CheckDistance || w.knownMap.knowsLine(w.serverView.Eye, s.pos)
}
