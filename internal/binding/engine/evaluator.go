package engine

import (
	"errors"
	"iter"
	"math"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

// evaluator gives the values of formulas as the types that their keys need.
//
// A failure that follows from the state's types is the binding's mistake, and
// sticks in err. One that can come and go, with an absent value or with what
// another player put in a message, is a warning, and the value counts as absent.
type evaluator struct {
	*formula.Machine
	err     error
	lenient bool // every failure is a warning
	warn    func(error)
	warned  map[any]bool
}

func (e *evaluator) setPoint(variable string, p grid.Vec) { e.SetPoint(variable, p.X, p.Y) }

// warnOnce passes on the first warning about each subject.
func (e *evaluator) warnOnce(subject any, err error) {
	if !e.warned[subject] {
		e.warned[subject] = true
		e.warn(err)
	}
}

func (e *evaluator) fail(f file.Expr, err error) {
	if e.lenient || errors.Is(err, formula.ErrAbsent) {
		e.warnOnce(f, err)
	} else if e.err == nil {
		e.err = err
	}
}

func (e *evaluator) mustBe(f file.Expr, what string, value any) {
	if value != nil {
		e.fail(f, f.Errorf("this must be %s, not %s", what, formula.Describe(value)))
	}
}

func (e *evaluator) value(f file.Expr) any {
	if f == nil || e.err != nil {
		return nil
	}
	value, err := e.Eval(f)
	if err != nil {
		e.fail(f, err)
	}
	return value
}

// valueIfPresent is value, with no warning if something in it is absent.
func (e *evaluator) valueIfPresent(f file.Expr) any {
	if f == nil {
		return nil
	}
	value, err := e.Eval(f)
	if err != nil && !errors.Is(err, formula.ErrAbsent) {
		e.fail(f, err)
	}
	return value
}

// required is value, with a warning if there is none.
func (e *evaluator) required(f file.Expr) any {
	value := e.value(f)
	if value == nil && f != nil && e.err == nil && !e.warned[f] {
		e.fail(f, f.Errorf("%w", e.Absence()))
	}
	return value
}

func (e *evaluator) asNumber(f file.Expr, value any) protocol.Optional[float64] {
	n, ok := formula.Number(value)
	if !ok {
		e.mustBe(f, "a number", value)
	}
	if !ok || !(math.Abs(n) <= maxMagnitude) {
		return protocol.Optional[float64]{}
	}
	return protocol.Some(n)
}

func (e *evaluator) number(f file.Expr) protocol.Optional[float64] {
	if f == nil { // as most keys of an entity are
		return protocol.Optional[float64]{}
	}
	return e.asNumber(f, e.value(f))
}

// numberIfPresent is for a value that is expected to be absent at times.
func (e *evaluator) numberIfPresent(f file.Expr) protocol.Optional[float64] {
	return e.asNumber(f, e.valueIfPresent(f))
}

func (e *evaluator) numberOrZero(f file.Expr) float64 { return e.numberIfPresent(f).Value }

func (e *evaluator) point(x, y file.Expr) (grid.Vec, bool) {
	across, down := e.asNumber(x, e.required(x)), e.asNumber(y, e.required(y))
	return grid.Vec{X: across.Value, Y: down.Value}, across.Present && down.Present
}

// asScalar returns value if it is text, a number or a boolean, and else nil.
func (e *evaluator) asScalar(f file.Expr, value any) any {
	if !formula.IsScalar(value) {
		e.mustBe(f, "text or a number", value)
		return nil
	}
	return value
}

func (e *evaluator) asText(f file.Expr, value any) string { return formula.Text(e.asScalar(f, value)) }

func (e *evaluator) text(f file.Expr) string {
	if f == nil {
		return ""
	}
	return clip(e.asText(f, e.value(f)), maxNameBytes)
}

// truth returns fallback for a key that is not given, and false for nil.
func (e *evaluator) truth(f file.Expr, fallback bool) bool {
	if f == nil {
		return fallback
	}
	value := e.value(f)
	truth, ok := value.(bool)
	if !ok {
		e.mustBe(f, "true or false", value)
	}
	return truth
}

// attempt is value for a key where nil is a value too. It reports whether f gave one.
func (e *evaluator) attempt(f file.Expr) (any, bool) {
	value, err := e.Eval(f)
	if err != nil {
		e.fail(f, err)
	}
	return value, err == nil
}

// asPlain returns a copy of value that can be kept or sent.
func (e *evaluator) asPlain(f file.Expr, value any) (any, bool) {
	copied, err := formula.Plain(value)
	if err != nil {
		e.warnOnce(f, f.Errorf("%w", err))
		return nil, false
	}
	return copied, true
}

func (e *evaluator) plain(f file.Expr) (any, bool) {
	value, ok := e.attempt(f)
	if !ok {
		return nil, false
	}
	return e.asPlain(f, value)
}

// quantities appends the named numbers that are present.
func (e *evaluator) quantities(list protocol.Quantities, named file.NamedExprs) protocol.Quantities {
	for _, entry := range named {
		if n := e.number(entry.Value); n.Present {
			list = append(list, protocol.Quantity{Name: entry.Name, Value: n.Value})
		}
	}
	return list
}

// effects appends those that have time left. One that is only true has a second.
func (e *evaluator) effects(list protocol.Quantities, named file.NamedExprs) protocol.Quantities {
	for _, entry := range named {
		left := 0.0
		if value := e.value(entry.Value); value == true {
			left = 1
		} else if value != false {
			left = e.asNumber(entry.Value, value).Value
		}
		if left > 0 {
			list = append(list, protocol.Quantity{Name: entry.Name, Value: left})
		}
	}
	return list
}

func (e *evaluator) data(named file.NamedExprs) protocol.Data {
	if len(named) == 0 {
		return nil
	}
	data := make(protocol.Data, len(named))
	for _, entry := range named {
		data[entry.Name], _ = e.plain(entry.Value)
	}
	return data
}

// items goes through the items of from that pass where, with "it" and "key" set.
func (e *evaluator) items(from, where file.Expr) iter.Seq2[formula.Key, any] {
	return func(yield func(formula.Key, any) bool) {
		collection := e.value(from)
		if formula.IsScalar(collection) {
			e.mustBe(from, "a list, a map or an object", collection)
		}
		readsKey := e.Reads("key")
		for key, item := range formula.Items(collection) {
			e.Set("it", item)
			if readsKey && key.Named {
				e.SetText("key", key.Name)
			} else if readsKey {
				e.SetNumber("key", float64(key.Index))
			}
			if e.err != nil || e.truth(where, true) && !yield(key, item) {
				return
			}
		}
	}
}

// clip returns text as valid UTF-8 of at most limit bytes.
func clip(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
