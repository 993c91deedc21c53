//go:build !race

package alloctest

import "testing"

// The race detector makes sync.Pool drop things, so this file is built without it.
func TestASteadyFightingTickAllocatesNothing(t *testing.T) {
	count, err := Fight(180, 120)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", count)
	if count.Ticks < 2000 || count.Shots < 20 {
		t.Fatalf("the soldier hardly fought: %+v", count)
	}
	// A buffer still grows when it meets a new peak, such as the longest path so far.
	if count.Allocating > count.Ticks/100 {
		t.Errorf("%d of %d ticks allocated", count.Allocating, count.Ticks)
	}
}
