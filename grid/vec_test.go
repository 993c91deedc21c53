package grid

import (
	"math"
	"testing"
)

func TestTurnsGoTheShortWay(t *testing.T) {
	const degree = math.Pi / 180
	for _, c := range []struct{ from, to, turn, afterTen float64 }{
		{179, -179, 2, -179}, {-179, 179, -2, 179}, {725, 0, -5, 0}, {0, 270, -90, -10}, {175, -90, 95, -175},
	} {
		turn, after := Turn(c.from*degree, c.to*degree)/degree, TurnTowards(c.from*degree, c.to*degree, 10*degree)/degree
		if math.Abs(turn-c.turn) > 1e-9 || math.Abs(after-c.afterTen) > 1e-9 {
			t.Errorf("%+v: got %v and %v", c, turn, after)
		}
	}
}

func TestVectors(t *testing.T) {
	for name, c := range map[string][2]Vec{
		"a quarter turn faces down": {Heading(math.Pi / 2), {0, 1}},
		"right of right is down":    {Vec{1, 0}.Right(), {0, 1}},
		"unit":                      {Vec{3, 4}.Unit(), {0.6, 0.8}},
		"unit of zero":              {Vec{}.Unit(), {}},
		"limit of a long one":       {Vec{6, 8}.Limit(5), {3, 4}},
		"limit of a short one":      {Vec{1, 0}.Limit(5), {1, 0}},
		"nearest within a segment":  {Vec{1, 5}.NearestOn(Vec{}, Vec{4, 0}), {1, 0}},
		"nearest past its end":      {Vec{9, 5}.NearestOn(Vec{}, Vec{4, 0}), {4, 0}},
		"nearest on a point":        {Vec{9, 5}.NearestOn(Vec{1, 1}, Vec{1, 1}), {1, 1}},
	} {
		if !(c[0].Dist(c[1]) < 1e-12) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
	if (Vec{1, 0}).Cross(Vec{0, 1}) != 1 || (Vec{}).Angle() != 0 {
		t.Error("the cross product or the angle of zero is wrong")
	}
}
