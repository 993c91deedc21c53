package plansearch

// State says which conditions are true and which are false, a bit for each.
// It leaves the others open.
type State struct{ True, False uint64 }

// HoldsIn reports whether s agrees with a world in which exactly the set bits are true.
func (s State) HoldsIn(world uint64) bool { return s.True&^world == 0 && s.False&world == 0 }

// UnmetIn returns the part of s that does not hold in world.
func (s State) UnmetIn(world uint64) State { return State{s.True &^ world, s.False & world} }

// Apply returns world as changed by s.
func (s State) Apply(world uint64) uint64 { return world&^s.False | s.True }

// Union returns the facts of both.
func (s State) Union(o State) State { return State{s.True | o.True, s.False | o.False} }

// Without returns the facts of s that are not in o.
func (s State) Without(o State) State { return State{s.True &^ o.True, s.False &^ o.False} }

// Overlaps reports whether the two have a fact in common.
func (s State) Overlaps(o State) bool { return s.True&o.True|s.False&o.False != 0 }

// Includes reports whether every fact of o is in s.
func (s State) Includes(o State) bool { return o.Without(s) == State{} }

// Opposite returns each fact negated.
func (s State) Opposite() State { return State{s.False, s.True} }

// Contradictory reports whether a condition is both true and false.
func (s State) Contradictory() bool { return s.True&s.False != 0 }

// Mask returns the conditions that s does not leave open.
func (s State) Mask() uint64 { return s.True | s.False }
