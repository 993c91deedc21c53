package nav

import (
	"slices"
	"sync"

	"github.com/squadmate/squadmate/grid"
)

// scratch is the working memory of one search. It grows with the nodes that
// the search touches, not with the map, and is empty whenever it is in the pool.
type scratch struct {
	records
	queue
	flood
	filled bitmap // by the flood
	safe   bitmap // the nodes that are known to have no danger
	nodes  []node // for a list that is needed only briefly
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) reset(m *grid.Map) {
	s.records.reset(m)
	s.queue.reset()
	s.seeds = s.seeds[:0]
}

// record is what a search knows of a node. The zero record is a node not yet visited.
type record struct {
	cost   float64 // of the best way here, in cells
	weight float32 // of a cell of walking here; 0 until the node is visited
	link   link
}

// link packs a node's parent, the direction of arrival, and whether the node
// has been expanded at its present cost.
type link uint32

const expanded link = 1 << 31

func newLink(parent packed, arrival direction) link { return link(parent) | link(arrival)<<24 }

func (l link) parent() node { return packed(l).node() }

func (l link) arrival() direction { return direction(l >> 24 & 15) }

const (
	pageShift = 3
	pageSide  = 1 << pageShift
	pageMask  = pageSide - 1
)

type page [pageSide * pageSide]record

// records holds a record for every node, in square pages made on first use.
type records struct {
	across int
	table  []*page
	used   []int32 // the places in table that are filled
	pages  []*page // the first len(used) are in use
}

func (r *records) reset(m *grid.Map) {
	for _, place := range r.used {
		r.table[place] = nil
	}
	r.used = r.used[:0]
	r.across = m.Width()>>pageShift + 1
	size := r.across * (m.Height()>>pageShift + 1)
	r.table = slices.Grow(r.table[:0], size)[:size]
}

func (r *records) placeOf(n node) int { return n.Y>>pageShift*r.across + n.X>>pageShift }

// find returns the record of n, or nil if its page has not been made. A record
// stays in place until the next reset.
func (r *records) find(n node) *record {
	if p := r.table[r.placeOf(n)]; p != nil {
		return &p[n.Y&pageMask<<pageShift|n.X&pageMask]
	}
	return nil
}

// at returns the record of n, on a page of zero records if it had none.
func (r *records) at(n node) *record {
	if found := r.find(n); found != nil {
		return found
	}
	*r.addPage(n) = page{}
	return r.find(n)
}

// addPage makes the page that holds n. Its records are left from earlier use.
func (r *records) addPage(n node) *page {
	if len(r.used) == len(r.pages) {
		r.pages = append(r.pages, new(page))
	}
	p, place := r.pages[len(r.used)], r.placeOf(n)
	r.table[place] = p
	r.used = append(r.used, int32(place))
	return p
}

// bucketsPerCell is the queue's resolution. Order within a bucket is not by
// cost, so a search may expand a node again, and must empty the goal's bucket.
const bucketsPerCell = 4

// queue is a bucket queue of nodes by estimated cost, newest first in a bucket.
type queue struct {
	floor   float64 // the estimate at which the first bucket starts
	current int
	heads   []int32 // for each bucket, its newest entry counted from 1
	entries []entry
	spare   int32 // the newest entry that was popped, counted from 1
}

type entry struct {
	node packed
	next int32
}

func (q *queue) reset() {
	q.heads = q.heads[:0]
	q.entries = q.entries[:0]
	q.current = 0
	q.spare = 0
}

func (q *queue) push(n packed, estimate float64) {
	bucket := max(int((estimate-q.floor)*bucketsPerCell), q.current)
	if bucket >= len(q.heads) {
		q.heads = append(q.heads, make([]int32, bucket+64-len(q.heads))...)
	}
	slot := q.spare
	if slot == 0 {
		q.entries = append(q.entries, entry{})
		slot = int32(len(q.entries))
	}
	q.spare = q.entries[slot-1].next
	q.entries[slot-1] = entry{n, q.heads[bucket]}
	q.heads[bucket] = slot
}

// pop returns the next node, unless all that are left cost limit or more.
func (q *queue) pop(limit float64) (packed, bool) {
	bucket := q.current
	for bucket < len(q.heads) && q.heads[bucket] == 0 {
		bucket++
	}
	q.current = bucket
	if bucket >= len(q.heads) || q.floor+float64(bucket)/bucketsPerCell >= limit {
		return 0, false
	}
	slot := q.heads[bucket]
	e := &q.entries[slot-1]
	q.heads[bucket], e.next, q.spare = e.next, q.spare, slot
	return e.node, true
}
