package draft

import (
	"fmt"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// convention is a way to write a direction as a number.
type convention struct {
	turn  float64 // the number for a whole turn
	zero  int     // the direction of 0, as an index of ways
	sense int     // 1 if it grows from +x towards +y, else -1
}

const radians = 2 * math.Pi

var (
	mathematical = convention{turn: radians, sense: 1}
	angleUnits   = map[float64]string{radians: "radians", 360: "degrees", 1: "turns"}
	wayNames     = []string{"+x", "+y", "-x", "-y"}
)

// conventionsFor returns those that suit the range of some numbers, the commonest first.
func conventionsFor(values []float64) []convention {
	if len(values) == 0 {
		return nil
	}
	span := slices.Max(values) - slices.Min(values)
	var found []convention
	for _, turn := range []float64{radians, 360, 1, 256, 100 * radians, 3600, 1000 * radians, 1 << 16} {
		// An angle that keys turn may never be wrapped.
		if span < turn/5 || span > 1.01*turn && (angleUnits[turn] == "" || turn == 1 || span > 8*turn) {
			continue
		}
		for zero := range ways {
			found = append(found, convention{turn, zero, 1}, convention{turn, zero, -1})
		}
	}
	return found
}

func (c convention) direction(value any) grid.Vec {
	angle, ok := value.(float64)
	if !ok {
		return grid.Vec{}
	}
	return grid.Heading(float64(c.zero)*math.Pi/2 + float64(c.sense)*angle*radians/c.turn)
}

// nearestUnits returns c if the key "units" can say it, and otherwise c in radians.
func (c convention) nearestUnits() convention {
	if angleUnits[c.turn] == "" {
		c.turn = radians
	}
	return c
}

func (c convention) keys() object {
	usual := c.zero == 0 && c.sense == 1
	return object{{"angle", angleUnits[c.turn]}}.
		unless(usual, "zero", wayNames[c.zero]).
		unless(usual, "towards", wayNames[(c.zero+c.sense+4)%4])
}

// converted returns the expression that writes in the convention c an angle given in another.
func (c convention) converted(angle string, from convention) string {
	if factor := float64(c.sense*from.sense) * c.turn / from.turn; factor != 1 {
		angle = fmt.Sprintf("%s * %.6g", angle, factor)
	}
	if quarters := (c.sense*(from.zero-c.zero) + 4) % 4; quarters != 0 {
		angle = fmt.Sprintf("(%s + %.6g)", angle, float64(quarters)*c.turn/4)
	}
	return angle
}
