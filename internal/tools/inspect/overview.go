package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/squadmate/squadmate/brain"
)

// maxMarks is the most marks of one kind. Later ones are dropped.
const maxMarks = 2000

// markKind is a kind of event that the page can jump to.
type markKind string

const (
	markDeath markKind = "death"
	markStuck markKind = "stuck" // moves had no effect, or a trip was given up
	markPlan  markKind = "plan"  // a goal had no plan, or a step of one failed
)

// overview is what the slider shows of a recording: its length and its marks.
type overview struct {
	Steps    int     `json:"steps"`
	TickRate decimal `json:"tickRate"`
	Marks    []mark  `json:"marks"` // in order

	Difference *Difference `json:"difference,omitempty"`

	counts  map[markKind]int
	moments []moment // of each step
}

// Difference is the first command of a replay that is not the recorded one.
type Difference struct {
	Step     int    `json:"step"`
	Recorded string `json:"recorded"`
	Replayed string `json:"replayed"`
}

type moment struct {
	world int
	tick  int64
}

// stepOf returns the step that answered a tick, or the next if that was skipped.
// With no world it takes the first that has the tick.
func (o *overview) stepOf(tickText, worldText string) (int, error) {
	tick, tickErr := strconv.ParseInt(tickText, 10, 64)
	world, worldErr := strconv.Atoi(cmp.Or(worldText, "0"))
	if tickErr != nil || worldErr != nil {
		return 0, errors.New("tick and world must be whole numbers")
	}
	for step, m := range o.moments {
		before := o.moments[max(step-1, 0)]
		skipped := before.world == m.world && before.tick < tick && tick < m.tick
		if (m.tick == tick || skipped) && (world == 0 || world == m.world) {
			return step, nil
		}
	}
	return 0, fmt.Errorf("the recording has no tick %d; it runs from tick %d to tick %d", tick, o.moments[0].tick, o.moments[o.Steps-1].tick)
}

type mark struct {
	Step int      `json:"step"`
	Kind markKind `json:"kind"`
}

// add takes in one step: the bot after it, which may be nil, and the notes that it made.
func (o *overview) add(at moment, bot *brain.Bot, notes []brain.Note) {
	o.moments = append(o.moments, at)
	first := len(o.Marks)
	for _, note := range notes {
		m := mark{o.Steps, markFor(bot, note)}
		if m.Kind != "" && o.counts[m.Kind] < maxMarks && !slices.Contains(o.Marks[first:], m) {
			o.Marks = append(o.Marks, m)
			o.counts[m.Kind]++
		}
	}
	if bot != nil {
		o.TickRate = decimal(1 / bot.TickSpan())
	}
	o.Steps++
}

func markFor(bot *brain.Bot, note brain.Note) markKind {
	switch {
	case note.Kind == brain.NoteDeath:
		return markDeath
	case note.Kind == brain.NoteStuck, note.Kind == brain.NotePath:
		return markStuck
	case note.Kind == brain.NoteNoPlan, note.Kind == brain.NoteAction && bot != nil && isSetAside(bot, note.Subject):
		return markPlan
	}
	return ""
}

// isSetAside tells the note of an action that has failed from that of one that starts.
func isSetAside(bot *brain.Bot, action string) bool {
	return slices.ContainsFunc(bot.Decisions().Planners, func(p brain.PlannerState) bool { return slices.Contains(p.SetAside, action) })
}
