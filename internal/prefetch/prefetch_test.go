package prefetch

import (
	"slices"
	"testing"
)

func TestAnyArgumentIsSafeAndStaysAsItWas(t *testing.T) {
	small, large := []int{1, 2, 3}, new([1 << 20]byte)
	allocations := testing.AllocsPerRun(1, func() {
		Value((*int)(nil))
		Value(&struct{}{})
		Value(large)
		Slice([]int(nil))
		Slice(small)
		Slice(large[1:])
		for _, p := range [...]any{nil, 1, (*int)(nil), large, t.Name} {
			Any(p)
		}
	})
	if allocations > 0 || !slices.Equal(small, []int{1, 2, 3}) || *large != [len(large)]byte{} {
		t.Errorf("it allocated %v times, or changed its argument", allocations)
	}
}
