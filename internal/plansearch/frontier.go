package plansearch

// node is what must hold for the rest of a plan to reach the goal.
type node struct {
	needs    State
	cost     float64 // of the rest of the plan
	next     int32   // the node that operator leads to; the goal is node 0
	operator uint8
	stale    bool // a cheaper node with the same needs exists
}

type queued struct {
	total, estimate float64
	node            int32
}

// before puts nearly finished plans first among equals, then the older.
func (a queued) before(b queued) bool {
	if a.total != b.total {
		return a.total < b.total
	}
	if a.estimate != b.estimate {
		return a.estimate < b.estimate
	}
	return a.node < b.node
}

// frontier is the open and closed lists of a search.
type frontier struct {
	nodes []node
	heap  []queued
	slots []int32 // open-addressed index of nodes by needs; holds node+1
}

// firstSlots is small so that a small search clears little.
const firstSlots = 128

func (f *frontier) reset() {
	f.nodes, f.heap = f.nodes[:0], f.heap[:0]
	f.resize(firstSlots)
}

func (f *frontier) resize(size int) {
	if cap(f.slots) < size {
		f.slots = make([]int32, size)
	}
	f.slots = f.slots[:size]
	clear(f.slots)
	for i := range f.nodes {
		*f.slot(f.nodes[i].needs) = int32(i) + 1
	}
}

func (f *frontier) slot(needs State) *int32 {
	hash := (needs.True*0x9e3779b97f4a7c15 ^ needs.False) * 0xff51afd7ed558ccd
	hash = (hash ^ hash>>32) * 0xc4ceb9fe1a85ec53
	for i := int(hash >> 33); ; i++ {
		slot := &f.slots[i&(len(f.slots)-1)]
		if *slot == 0 || f.nodes[*slot-1].needs == needs {
			return slot
		}
	}
}

// push queues n unless its needs are already met as cheaply.
func (f *frontier) push(n node, estimate float64) {
	slot := f.slot(n.needs)
	if *slot != 0 {
		known := &f.nodes[*slot-1]
		if known.cost <= n.cost {
			return
		}
		known.stale = true
	}
	f.nodes = append(f.nodes, n)
	*slot = int32(len(f.nodes))
	if 2*len(f.nodes) > len(f.slots) {
		f.resize(4 * len(f.slots))
	}

	item := queued{n.cost + estimate, estimate, int32(len(f.nodes) - 1)}
	i := len(f.heap)
	f.heap = append(f.heap, item)
	for ; i > 0 && item.before(f.heap[(i-1)/2]); i = (i - 1) / 2 {
		f.heap[i] = f.heap[(i-1)/2]
	}
	f.heap[i] = item
}

// pop removes and returns the most promising node.
func (f *frontier) pop() (int32, bool) {
	for len(f.heap) > 0 {
		best, last := f.heap[0].node, len(f.heap)-1
		item, i := f.heap[last], 0
		for child := 1; child < last; child = 2*i + 1 {
			if child+1 < last && f.heap[child+1].before(f.heap[child]) {
				child++
			}
			if !f.heap[child].before(item) {
				break
			}
			f.heap[i] = f.heap[child]
			i = child
		}
		f.heap[i] = item
		f.heap = f.heap[:last]
		if !f.nodes[best].stale {
			return best, true
		}
	}
	return 0, false
}
