package engine

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/protocol"
)

func TestAnIndexAgreesWithASearchAsScenesFollowEachOther(t *testing.T) {
	const ids = 3 * usualBodies
	random := rand.New(rand.NewPCG(1, 2))
	var now, before bodyIndex
	var added, addedBefore []int
	for range 200 {
		now.moveTo(&before)
		addedBefore, added = added, random.Perm(ids)[:random.IntN(ids)]
		for _, id := range added {
			now.add(protocol.ID(id))
		}
		for index, list := range map[*bodyIndex][]int{&now: added, &before: addedBefore} {
			for id := range ids {
				want := slices.Index(list, id)
				if got, found := index.find(protocol.ID(id)); found != (want >= 0) || found && got != want {
					t.Fatalf("%d is at %d of %v, and not at %d (%v)", id, want, list, got, found)
				}
			}
		}
	}
}
