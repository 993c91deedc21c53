package engine

import (
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

const usualBodies = 32 // most scenes have no more

// bodyIndex gives the position at which each id was added. The first are in
// an array, which is quicker to search than a map that is out of the cache.
type bodyIndex struct {
	count int
	first [usualBodies]protocol.ID
	rest  map[protocol.ID]int
}

func (x *bodyIndex) add(id protocol.ID) {
	switch {
	case x.count < len(x.first):
		x.first[x.count] = id
	case x.rest == nil:
		x.rest = map[protocol.ID]int{id: x.count}
	default:
		x.rest[id] = x.count
	}
	x.count++
}

func (x *bodyIndex) find(id protocol.ID) (position int, found bool) {
	position = slices.Index(x.first[:min(x.count, len(x.first))], id)
	if position >= 0 || x.count <= len(x.first) {
		return position, position >= 0
	}
	position, found = x.rest[id]
	return position, found
}

// moveTo replaces other's ids with x's, and leaves x empty.
func (x *bodyIndex) moveTo(other *bodyIndex) {
	spare := other.rest
	clear(spare)
	*other = *x
	x.count = 0
	x.rest = spare
}
