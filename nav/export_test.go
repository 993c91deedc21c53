package nav

// SharesBitsWith reports whether g has no bitmaps apart from other's.
func (g *Graph) SharesBitsWith(other *Graph) bool {
	return &g.rows.data[0] == &other.rows.data[0] && &g.columns.data[0] == &other.columns.data[0] && g.links.enclosure == nil
}

// Spent returns the nodes expanded in the tick of the last Go.
func (n *Navigator) Spent() int { return n.spent }

// RetryAt returns when a failed goal is next tried.
func (n *Navigator) RetryAt() float64 { return n.failure.retryAt }

// HoldsScratch reports whether n has search memory out of the pool.
func (n *Navigator) HoldsScratch() bool { return n.plan.search.work != nil }
