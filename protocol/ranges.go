package protocol

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// The ranges that limit tags name. They are far wider than any game needs, and
// narrow enough that no arithmetic on them overflows.
var (
	idRange         = numberRange{0, maxWhole, ""} // and ticks
	countRange      = numberRange{0, math.MaxInt32, ""}
	indexRange      = numberRange{math.MinInt32, math.MaxInt32, ""}
	amountRange     = numberRange{-maxWhole, maxWhole, ""}
	finiteRange     = numberRange{-math.MaxFloat64, math.MaxFloat64, ""}
	angleRange      = numberRange{-1e9, 1e9, " radians"}
	secondsRange    = numberRange{-1e9, 1e9, " seconds"}
	extentRange     = numberRange{0, 1e4, " metres"}
	coordinateRange = numberRange{-1e7, 1e7, " metres"}
	velocityRange   = numberRange{-1e6, 1e6, ""}

	tickRateRange  = numberRange{0.1, 1000, " ticks a second"}
	mapSideRange   = numberRange{1, grid.MaxSide, " cells"}
	cellSizeRange  = numberRange{0.01, 1000, " metres"}
	lengthRange    = numberRange{0.001, 1e4, " metres"}
	speedRange     = numberRange{0.001, 1e4, " metres a second"}
	turnRateRange  = numberRange{0.001, 1e9, " radians a second"}
	coneRange      = numberRange{0.001, 6.3, " radians"} // a whole turn, however it was rounded
	spreadRange    = numberRange{0, 6.3, " radians"}
	sizeRange      = numberRange{0, 1e9, ""}
	delayRange     = numberRange{0, 3600, " seconds"}
	shotSpeedRange = numberRange{0, 1e6, " metres a second"}

	accelerationRange = numberRange{0.001, 1e9, " m/s²"}
	shareRange        = numberRange{0, 1, ""}
	magazineRange     = numberRange{1, 1e9, " rounds"}
)

// numberRange includes both its ends.
type numberRange struct {
	least, most float64
	unit        string // with its leading space
}

func (n *numberRange) check(x float64) *FormatError {
	if x >= n.least && x <= n.most {
		return nil
	}
	return n.refuse(x)
}

func (n *numberRange) refuse(x float64) *FormatError {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return problem("is %v; it must be a finite number", x)
	}
	return problem("is %.16g; the limit is %.16g to %.16g%s", x, n.least, n.most, n.unit)
}
