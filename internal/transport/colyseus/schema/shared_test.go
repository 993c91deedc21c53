package schema

import (
	"math"
	"strconv"
	"testing"
)

func TestSharedValuesSurviveCollisionsAndRepeatForFree(t *testing.T) {
	for i := range 4 * textSlots {
		n, text := float64(i)/3, strconv.Itoa(i)
		if gotNumber, gotText := sharedNumber(n), sharedText([]byte(text)); gotNumber != n || gotText != text {
			t.Fatalf("%v and %q became %v and %q", n, text, gotNumber, gotText)
		}
	}
	if sharedNumber(0); !math.Signbit(sharedNumber(math.Copysign(0, -1)).(float64)) {
		t.Error("a zero lost its sign")
	}
	name := []byte("Ada")
	var number, text any
	if allocations := testing.AllocsPerRun(10, func() { number, text = sharedNumber(1234.5), sharedText(name) }); allocations > 0 {
		t.Errorf("%v and %v took %v allocations", number, text, allocations)
	}
}
