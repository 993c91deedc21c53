package brain

import (
	"fmt"
	"slices"

	"github.com/squadmate/squadmate/brain/fsm"
	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/files/suggest"
)

// decider is the running state of one bot's brain file.
type decider struct {
	def       *Definition
	bot       *Bot
	table     *goap.Table[*Bot]
	measures  []measurement // one for each registered condition
	sets      []filledSet
	evaluator evaluator
	schemeOn  []bool
	storage   []any      // one for each registered scheme; nil if it keeps none
	handlers  []handlers // of each storage
	root      task.Slot[*Bot]
	running   []*guardedAction                // started and not yet stopped
	planners  []instance[*goap.Planner[*Bot]] // made so far, outer ones first
	machines  []instance[*fsm.Machine[*Bot]]

	asked        bool               // a part has called Holds since the answers were last forgotten
	busy         bool               // tasks are being stepped or stopped
	interrupted  bool               // interrupt was called while busy
	interruption string             // its reason
	faults       map[string]float64 // when each faulty part was last noted
}

// instance is one bot's planner or machine, with its name in the brain file.
type instance[T any] struct {
	name string
	task T
}

type measurement struct {
	value float64
	taken bool // in this tick
}

// newDecider returns the decider that the caller must store in b.decider.
func (d *Definition) newDecider(b *Bot) *decider {
	made := &decider{
		def: d, bot: b, table: d.conditions.NewTable(), measures: make([]measurement, len(d.registry.conditions)),
		sets:     make([]filledSet, len(d.sets)),
		schemeOn: make([]bool, len(d.schemes)), storage: make([]any, len(d.schemes)), handlers: make([]handlers, len(d.schemes)),
	}
	for i, use := range d.schemes {
		made.schemeOn[i] = use.on
		if newStorage := d.registry.schemes[i].New; newStorage != nil {
			made.storage[i] = newStorage()
			made.handlers[i] = handlersOf(made.storage[i])
			use.settings.CopyTo(made.storage[i])
		}
	}
	return made
}

// beginTick forgets the values of the conditions.
func (d *decider) beginTick() {
	d.table.Forget()
	clear(d.measures)
	for i := range d.sets {
		d.sets[i].fresh = false
	}
	d.asked = false
}

// step decides and acts for one tick.
func (d *decider) step() {
	if d.root.Task == nil {
		d.root.Task = d.def.start(d.bot)
	}
	d.busy = true
	d.table.Track(d.bot)
	d.root.Step(d.bot)
	d.busy = false
	if d.interrupted {
		d.interrupt(d.interruption)
	}
}

// interrupt stops every running task, and lets failed actions be tried again.
// Called from inside a task, it takes effect at the end of the step.
func (d *decider) interrupt(reason string) {
	if d.busy {
		d.interrupted = true
		d.interruption = reason
		return
	}
	if d.root.Started() {
		d.bot.note(NoteAction, "stop", reason)
	}
	d.busy = true
	d.root.Stop(d.bot)
	d.busy, d.interrupted = false, false
	for _, planner := range d.planners {
		planner.task.Reset()
	}
}

func (d *decider) isOn(scheme int) bool { return scheme == noScheme || d.schemeOn[scheme] }

// Storage returns the bot's storage of the scheme whose New returns a *T, also
// if that scheme is off or the brain does not list it. It panics if no such
// scheme is registered.
func Storage[T any](b *Bot) *T {
	for _, storage := range b.decider.storage {
		if typed, ok := storage.(*T); ok {
			return typed
		}
	}
	panic(fmt.Sprintf("brain: no registered scheme stores a %T", (*T)(nil)))
}

// Holds reports whether a condition, or "not " and a condition, is true in this
// tick. One that the brain does not know is false, and is noted as a warning.
//
// Schemes catch up with a tick in [TickHandler.OnTick]. In the handlers before
// that, a scheme's condition may still answer for the last tick; such an answer
// is not kept for the decision.
func (b *Bot) Holds(condition string) bool {
	d := b.decider
	fact, known := d.def.conditions.Fact(condition)
	if !known && d.shouldNoteFault(condition) {
		b.note(NoteWarning, condition, "the brain has no such condition"+suggest.Hint(condition, d.def.conditionNames))
	}
	d.asked = true
	return known && d.table.Holds(b, fact)
}

// SwitchScheme turns a scheme that the brain lists on or off, from now on.
func (b *Bot) SwitchScheme(name string, on bool) error {
	d := b.decider
	i := d.def.registry.schemeIndex(name)
	if i == noScheme || !d.def.schemes[i].listed {
		return fmt.Errorf("brain %s does not list a scheme %q%s", d.def.name, name, suggest.Hint(name, d.def.file.Schemes.Names()))
	}
	if d.schemeOn[i] != on {
		d.schemeOn[i] = on
		for _, condition := range d.def.schemes[i].conditions {
			fact, _ := d.def.conditions.Fact(condition)
			d.table.Expire(fact)
		}
	}
	return nil
}

// ReplaceCondition makes test the evaluator of a condition, for this bot and
// from now on. A nil test brings back the original.
func (b *Bot) ReplaceCondition(name string, test func(*Bot) bool) error {
	def := b.decider.def
	if !slices.Contains(def.conditionNames, name) {
		return fmt.Errorf("brain %s has no condition %q%s", def.name, name, suggest.Hint(name, def.conditionNames))
	}
	if test != nil {
		scheme := slices.IndexFunc(def.schemes, func(s schemeUse) bool { return slices.Contains(s.conditions, name) })
		test = guardTest(name, scheme, test)
	}
	fact, _ := def.conditions.Fact(name)
	b.decider.table.Replace(fact, test)
	return nil
}
