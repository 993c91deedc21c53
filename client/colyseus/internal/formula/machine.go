package formula

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/expr-lang/expr/vm"

	"github.com/squadmate/squadmate/client/colyseus/internal/schema"
	"github.com/squadmate/squadmate/internal/yamlfile"
)

// ErrAbsent is in the chain of an error that may come from a value that was
// absent just then, such as an entry that has left its map.
var ErrAbsent = errors.New("a value is absent")

var errTooLong = fmt.Errorf("the expression visits more than the limit of %d items", maxSteps)

// Angles is a game's way to measure angles, for the functions of geometry.
type Angles interface {
	// AngleOf returns the game's angle of a direction in its axes.
	AngleOf(x, y float64) float64
	// DirectionOf returns the unit vector, in the game's axes, at one of its angles.
	DirectionOf(angle float64) (x, y float64)
	// FullTurn returns 360, 2π or the like.
	FullTurn() float64
}

// Machine evaluates formulas. It is not safe for concurrent use.
type Machine struct {
	variables map[string]any
	angles    Angles
	vm        vm.VM
	steps     int

	// What the last evaluation looked for in vain.
	missed     bool
	missedIn   any
	missedName any
}

// NewMachine returns a machine whose variables are all nil.
func NewMachine(angles Angles) *Machine {
	m := &Machine{angles: angles, vm: vm.VM{MemoryBudget: maxMemory}}
	m.variables = map[string]any{machineName: m}
	return m
}

// Set gives a variable a value: nil, bool, float64, string, []any,
// map[string]any or *schema.Object.
func (m *Machine) Set(name string, value any) { m.variables[name] = value }

// Eval returns the value of f, which may share memory with the variables.
func (m *Machine) Eval(f *Formula) (any, error) {
	m.steps, m.missed, m.missedIn = 0, false, nil
	if f == nil {
		return nil, nil
	}
	return m.eval(f)
}

func (m *Machine) eval(f *Formula) (any, error) {
	switch {
	case f.path != nil:
		return m.follow(f)
	case f.program == nil:
		return m.assemble(f)
	}
	value, err := m.vm.Run(f.program, m.variables)
	if err == nil {
		return value, nil
	}
	if m.missed && !errors.Is(err, errTooLong) {
		return nil, fmt.Errorf("%w (%w)", f.place(err), m.Absence())
	}
	return nil, f.place(err)
}

// follow reads a plain path without the cost of the virtual machine.
func (m *Machine) follow(f *Formula) (value any, err error) {
	value = m.variables[f.path[0]]
	for _, name := range f.path[1:] {
		if value, err = m.field(value, name); err != nil {
			return nil, f.Errorf("%w", err)
		}
	}
	return value, nil
}

func (m *Machine) assemble(f *Formula) (any, error) {
	if f.node.IsNull() {
		return nil, nil
	}
	values := make([]any, len(f.parts))
	for i, part := range f.parts {
		var err error
		if values[i], err = m.eval(part); err != nil {
			return nil, err
		}
	}
	if f.node.Kind == yamlfile.List {
		return values, nil
	}
	record := make(map[string]any, len(values))
	for i, entry := range f.node.Entries {
		record[entry.Key] = values[i]
	}
	return record, nil
}

// Absence returns [ErrAbsent], with what the last evaluation did not find.
func (m *Machine) Absence() error {
	if record, ok := m.missedIn.(map[string]any); ok {
		return fmt.Errorf("%w: a map %s", ErrAbsent, lacks(Text(m.missedName), slices.Sorted(maps.Keys(record))))
	}
	return ErrAbsent
}

func (m *Machine) miss(in, name any) any {
	if m.missed = true; m.missedIn == nil {
		m.missedIn, m.missedName = in, name
	}
	return nil
}

func (m *Machine) spend(steps int) error {
	if m.steps += steps; m.steps > maxSteps {
		return errTooLong
	}
	return nil
}

// get returns an item by its position, or a field or entry by its name.
func (m *Machine) get(from, key any) (any, error) {
	list, isList := asList(from)
	position, isNumber := Number(key)
	if !isList || !isNumber {
		return m.field(from, Text(key))
	}
	if position < 0 {
		position += float64(len(list))
	}
	if !(position >= 0 && position < float64(len(list))) {
		return m.miss(nil, nil), nil
	}
	return list[int(position)], nil
}

// field reads a primitive that the server never assigned as 0, "" or false.
func (m *Machine) field(from any, name string) (any, error) {
	switch from := from.(type) {
	case nil:
		return m.miss(nil, nil), nil
	case map[string]any:
		if value := from[name]; value != nil {
			return value, nil
		}
		return m.miss(from, name), nil
	case *schema.Object:
		if value := from.Get(name); value != nil {
			return value, nil
		}
		if from.Shape().Kind == schema.Map {
			return m.miss(nil, nil), nil
		}
		shape, found := from.Shape().LookupInFamily(name)
		if !found {
			return nil, fmt.Errorf("%s %s", Describe(from), lacks(name, from.Shape().FieldNames()))
		}
		if zero := shape.Zero(); zero != nil {
			return zero, nil
		}
		return m.miss(nil, nil), nil
	}
	return nil, fmt.Errorf("%s %s", Describe(from), lacks(name, nil))
}
