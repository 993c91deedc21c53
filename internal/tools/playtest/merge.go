package playtest

import (
	"sync/atomic"

	"github.com/squadmate/squadmate/protocol"
)

// add takes in the data of the same map, on which no bot is playing.
func (s *mapData) add(other *mapData) {
	addBins(s.millis, other.millis)
	addBins(s.carriedMillis, other.carriedMillis)
	s.visited.addAll(other.visited)
	s.solid.addAll(other.solid)
	s.low.addAll(other.low)
	for _, theirs := range *other.items.Load() {
		if ours := s.itemOf(&protocol.Entity{Item: theirs.name, Pos: theirs.pos}); ours != nil && theirs.taken.Load() {
			ours.taken.Store(true)
		}
	}
	for team, theirs := range other.sides {
		for i, counter := range s.sideOf(team).counters() {
			counter.Add(theirs.counters()[i].Load())
		}
	}
	for _, m := range other.marks {
		s.mark(m)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.deaths.addAll(other.deaths)
	s.carrierDeaths.addAll(other.carrierDeaths)
	s.stuck.addAll(other.stuck)
}

func addBins(to, from []atomic.Int64) {
	for i := range from {
		to[i].Add(from[i].Load())
	}
}

func (s cellSet) addAll(other cellSet) {
	for i := range other {
		s[i].Or(other[i].Load())
	}
}

func (list incidents) addAll(other incidents) {
	for key, one := range other {
		list.add(key, one)
	}
}
