package inspect

import (
	"slices"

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

	counts map[markKind]int
}

type mark struct {
	Step int      `json:"step"`
	Kind markKind `json:"kind"`
}

// add takes in one step: the bot after it, which may be nil, and the notes that it made.
func (o *overview) add(bot *brain.Bot, notes []brain.Note) {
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
