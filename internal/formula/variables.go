package formula

import (
	"maps"
	"math"
	"sync/atomic"
)

// Names is a set of variables.
type Names map[string]bool

// Add puts in the variables that f, which is compiled, may read.
func (n Names) Add(f *Formula) {
	for _, name := range f.reads {
		n[name] = true
	}
	for _, part := range f.parts {
		n.Add(part)
	}
}

// slots numbers the names of all variables in the process, so that a closure
// finds its variable in any machine without a search. The map is replaced to grow.
var slots atomic.Pointer[map[string]int]

func init() { slots.Store(&map[string]int{}) }

func slotOf(name string) int {
	for {
		known := slots.Load()
		if slot, ok := (*known)[name]; ok {
			return slot
		}
		grown := maps.Clone(*known)
		grown[name] = len(grown)
		slots.CompareAndSwap(known, &grown)
	}
}

// variable returns the place of a variable's value, until the next call.
func (m *Machine) variable(slot int) *any {
	if slot >= len(m.variables) {
		m.variables = append(m.variables, make([]any, slot+1-len(m.variables))...)
	}
	return &m.variables[slot]
}

// environmentOf returns the variables of f as the virtual machine takes them.
func (m *Machine) environmentOf(f *Formula) map[string]any {
	clear(m.environment)
	for _, name := range f.reads {
		m.environment[name] = *m.variable(slotOf(name))
	}
	m.environment[machineName] = m
	return m.environment
}

// Reads reports whether any of the machine's formulas reads a variable.
func (m *Machine) Reads(name string) bool { return m.read[name] }

// Set gives a variable a value: nil, bool, float64, string, []any,
// map[string]any or tree.Object.
//
// To pass a number or text as an interface allocates. The typed setters spare
// that where no formula reads the variable, or where it has that value already.
func (m *Machine) Set(name string, value any) { *m.variable(slotOf(name)) = value }

// SetNumber is [Machine.Set] for a number.
func (m *Machine) SetNumber(name string, n float64) {
	if !m.read[name] {
		return
	}
	if value := m.variable(slotOf(name)); !isExactly(*value, n) {
		*value = n
	}
}

// SetText is [Machine.Set] for text.
func (m *Machine) SetText(name, text string) {
	if !m.read[name] {
		return
	}
	if value := m.variable(slotOf(name)); *value != any(text) {
		*value = text
	}
}

// SetPoint makes a variable the map {x, y}, which it changes in place from then on.
func (m *Machine) SetPoint(name string, x, y float64) {
	if !m.read[name] {
		return
	}
	value := m.variable(slotOf(name))
	point, ok := (*value).(map[string]any)
	if !ok {
		point = map[string]any{}
		*value = point
	}
	if !isExactly(point["x"], x) || !isExactly(point["y"], y) {
		point["x"], point["y"] = x, y
	}
}

// isExactly compares bits, since the sign of a zero decides an angle.
func isExactly(value any, n float64) bool {
	old, ok := value.(float64)
	return ok && math.Float64bits(old) == math.Float64bits(n)
}
