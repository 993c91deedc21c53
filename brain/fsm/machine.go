package fsm

import "github.com/squadmate/squadmate/brain/task"

// Machine is one agent's running machine. It is not safe for concurrent use,
// and its actions and listener must not call its Start, Step or Stop.
type Machine[C any] struct {
	def     *Definition[C]
	slots   []task.Slot[C] // one for each of def.actions
	state   int
	since   float64
	outcome task.Status // how the state's Do ended, until the transitions have seen it
}

// NewMachine returns a machine for one agent.
func (d *Definition[C]) NewMachine() *Machine[C] {
	return &Machine[C]{def: d, slots: make([]task.Slot[C], len(d.actions)), state: none}
}

// State returns the name of the current state, or "" if the machine is not running.
func (m *Machine[C]) State() string { return m.def.nameOf(max(m.state, none)) }

// Start enters the start state.
func (m *Machine[C]) Start(c C) { m.change(c, m.def.start, none, "start") }

// Step tries the transitions and then steps the state that the machine is in,
// so a new state acts in the tick in which it is entered. If that step ends the
// state's Do, the transitions that wait for this are tried at once. At most one
// transition leaves in a Step.
func (m *Machine[C]) Step(c C) task.Status {
	left := m.state >= 0 && m.tryTransitions(c, false)
	m.act(c)
	if !left && m.outcome != task.Running && m.tryTransitions(c, true) {
		m.act(c)
	}
	switch m.state {
	case finished:
		return task.Done
	case failed, none:
		return task.Failed
	}
	return task.Running
}

// Stop leaves the current state, if the machine has not ended by itself.
func (m *Machine[C]) Stop(c C) {
	if m.state >= 0 {
		m.change(c, none, none, "stopped")
	}
	m.state = none
}

func (m *Machine[C]) act(c C) {
	if m.state >= 0 && m.def.states[m.state].do != none {
		m.outcome = m.slot(c, m.def.states[m.state].do).Step(c)
	}
}

// tryTransitions reports whether one of them left the state.
func (m *Machine[C]) tryTransitions(c C, outcomeOnly bool) bool {
	outcome := m.outcome
	m.outcome = task.Running
	transitions := m.def.states[m.state].transitions
	for i := range transitions {
		t := &transitions[i]
		if outcomeOnly && t.on != outcome {
			continue
		}
		holds := m.decide(c, t, outcome)
		switch {
		case holds && t.then != none:
			m.change(c, t.then, t.do, t.thenReason)
			return true
		case holds:
			m.runOnce(c, t.do)
		case t.otherwise != none:
			m.change(c, t.otherwise, t.do, t.elseReason)
			return true
		}
	}
	return false
}

func (m *Machine[C]) decide(c C, t *transition[C], outcome task.Status) bool {
	// Tick times are sums of fractions, and 0.1+0.2 must count as 0.3.
	const rounding = 1e-9
	if t.on != task.Running && t.on != outcome {
		return false
	}
	if t.after > 0 && m.def.now(c)-m.since < t.after-rounding {
		return false
	}
	return t.test == nil || t.test(c)
}

func (m *Machine[C]) change(c C, to, between int, reason string) {
	change := Change{Machine: m.def.name, From: m.State(), To: m.def.nameOf(to), Reason: reason}
	if m.state >= 0 {
		old := &m.def.states[m.state]
		if old.do != none {
			m.slots[old.do].Stop(c)
		}
		m.runOnce(c, old.exit)
	}
	m.runOnce(c, between)
	m.state = to
	m.outcome = task.Running
	if m.def.now != nil {
		m.since = m.def.now(c)
	}
	if m.def.onChange != nil {
		m.def.onChange(c, change)
	}
	if to >= 0 {
		m.runOnce(c, m.def.states[to].enter)
	}
}

func (m *Machine[C]) runOnce(c C, action int) {
	if action != none {
		slot := m.slot(c, action)
		slot.Step(c)
		slot.Stop(c)
	}
}

func (m *Machine[C]) slot(c C, action int) *task.Slot[C] {
	slot := &m.slots[action]
	if slot.Task == nil {
		slot.Task = m.def.actions[action](c)
	}
	return slot
}
