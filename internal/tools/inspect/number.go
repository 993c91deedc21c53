package inspect

import (
	"math"
	"strconv"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// decimal is a number that JSON can always carry, in a few digits.
type decimal float64

// MarshalJSON rounds to thousandths. NaN becomes 0, and the rest is clamped to ±10¹⁵.
func (d decimal) MarshalJSON() ([]byte, error) {
	const most = 1e15
	if math.IsNaN(float64(d)) {
		d = 0
	}
	clamped := float64(min(max(d, -most), most))
	return strconv.AppendFloat(nil, math.Round(clamped*1000)/1000, 'f', -1, 64), nil
}

// point is x and y in metres.
type point [2]decimal

func pointOf(v grid.Vec) point { return point{decimal(v.X), decimal(v.Y)} }

func pointsOf(list []grid.Vec) []point {
	return mapped(list, pointOf)
}

func optionalDecimal(o protocol.Optional[float64]) *decimal {
	if !o.Present {
		return nil
	}
	return new(decimal(o.Value))
}

func optionalPoint(o protocol.Optional[grid.Vec]) *point {
	if !o.Present {
		return nil
	}
	return new(pointOf(o.Value))
}

// mapped converts each item. The result is never nil, so JSON has a list and not null.
func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
