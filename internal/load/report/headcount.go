package report

import (
	"cmp"
	"slices"
	"time"
)

const maxHeadcountChanges = 1024

// Headcount is how many bots of a process were playing, at every multiple of a
// step since 1970. Processes thus count at the same moments, and their sum is
// never more than really played together. When there are too many changes to
// keep, the step doubles.
type Headcount struct {
	StepMillis int64      `json:"step_ms"` // a power of two
	Changes    [][2]int64 `json:"changes"` // Unix milliseconds, and the bots from then on
}

// Set says how many bots play from a time on. Times must not go back.
func (h *Headcount) Set(at time.Time, bots int) {
	h.StepMillis = max(h.StepMillis, 1)
	h.set(at.UnixMilli(), int64(bots))
	for len(h.Changes) > maxHeadcountChanges {
		*h = h.sampled(2 * h.StepMillis)
	}
}

func (h *Headcount) set(millis, bots int64) {
	moment := (millis + h.StepMillis - 1) / h.StepMillis * h.StepMillis
	if last := len(h.Changes) - 1; last >= 0 && h.Changes[last][0] >= moment {
		h.Changes[last][1] = bots
		return
	}
	h.Changes = append(h.Changes, [2]int64{moment, bots})
}

// sampled returns a copy at a step that is the same or longer.
func (h Headcount) sampled(stepMillis int64) Headcount {
	coarse := Headcount{StepMillis: stepMillis}
	for _, change := range h.Changes {
		coarse.set(change[0], change[1])
	}
	return coarse
}

// headcount takes a process that saved none to have had all its bots throughout.
// That of an unfinished process ends where its report does.
func (p *Process) headcount(stepMillis int64) Headcount {
	count := p.Playing.sampled(stepMillis)
	if len(count.Changes) == 0 {
		count.set(p.Started.UnixMilli(), int64(p.Bots))
	}
	count.set(p.Ended.UnixMilli(), 0)
	return count
}

// Bots returns the most bots that played at the same moment.
func (r *Report) Bots() int {
	most, step := 0, int64(1)
	for i := range r.Processes {
		most = max(most, r.Processes[i].Bots)
		step = max(step, r.Processes[i].Playing.StepMillis)
	}
	type move struct{ millis, bots int64 } // bots that came, or went if negative
	var moves []move
	for i := range r.Processes {
		before := int64(0)
		for _, change := range r.Processes[i].headcount(step).Changes {
			moves = append(moves, move{change[0], change[1] - before})
			before = change[1]
		}
	}
	slices.SortFunc(moves, func(a, b move) int { return cmp.Or(cmp.Compare(a.millis, b.millis), cmp.Compare(a.bots, b.bots)) })
	playing := 0
	for _, m := range moves {
		playing += int(m.bots)
		most = max(most, playing)
	}
	return most
}
