package brain

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/perception"
)

// The variables of an expression, beside the sets.
const (
	selfVariable  = "self"
	itemVariable  = "it"
	nowVariable   = "now"
	rulesVariable = "rules"
)

// expression is a formula of a brain file, ready to evaluate.
type expression struct {
	*formula.Formula
	owner string // the set or condition that it belongs to
	sets  []int  // those that it reads
}

// evaluator is one bot's state of its brain's expressions.
type evaluator struct {
	machine *formula.Machine // made on first use
	faulty  []*expression    // those whose fault has been noted
}

// test evaluates an expression that is true or false. One that fails is false.
func (b *Bot) test(e *expression, it *perception.Memory) bool {
	value := b.evaluate(e, it)
	truth, ok := value.(bool)
	if !ok && value != nil {
		b.noteFault(e, e.Errorf("the expression gives %s, not true or false", formula.Describe(value)))
	}
	return truth
}

// calculate evaluates an expression that is a number. One that fails is NaN.
func (b *Bot) calculate(e *expression, it *perception.Memory) float64 {
	value := b.evaluate(e, it)
	if number, ok := formula.Number(value); ok {
		return number
	}
	if value != nil {
		b.noteFault(e, e.Errorf("the expression gives %s, not a number", formula.Describe(value)))
	}
	return math.NaN()
}

// evaluate returns nil for an expression that fails.
func (b *Bot) evaluate(e *expression, it *perception.Memory) any {
	for _, i := range e.sets {
		b.fillSet(i) // first, as it evaluates on the same machine
	}
	state := &b.decider.evaluator
	if state.machine == nil {
		state.machine = b.newMachine()
	}
	state.machine.SetNumber(nowVariable, b.Now())
	if it != nil {
		state.machine.Set(itemVariable, memoryFields.of(b, it))
	}
	value, err := state.machine.Eval(e.Formula)
	if err != nil {
		b.noteFault(e, err)
	}
	return value
}

func (b *Bot) newMachine() *formula.Machine {
	machine := formula.NewMachine(radians{}, formula.Names{nowVariable: true})
	machine.Random = b.random.Float64
	machine.UnassignedIsNil = true
	machine.Set(selfVariable, selfFields.of(b, b.Self()))
	machine.Set(rulesVariable, rulesFields.of(b, b.Rules()))
	for i := range b.def.sets {
		machine.Set(b.def.sets[i].name, setFields.of(b, &b.decider.sets[i]))
	}
	return machine
}

// noteFault warns once of each expression.
func (b *Bot) noteFault(e *expression, err error) {
	if state := &b.decider.evaluator; !slices.Contains(state.faulty, e) {
		state.faulty = append(state.faulty, e)
		b.Warn(e.owner, err.Error())
	}
}

// radians implements formula.Angles as the protocol measures them.
type radians struct{}

func (radians) AngleOf(x, y float64) float64 { return grid.Vec{X: x, Y: y}.Angle() }
func (radians) FullTurn() float64            { return 2 * math.Pi }

func (radians) DirectionOf(angle float64) (x, y float64) {
	heading := grid.Heading(angle)
	return heading.X, heading.Y
}
