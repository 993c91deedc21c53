package formula

import "math"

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

// Set gives a variable a value: nil, bool, float64, string, []any,
// map[string]any or tree.Object.
//
// To pass a number or text as an interface allocates. The typed setters spare
// that where no formula reads the variable, or where it has that value already.
func (m *Machine) Set(name string, value any) { m.variables[name] = value }

// SetNumber is [Machine.Set] for a number.
func (m *Machine) SetNumber(name string, n float64) {
	if m.read[name] {
		storeNumber(m.variables, name, n)
	}
}

// SetText is [Machine.Set] for text.
func (m *Machine) SetText(name, text string) {
	if m.read[name] && m.variables[name] != any(text) {
		m.variables[name] = text
	}
}

// SetPoint makes a variable the map {x, y}, which it changes in place from then on.
func (m *Machine) SetPoint(name string, x, y float64) {
	if !m.read[name] {
		return
	}
	point, ok := m.variables[name].(map[string]any)
	if !ok {
		point = map[string]any{}
		m.variables[name] = point
	}
	storeNumber(point, "x", x)
	storeNumber(point, "y", y)
}

// storeNumber compares bits, since the sign of a zero decides an angle.
func storeNumber(in map[string]any, name string, n float64) {
	if old, ok := in[name].(float64); !ok || math.Float64bits(old) != math.Float64bits(n) {
		in[name] = n
	}
}
