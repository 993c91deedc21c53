package perception

import (
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// memoriesAtOnce are allocated side by side, so that growing takes few ticks.
const memoriesAtOnce = 8

// store keeps memories in order of id, and reuses those that are forgotten.
//
// Most memories are of things that lie still and out of sight. Among a thousand
// bots none of them is in the processor's cache, so a tick leaves them alone
// and reads only their entries.
type store struct {
	all     []*Memory
	entries []entry   // entries[i] belongs to all[i]
	active  []*Memory // as of the last sweep; see [World.Active]
	cursor  int       // after the last one found: servers mostly list in order of id
	spare   []*Memory
	unused  []Memory
	ranked  []*Memory // scratch for trim
}

type entry struct {
	id       protocol.ID
	state    entryState
	location location // of one that is dormant
}

type entryState uint8

const (
	awake     entryState = iota // active, or changed since the last sweep
	dormant                     // kept until its location is seen empty
	permanent                   // never forgotten
	reserved                    // blank, and about to be woken
)

// search returns where the memory with that id is, or would be.
func (s *store) search(id protocol.ID) (i int, found bool) {
	// This is [slices.BinarySearchFunc] written out, which would copy each entry that it compares.
	i = s.cursor
	if i >= len(s.entries) || s.entries[i].id != id {
		i = 0
		for end := len(s.entries); i < end; {
			if middle := (i + end) / 2; s.entries[middle].id < id {
				i = middle + 1
			} else {
				end = middle
			}
		}
	}
	s.cursor = i + 1
	return i, i < len(s.entries) && s.entries[i].id == id
}

// find returns the memory with that id, or nil.
func (s *store) find(id protocol.ID) *Memory {
	if i, found := s.search(id); found {
		return s.all[i]
	}
	return nil
}

// wake returns the memory with that id, for the caller to change. It is blank unless it was known.
func (s *store) wake(id protocol.ID) (m *Memory, known bool) {
	i, known := s.search(id)
	if !known {
		s.all = slices.Insert(s.all, i, s.blank())
		s.entries = slices.Insert(s.entries, i, entry{id: id})
	}
	known = known && s.entries[i].state != reserved
	s.entries[i].state = awake
	return s.all[i], known
}

// reserve adds a blank memory for each new id, in one pass. The caller must
// wake them all. It overwrites ids.
func (s *store) reserve(ids []protocol.ID) {
	ids = slices.DeleteFunc(ids, func(id protocol.ID) bool { return s.find(id) != nil })
	slices.Sort(ids)
	ids = slices.Compact(ids)
	old, total := len(s.all), len(s.all)+len(ids)
	s.all = slices.Grow(s.all, len(ids))[:total]
	s.entries = slices.Grow(s.entries, len(ids))[:total]
	for i := total - 1; len(ids) > 0; i-- {
		if id := ids[len(ids)-1]; old == 0 || s.entries[old-1].id < id {
			s.all[i], s.entries[i] = s.blank(), entry{id: id, state: reserved}
			ids = ids[:len(ids)-1]
		} else {
			old--
			s.all[i], s.entries[i] = s.all[old], s.entries[old]
		}
	}
}

// wakeAll returns all memories, for the caller to change.
func (s *store) wakeAll() []*Memory {
	for i := range s.entries {
		s.entries[i].state = awake
	}
	return s.all
}

func (s *store) blank() (m *Memory) {
	if last := len(s.spare) - 1; last >= 0 {
		m = s.spare[last]
		s.spare = s.spare[:last]
		return m
	}
	if len(s.unused) == 0 {
		s.unused = make([]Memory, memoriesAtOnce)
	}
	m = &s.unused[0]
	s.unused = s.unused[1:]
	return m
}

// sweep forgets the memories for which wanted is false, and lists the active ones.
func (s *store) sweep(wanted func(*entry, *Memory) bool) {
	kept := 0
	s.active = s.active[:0]
	for i, m := range s.all {
		e := &s.entries[i]
		if !wanted(e, m) {
			*m = Memory{Entity: protocol.Entity{Effects: m.Effects[:0]}}
			s.spare = append(s.spare, m)
			continue
		}
		if e.state == awake {
			s.active = append(s.active, m)
		}
		if kept != i {
			s.all[kept] = m
			s.entries[kept] = *e
		}
		kept++
	}
	s.all, s.entries = s.all[:kept], s.entries[:kept]
}

// trim forgets the least useful memories beyond limit, for a bot at pos.
// Landmarks do not count.
func (s *store) trim(limit int, pos grid.Vec) {
	if len(s.all) <= limit {
		return
	}
	byUse := func(a, b *Memory) int {
		if order := cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.LastSeen, a.LastSeen)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Pos.Dist(pos), b.Pos.Dist(pos)), cmp.Compare(a.ID, b.ID))
	}
	s.ranked = slices.DeleteFunc(append(s.ranked[:0], s.all...), func(m *Memory) bool { return m.Landmark })
	if len(s.ranked) <= limit {
		return
	}
	slices.SortFunc(s.ranked, byUse)
	lastKept := s.ranked[limit-1]
	s.sweep(func(_ *entry, m *Memory) bool { return m.Landmark || byUse(m, lastKept) <= 0 })
}

// rank is lower for what a full store should hold on to.
func (m *Memory) rank() int {
	switch {
	case m.Visible && (m.Hostile || m.Kind == protocol.KindHazard || m.Kind.IsObjective()):
		return 0
	case m.Visible && m.Friendly && isCreature(&m.Entity):
		return 1
	case m.Kind == protocol.KindProjectile && !m.Visible:
		return 3
	}
	return 2
}
