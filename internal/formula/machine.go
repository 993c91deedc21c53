package formula

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/vm"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula/tree"
)

// ErrAbsent is in the chain of an error that may come from a value that was
// absent just then, such as an entry that has left its map.
var ErrAbsent = errors.New("a value is absent")

var (
	errTooLong     = fmt.Errorf("the expression visits more than the limit of %d items", maxSteps)
	errNoAllowance = fmt.Errorf("%w, since the expressions of one tick or message together visit too many items", ErrAbsent)
)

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
	Random func() float64 // from 0 up to 1, for random(); may be nil
	// UnassignedIsNil makes a primitive field of typed state that has no value
	// read as nil, and not as 0, "" or false.
	UnassignedIsNil bool

	variables []any // by slot
	read      Names
	angles    Angles
	vm        vm.VM
	allowance int // steps that are left for all evaluations
	progress

	// Memory that evaluations use again.
	assembled   map[*Formula]any // the value of each YAML list or map
	environment map[string]any   // of the virtual machine
	numbers     []float64        // a function's arguments
	arguments   []any            // of the calls that a closure has under way
}

// progress is the work of one evaluation, and what it has looked for in vain.
type progress struct {
	steps      int
	defaulted  bool // it read a field with no value as zero
	missed     bool
	missedIn   map[string]any // nil unless it was a key of a plain map
	missedName string
}

// NewMachine returns a machine whose variables are all nil, for formulas that
// read none but those in read.
func NewMachine(angles Angles, read Names) *Machine {
	m := &Machine{angles: angles, read: read, allowance: math.MaxInt, vm: vm.VM{MemoryBudget: maxMemory}, assembled: map[*Formula]any{}}
	m.environment = map[string]any{}
	return m
}

// Eval returns the value of f. It may share memory with the variables, and the
// next evaluation of f may change it.
func (m *Machine) Eval(f *Formula) (any, error) {
	m.progress = progress{}
	if f == nil {
		return nil, nil
	}
	return m.eval(f)
}

func (m *Machine) eval(f *Formula) (any, error) {
	if f.closure != nil {
		before := m.progress
		if value, ok := f.closure(m); ok {
			return value, nil
		}
		m.progress = before
		m.arguments = slices.Delete(m.arguments, 0, len(m.arguments))
	}
	if f.program == nil {
		return m.assemble(f)
	}
	value, err := m.vm.Run(f.program, m.environmentOf(f))
	if err == nil {
		return value, nil
	}
	if m.missed && !errors.Is(err, errTooLong) {
		return nil, fmt.Errorf("%w (%w)", f.place(err), m.Absence())
	}
	return nil, f.place(err)
}

// assemble evaluates a YAML list, map or null.
func (m *Machine) assemble(f *Formula) (any, error) {
	if f.node.IsNull() {
		return nil, nil
	}
	whole := m.assembled[f]
	if whole == nil {
		whole = make([]any, len(f.parts))
		if f.node.Kind == yamlfile.Map {
			whole = map[string]any{}
		}
		m.assembled[f] = whole
	}
	for i, part := range f.parts {
		value, err := m.eval(part)
		if err != nil {
			return nil, err
		}
		if list, ok := whole.([]any); ok {
			list[i] = value
		} else {
			whole.(map[string]any)[f.node.Entries[i].Key] = value
		}
	}
	return whole, nil
}

// Absence returns [ErrAbsent], with what the last evaluation did not find.
func (m *Machine) Absence() error {
	if m.missedIn != nil {
		return fmt.Errorf("%w: a map %s", ErrAbsent, lacks(m.missedName, slices.Sorted(maps.Keys(m.missedIn))))
	}
	return ErrAbsent
}

// Defaulted reports whether the last evaluation read a field that has no value as 0, "" or false.
func (m *Machine) Defaulted() bool { return m.defaulted }

// miss notes that something was absent, and returns the nil that stands for it.
func (m *Machine) miss() any {
	m.missed = true
	return nil
}

func (m *Machine) spend(steps int) error {
	m.steps += steps
	if m.steps > maxSteps {
		return errTooLong
	}
	m.allowance -= steps
	if steps > 0 && m.allowance < 0 {
		return errNoAllowance
	}
	return nil
}

// Allow limits the items that all evaluations together may visit, until the next
// call. Those that go beyond it fail with [ErrAbsent].
func (m *Machine) Allow(items int) { m.allowance = items }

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
		return m.miss(), nil
	}
	return list[int(position)], nil
}

// field reads a primitive that the server never assigned as 0, "" or false.
func (m *Machine) field(from any, name string) (any, error) {
	switch from := from.(type) {
	case nil:
		return m.miss(), nil
	case map[string]any:
		if value := from[name]; value != nil {
			return value, nil
		}
		if m.missedIn == nil {
			m.missedIn, m.missedName = from, name
		}
		return m.miss(), nil
	case tree.Object:
		if value := from.Get(name); value != nil {
			return value, nil
		}
		if from.Shape().Kind == tree.Map {
			return m.miss(), nil
		}
		shape, found := from.Shape().LookupInFamily(name)
		if !found {
			return nil, fmt.Errorf("%s %s", Describe(from), lacks(name, from.Shape().FieldNames()))
		}
		if zero := shape.Zero(); zero != nil && !m.UnassignedIsNil {
			m.defaulted = true
			return zero, nil
		}
		return m.miss(), nil
	}
	return nil, fmt.Errorf("%s %s", Describe(from), lacks(name, nil))
}
