package grid

import "math"

// Vec is a point or a displacement in metres. X runs right and Y down.
type Vec struct{ X, Y float64 }

// Heading returns the unit vector at angle radians.
func Heading(angle float64) Vec {
	sin, cos := math.Sincos(angle)
	return Vec{cos, sin}
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{v.X * k, v.Y * k} }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y }

// Cross is positive when w points to the right of v, as seen on screen.
func (v Vec) Cross(w Vec) float64 { return v.X*w.Y - v.Y*w.X }

// Right returns v turned a quarter to its right, as seen on screen.
func (v Vec) Right() Vec { return Vec{-v.Y, v.X} }

// Len returns the length of v.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance between two points.
func (v Vec) Dist(w Vec) float64 { return v.Sub(w).Len() }

// Angle returns the direction of v in [-π, π]; it is 0 for the zero vector.
func (v Vec) Angle() float64 { return math.Atan2(v.Y, v.X) }

// Unit returns v at length 1, or the zero vector if v has no length.
func (v Vec) Unit() Vec {
	length := v.Len()
	if length == 0 {
		return Vec{}
	}
	return v.Scale(1 / length)
}

// Limit returns v, shortened if it is longer than most.
func (v Vec) Limit(most float64) Vec {
	if length := v.Len(); length > most {
		return v.Scale(most / length)
	}
	return v
}

// NearestOn returns the point of the segment from a to b that is nearest to v.
func (v Vec) NearestOn(a, b Vec) Vec {
	along := b.Sub(a)
	squared := along.Dot(along)
	if squared == 0 {
		return a
	}
	return a.Add(along.Scale(min(max(v.Sub(a).Dot(along)/squared, 0), 1)))
}

// Turn returns the shortest turn from one angle to another, in [-π, π].
// Either angle may include any number of whole turns.
func Turn(from, to float64) float64 {
	if turn := to - from; math.Abs(turn) <= math.Pi {
		return turn
	}
	return math.Remainder(to-from, 2*math.Pi)
}

// TurnTowards returns the angle, in [-π, π], reached by turning the short way
// from one angle towards another by no more than most radians.
func TurnTowards(from, to, most float64) float64 {
	return Turn(0, from+min(max(Turn(from, to), -most), most))
}
