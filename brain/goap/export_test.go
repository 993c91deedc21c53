package goap

// Searches returns how many searches the planner has made.
func (p *Planner[C]) Searches() int { return int(p.searches) }
