package nav

// Spent returns the nodes expanded in the tick of the last Go.
func (n *Navigator) Spent() int { return n.spent }

// RetryAt returns when a failed goal is next tried.
func (n *Navigator) RetryAt() float64 { return n.failure.retryAt }

// HoldsScratch reports whether n has search memory out of the pool.
func (n *Navigator) HoldsScratch() bool { return n.plan.search.work != nil }
