package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/formula/tree"
)

const anyArity = -1

type function struct {
	arity int
	call  func(m *Machine, args []any) (any, error)
}

var functions = map[string]function{
	"$get":         {2, func(m *Machine, args []any) (any, error) { return m.get(args[0], args[1]) }},
	"$getAssigned": {2, getAssigned},
	"$unlessEmpty": {1, unlessEmpty},
	"$step":        {1, func(m *Machine, args []any) (any, error) { return args[0], m.spend(1) }},
	"$equal":       {2, func(_ *Machine, args []any) (any, error) { return equal(args[0], args[1]), nil }},
	"$differ":      {2, func(_ *Machine, args []any) (any, error) { return !equal(args[0], args[1]), nil }},
	"$in":          {2, isIn},
	"$remainder":   numeric(2, func(_ *Machine, n []float64) any { return n[0] - n[1]*math.Floor(n[0]/n[1]) }),

	"string":  {1, func(_ *Machine, args []any) (any, error) { return Text(args[0]), nil }},
	"len":     {1, length},
	"values":  listing(func(_ *Machine, _ []string, values []any) any { return values }),
	"keys":    listing(func(_ *Machine, keys []string, _ []any) any { return anyOf(keys) }),
	"first":   listing(func(m *Machine, _ []string, values []any) any { return m.itemAt(values, 0) }),
	"last":    listing(func(m *Machine, _ []string, values []any) any { return m.itemAt(values, len(values)-1) }),
	"flatten": {1, flatten},
	"split":   {2, split},
	"bytes":   {1, toBytes},
	"random":  {0, random},

	"min":   extreme(slices.Min),
	"max":   extreme(slices.Max),
	"clamp": numeric(3, func(_ *Machine, n []float64) any { return min(max(n[0], n[1]), n[2]) }),
	"sign":  numeric(1, func(_ *Machine, n []float64) any { return sign(n[0]) }),
	"sqrt":  numeric(1, func(_ *Machine, n []float64) any { return math.Sqrt(n[0]) }),
	"sin":   numeric(1, func(_ *Machine, n []float64) any { return math.Sin(n[0]) }),
	"cos":   numeric(1, func(_ *Machine, n []float64) any { return math.Cos(n[0]) }),
	"atan2": numeric(2, func(_ *Machine, n []float64) any { return math.Atan2(n[0], n[1]) }),
	"hypot": numeric(2, func(_ *Machine, n []float64) any { return math.Hypot(n[0], n[1]) }),
	"bit":   numeric(2, func(_ *Machine, n []float64) any { return math.Mod(math.Floor(n[0]/math.Exp2(n[1])), 2) != 0 }),
	"angle": numeric(2, func(m *Machine, n []float64) any { return m.angles.AngleOf(n[0], n[1]) }),
	"wrap":  numeric(1, func(m *Machine, n []float64) any { return math.Remainder(n[0], m.angles.FullTurn()) }),
	"direction": numeric(1, func(m *Machine, n []float64) any {
		x, y := m.angles.DirectionOf(n[0])
		return map[string]any{"x": x, "y": y}
	}),
}

func numeric(arity int, of func(*Machine, []float64) any) function {
	return function{arity, func(m *Machine, args []any) (any, error) {
		m.numbers = m.numbers[:0]
		for _, arg := range args {
			n, ok := Number(arg)
			if !ok {
				return nil, fmt.Errorf("%s is not a number", Describe(arg))
			}
			m.numbers = append(m.numbers, n)
		}
		return of(m, m.numbers), nil
	}}
}

// extreme makes a function of several numbers, or of one list or map of them.
// With no numbers it gives nil.
func extreme(pick func([]float64) float64) function {
	ofNumbers := numeric(anyArity, func(_ *Machine, n []float64) any { return pick(n) })
	return function{anyArity, func(m *Machine, args []any) (_ any, err error) {
		if len(args) == 1 && !IsScalar(args[0]) {
			_, args, err = m.open(args[0])
		}
		if err != nil || len(args) == 0 {
			return m.miss(), err
		}
		return ofNumbers.call(m, args)
	}}
}

func getAssigned(m *Machine, args []any) (any, error) {
	m.defaulted = false
	value, err := m.get(args[0], args[1])
	if m.defaulted {
		m.defaulted = false
		return nil, err
	}
	return value, err
}

// unlessEmpty turns what JavaScript takes for false into nil.
func unlessEmpty(_ *Machine, args []any) (any, error) {
	if value := args[0]; !equal(value, false) && !equal(value, 0) && !equal(value, "") {
		return value, nil
	}
	return nil, nil
}

func random(m *Machine, _ []any) (any, error) {
	if m.Random == nil {
		return nil, errors.New("random() is not available here")
	}
	return m.Random(), nil
}

func toBytes(m *Machine, args []any) (any, error) {
	_, values, err := m.open(args[0])
	data := make([]byte, len(values))
	for i, value := range values {
		n, ok := Number(value)
		if !ok || !(n >= 0 && n < 256) {
			return nil, fmt.Errorf("%s is not a number from 0 to 255", Describe(value))
		}
		data[i] = byte(n)
	}
	return data, err
}

// listing makes a function of one list or map. Nil is an empty list.
func listing(of func(m *Machine, keys []string, values []any) any) function {
	return function{1, func(m *Machine, args []any) (any, error) {
		keys, values, err := m.open(args[0])
		if err != nil {
			return nil, err
		}
		return of(m, keys, values), nil
	}}
}

// open returns the entries of a list or map, and counts a step for each.
func (m *Machine) open(collection any) ([]string, []any, error) {
	if IsScalar(collection) {
		return nil, nil, fmt.Errorf("%s is not a list or a map", Describe(collection))
	}
	if err := m.spend(Len(collection)); err != nil { // before the keys of a map are sorted
		return nil, nil, err
	}
	keys, values := entries(collection)
	return keys, values, nil
}

func (m *Machine) itemAt(values []any, i int) any {
	if len(values) == 0 {
		return m.miss()
	}
	return values[i]
}

func anyOf(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

func sign(n float64) float64 {
	if n == 0 {
		return 0
	}
	return math.Copysign(1, n)
}

// equal compares scalars by value and the state's objects by identity. Other
// lists and maps equal nothing.
func equal(a, b any) bool {
	if x, ok := Number(a); ok {
		y, ok := Number(b)
		return ok && x == y
	}
	switch a.(type) {
	case nil, bool, string, tree.Object:
		return a == b
	}
	return false
}

// isIn looks for an item in a list, or a key in a map.
func isIn(m *Machine, args []any) (any, error) {
	keys, values, err := m.open(args[1])
	if keys != nil {
		return slices.Contains(keys, Text(args[0])), err
	}
	return slices.ContainsFunc(values, func(item any) bool { return equal(args[0], item) }), err
}

func length(_ *Machine, args []any) (any, error) {
	if _, isText := args[0].(string); IsScalar(args[0]) && !isText {
		return nil, fmt.Errorf("%s has no length", Describe(args[0]))
	}
	return Len(args[0]), nil
}

// split stands in for the library's, whose list is of another type than all others.
func split(m *Machine, args []any) (any, error) {
	parts := strings.SplitN(Text(args[0]), Text(args[1]), maxSteps+1)
	return anyOf(parts), m.spend(len(parts))
}

// flatten joins a collection of collections into one list.
func flatten(m *Machine, args []any) (any, error) {
	_, outer, err := m.open(args[0])
	var joined []any
	for i := 0; i < len(outer) && err == nil; i++ {
		var inner []any
		_, inner, err = m.open(outer[i])
		joined = append(joined, inner...)
	}
	return joined, err
}
