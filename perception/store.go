package perception

import (
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// memoriesAtOnce are allocated side by side, which makes a pass over them quicker.
const memoriesAtOnce = 8

// store keeps memories in order of id, and reuses those that are forgotten.
type store struct {
	all    []*Memory
	sorted int // all[sorted:] were added since the last settle
	cursor int // after the last one found: servers mostly list in order of id
	spare  []*Memory
	unused []Memory
}

// find returns the settled memory with that id, or nil.
func (s *store) find(id protocol.ID) *Memory {
	i := s.cursor
	if i >= s.sorted || s.all[i].ID != id {
		var found bool
		i, found = slices.BinarySearchFunc(s.all[:s.sorted], id, func(m *Memory, id protocol.ID) int { return cmp.Compare(m.ID, id) })
		if !found {
			return nil
		}
	}
	s.cursor = i + 1
	return s.all[i]
}

// add returns a blank memory. The caller gives it an id and then settles.
func (s *store) add() *Memory {
	var m *Memory
	if last := len(s.spare) - 1; last >= 0 {
		m, s.spare = s.spare[last], s.spare[:last]
	} else {
		if len(s.unused) == 0 {
			s.unused = make([]Memory, memoriesAtOnce)
		}
		m, s.unused = &s.unused[0], s.unused[1:]
	}
	s.all = append(s.all, m)
	return m
}

// settle puts added memories in their place. Of several with one id, one stays.
func (s *store) settle() {
	if s.sorted == len(s.all) {
		return
	}
	slices.SortFunc(s.all, byID)
	var previous *Memory
	s.keep(func(m *Memory) bool {
		if previous != nil && previous.ID == m.ID {
			return false
		}
		previous = m
		return true
	})
}

// keep forgets the memories for which wanted, called in order, is false.
func (s *store) keep(wanted func(*Memory) bool) {
	kept := 0
	for i, m := range s.all {
		if !wanted(m) {
			*m = Memory{Entity: protocol.Entity{Effects: m.Effects[:0]}}
			s.spare = append(s.spare, m)
			continue
		}
		if kept != i {
			s.all[kept] = m
		}
		kept++
	}
	s.all, s.sorted = s.all[:kept], kept
}

// trim forgets the least useful memories beyond limit, for a bot at pos.
// Landmarks do not count.
func (s *store) trim(limit int, pos grid.Vec) {
	if len(s.all) <= limit {
		return
	}
	for _, m := range s.all {
		if m.Landmark {
			limit++
		}
	}
	if len(s.all) <= limit {
		return
	}
	slices.SortFunc(s.all, func(a, b *Memory) int {
		if order := cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.LastSeen, a.LastSeen)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Pos.Dist(pos), b.Pos.Dist(pos)), byID(a, b))
	})
	s.keep(func(*Memory) bool { limit--; return limit >= 0 })
	slices.SortFunc(s.all, byID)
}

// rank is lower for what a full store should hold on to.
func (m *Memory) rank() int {
	switch {
	case m.Landmark:
		return 0
	case m.Visible && (m.Hostile || m.Kind == protocol.KindHazard):
		return 1
	case m.Visible && m.Friendly && walks(&m.Entity):
		return 2
	case m.Kind == protocol.KindProjectile && !m.Visible:
		return 4
	}
	return 3
}

func byID(a, b *Memory) int { return cmp.Compare(a.ID, b.ID) }
