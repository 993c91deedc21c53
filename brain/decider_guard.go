package brain

import (
	"fmt"
	"math"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/task"
)

// Every call into a registered part goes through this file, which skips the
// part while its scheme is off, and turns a panic into a note.

// faultNoteInterval is how many seconds pass before the same part's fault is noted again.
const faultNoteInterval = 30

// guardedAction is one bot's task for one use of an action.
type guardedAction struct {
	*boundAction
	task    Task // made on first use, and again after a panic
	started bool
	healthy bool // no call of this run has panicked
}

func (a *guardedAction) Start(b *Bot) {
	a.healthy = false
	if !b.decider.isOn(a.scheme) {
		return
	}
	defer b.decider.catch("action", a.name)
	if a.task == nil {
		made := a.part.New()
		a.parameters.CopyTo(made)
		a.task = made
	}
	a.started = true
	b.decider.running = append(b.decider.running, a)
	a.task.Start(b)
	a.healthy = true
}

func (a *guardedAction) Step(b *Bot) (status task.Status) {
	status = task.Failed
	if !a.healthy || !b.decider.isOn(a.scheme) {
		return status
	}
	defer b.decider.catch("action", a.name)
	a.healthy = false
	status = min(a.task.Step(b), task.Failed)
	a.healthy = true
	return status
}

func (a *guardedAction) Stop(b *Bot) {
	if !a.started {
		return
	}
	defer b.decider.catch("action", a.name)
	stopping := a.task
	a.started = false
	b.decider.running = slices.DeleteFunc(b.decider.running, func(other *guardedAction) bool { return other == a })
	a.task = nil
	stopping.Stop(b)
	if a.healthy {
		a.task = stopping
	}
}

// guardTest returns test, but false while the scheme is off or if it panics.
func guardTest(name string, scheme int, test func(*Bot) bool) func(*Bot) bool {
	return func(b *Bot) bool {
		defer b.decider.catch("condition", name)
		return b.decider.isOn(scheme) && test(b)
	}
}

// measure returns the value of a registered measure in this tick. It is NaN
// while the measure's scheme is off, or if it panics.
func (d *decider) measure(i int) float64 {
	if !d.isOn(d.def.registry.conditions[i].scheme) {
		return math.NaN()
	}
	if !d.measures[i].taken {
		d.takeMeasure(i)
	}
	return d.measures[i].value
}

func (d *decider) takeMeasure(i int) {
	condition := &d.def.registry.conditions[i].part
	defer d.catch("condition", condition.Name)
	d.measures[i] = measurement{math.NaN(), true}
	d.measures[i].value = condition.Measure(d.bot)
}

func (d *decider) visitScheme(i int, visit func(storage any)) {
	defer d.catch("scheme", d.def.registry.schemes[i].Name)
	visit(d.storage[i])
}

// catch, when deferred, recovers from a panic and notes it.
func (d *decider) catch(kind, name string) {
	if cause := recover(); cause != nil && d.shouldNoteFault(kind+" "+name) {
		d.bot.note(NotePanic, name, fmt.Sprintf("the %s panicked%s: %v", kind, panicPlace(), cause))
	}
}

// shouldNoteFault is true at most once in faultNoteInterval for each part, so
// that one that fails on every tick does not flood the log.
func (d *decider) shouldNoteFault(part string) bool {
	const mostRemembered = 256
	now := d.bot.Now()
	if last, known := d.faults[part]; known && now >= last && now-last < faultNoteInterval {
		return false
	}
	if d.faults == nil || len(d.faults) == mostRemembered {
		d.faults = map[string]float64{}
	}
	d.faults[part] = now
	return true
}

// panicPlace returns " at file.go:12" for the panic under way.
func panicPlace() string {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	panicking := false
	for {
		frame, more := frames.Next()
		inRuntime := strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/runtime/")
		if panicking && !inRuntime {
			return fmt.Sprintf(" at %s:%d", path.Base(frame.File), frame.Line)
		}
		if !more {
			return ""
		}
		panicking = panicking || frame.Function == "runtime.gopanic"
	}
}
