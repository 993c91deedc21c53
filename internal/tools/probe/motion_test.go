package probe

import (
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// stating returns r with more rules in its welcome.
func (r room) stating(rules object) room {
	r.outgoing = map[string]func(object){"welcome": func(w object) { maps.Copy(w["rules"].(object), rules) }}
	return r
}

var (
	sliding = protocol.Motion{Acceleration: 3}
	ship    = protocol.Motion{Acceleration: 6, Strafe: protocol.Some(0.0), Reverse: protocol.Some(0.0)}
)

func TestMotionThatIsTrulyStatedHasNoFinding(t *testing.T) {
	for _, c := range []struct {
		real   protocol.Motion
		stated object
	}{
		{sliding, object{"acceleration": 3}},
		{protocol.Motion{Acceleration: 1.2}, object{"acceleration": 1.2}},
		{protocol.Motion{Acceleration: 25}, object{"acceleration": 25}},
		{protocol.Motion{Acceleration: 200}, object{"acceleration": 200}},
		{protocol.Motion{Acceleration: 8, Braking: 2}, object{"acceleration": 8, "braking": 2}},
		{protocol.Motion{Strafe: protocol.Some(0.6), Reverse: protocol.Some(0.5)}, object{"strafe": 0.6, "reverse": 0.5}},
		{ship, object{"acceleration": 6, "strafe": 0, "reverse": 0}},
	} {
		for _, r := range []room{{}, {delay: 4, turnRate: math.Pi / 2}, {start: grid.Vec{X: 10, Y: 10.5}}} {
			r.motion = c.real
			report := probeOf(t, r.stating(object{"motion": c.stated}).serve)
			if text := report.String(); len(report.Findings) > 0 || strings.Contains(text, "not checked") || !strings.Contains(text, "follows rules.motion") {
				t.Errorf("%v with delay %d from %v:\n%s", c.stated, r.delay, r.start, text)
			}
		}
	}
}

func TestMotionThatIsFalselyStatedIsAFault(t *testing.T) {
	for want, c := range map[string]struct {
		real   protocol.Motion
		stated object
	}{
		"acceleration is 3 m/s², but rules.motion gives 60": {sliding, object{"acceleration": 60}},
		"acceleration is instant":                           {protocol.Motion{}, object{"acceleration": 3}},
		"braking is 3 m/s², but rules.motion gives 9":       {sliding, object{"acceleration": 3, "braking": 9}},
		"strafe is 1.00 of its forward speed":               {sliding, object{"acceleration": 3, "strafe": 0}},
		"reverse is 0.00 of its forward speed":              {ship, object{"acceleration": 6, "strafe": 0, "reverse": 0.5}},
	} {
		wantFault(t, probeOf(t, room{motion: c.real}.stating(object{"motion": c.stated}).serve), Motion, want)
	}
}

func TestTheUsualFaultsAreFoundInABodyThatSlides(t *testing.T) {
	stated := object{"acceleration": 3}
	mirrored := moving(func(m grid.Vec, _ float64) grid.Vec { return grid.Vec{X: m.X, Y: -m.Y} })
	mirrored.motion = sliding
	wantFault(t, probeOf(t, mirrored.stating(object{"motion": stated}).serve), Movement, "y axis is reversed")
	wantFault(t, probeOf(t, room{motion: sliding}.stating(object{"motion": stated, "speed": 10}).serve), Units, "rules.speed is 10")

	lengthened := moving(func(m grid.Vec, _ float64) grid.Vec { return m.Unit() })
	lengthened.motion = sliding
	if report := probeOf(t, lengthened.stating(object{"motion": stated}).serve); report.Faults() > 0 || !strings.Contains(report.String(), "do not lengthen") {
		t.Error(report)
	}
}

func TestMotionThatIsNotStatedIsMeasuredInAWarning(t *testing.T) {
	for want, motion := range map[string]protocol.Motion{"acceleration is 3 m/s²": sliding, "strafe is 0.00": ship} {
		if report := probeOf(t, room{motion: motion}.serve); report.Faults() > 0 || !strings.Contains(report.String(), want) {
			t.Errorf("want a warning with %q:\n%s", want, report)
		}
	}
}
