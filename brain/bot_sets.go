package brain

import (
	"cmp"
	"math"
	"slices"

	"github.com/squadmate/squadmate/perception"
)

// maxMembers is how many things, the nearest first, a set's expressions are tried on.
const maxMembers = 512

// SetName is an action's parameter that names one of the brain's `sets`. The loader checks it.
type SetName string

// filledSet is what a set holds in this tick.
type filledSet struct {
	fresh    bool
	members  []*perception.Memory // the best first
	ranked   []rankedMemory       // memory for sorting
	distance float64              // of the nearest; infinite without one
}

type rankedMemory struct {
	*perception.Memory
	score float64
}

func bestFirst(a, b rankedMemory) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.ID, b.ID))
}

// Set returns the things in one of the brain's `sets`, the best first. An unknown name has none.
func (b *Bot) Set(name SetName) []*perception.Memory {
	if i := b.def.setIndex(string(name)); i >= 0 {
		return b.fillSet(i).members
	}
	return nil
}

// fillSet does its work at most once a tick.
func (b *Bot) fillSet(i int) *filledSet {
	s, filled := &b.def.sets[i], &b.decider.sets[i]
	if filled.fresh {
		return filled
	}
	ranked := b.candidates(s, filled.ranked[:0])
	if s.where != nil {
		ranked = slices.DeleteFunc(ranked, func(r rankedMemory) bool { return !b.test(s.where, r.Memory) })
	}
	for i := range ranked {
		if m := ranked[i].Memory; s.score != nil {
			ranked[i].score = b.calculate(s.score, m)
		} else {
			ranked[i].score = -b.costOf(m)
		}
	}
	slices.SortFunc(ranked, bestFirst)

	*filled = filledSet{fresh: true, members: filled.members[:0], ranked: ranked, distance: math.Inf(1)}
	for _, r := range ranked {
		filled.members = append(filled.members, r.Memory)
		filled.distance = min(filled.distance, b.distanceOf(r.Memory))
	}
	return filled
}

// candidates appends the things that a set lets in, before its expressions.
func (b *Bot) candidates(s *set, to []rankedMemory) []rankedMemory {
	for _, m := range b.world.Memories() {
		present := m.Alive() && !m.Checked && b.distanceOf(m) <= s.within
		if present && lets(s.kinds, string(m.Kind)) && lets(s.classes, m.Class) && lets(s.items, m.Item) &&
			(lets(s.teams, m.Team) || lets(s.teams, sideOf(m))) {
			to = append(to, rankedMemory{m, -b.distanceOf(m)})
		}
	}
	if len(to) > maxMembers {
		slices.SortFunc(to, bestFirst)
	}
	return to[:min(len(to), maxMembers)]
}

func lets(list []string, word string) bool { return len(list) == 0 || slices.Contains(list, word) }

// sideOf returns the word that a set's `team` may have in place of a team's name.
func sideOf(m *perception.Memory) string {
	switch {
	case m.Friendly:
		return "own"
	case m.Hostile || m.Team != "":
		return "enemy"
	}
	return "none"
}

func (b *Bot) distanceOf(m *perception.Memory) float64 { return m.Pos.Dist(b.Pos()) }

func (b *Bot) costOf(m *perception.Memory) float64 { return b.TravelCost(Trip{To: m.Pos}) }
