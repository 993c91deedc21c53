package playtest

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/squadmate/squadmate/protocol"
)

const (
	maxSides = 8

	// deliveryMargin is how many metres beyond a base's edge a carrier may be when its flag has gone.
	deliveryMargin = 2
)

// side is what the bots of one team did on one map.
type side struct {
	wins, deaths, taken, delivered atomic.Int64

	// Both are summed over its bots and the zones.
	zoneMillis, heldMillis atomic.Int64
}

func (s *side) counters() [6]*atomic.Int64 {
	return [...]*atomic.Int64{&s.wins, &s.deaths, &s.taken, &s.delivered, &s.zoneMillis, &s.heldMillis}
}

// sideOf returns one that is not kept for no team, and once the map has too many.
func (s *mapData) sideOf(team string) *side {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sides[team] == nil && team != "" && len(s.sides) < maxSides {
		s.sides[team] = &side{}
	}
	return cmp.Or(s.sides[team], &side{})
}

// followObjectives takes a tick in which the bot lives, and the time of play that it stands for.
func (s *Tracker) followObjectives(p *protocol.Perception, millis int64) {
	carrying := false
	for i := range p.Seen {
		switch e := &p.Seen[i]; e.Kind {
		case protocol.KindFlag:
			carrying = carrying || e.Carrier == p.Self.ID
		case protocol.KindZone:
			s.side.zoneMillis.Add(millis)
			if e.Team == s.team {
				s.side.heldMillis.Add(millis)
			}
		}
	}
	switch {
	case carrying && !s.carrying:
		s.side.taken.Add(1)
	case s.carrying && !carrying && slices.ContainsFunc(p.Seen, s.isHome):
		s.side.delivered.Add(1)
	}
	s.carrying = carrying
	if cell, onMap := s.data.cellAt(s.pos); onMap && carrying {
		s.data.carriedMillis[s.data.binOf(cell)].Add(millis)
	}
}

// isHome reports whether the bot is where e lets its team score.
func (s *Tracker) isHome(e protocol.Entity) bool {
	scores := e.Team == s.team && (e.Kind == protocol.KindBase || e.Kind == protocol.KindFlag)
	return scores && e.Home.Or(e.Pos).Dist(s.pos) <= e.Radius+deliveryMargin
}

// balance returns a table of the sides, with its headings first, and no column
// that is all 0. It is nil for fewer than two sides.
func (s *analysis) balance(text func(string) string) [][]string {
	teams := slices.Sorted(maps.Keys(s.sides))
	if len(teams) < 2 {
		return nil
	}
	rows := [][]string{{"Side of the map"}}
	for _, team := range teams {
		rows = append(rows, []string{text(team)})
	}
	addColumn := func(heading, format string, value func(*side) int64) {
		if !slices.ContainsFunc(teams, func(team string) bool { return value(s.sides[team]) > 0 }) {
			return
		}
		rows[0] = append(rows[0], heading)
		for i, team := range teams {
			rows[i+1] = append(rows[i+1], fmt.Sprintf(format, value(s.sides[team])))
		}
	}
	addColumn("Rounds won", "%d", func(s *side) int64 { return s.wins.Load() })
	addColumn("Deaths", "%d", func(s *side) int64 { return s.deaths.Load() })
	addColumn("Flags taken", "%d", func(s *side) int64 { return s.taken.Load() })
	addColumn("Brought home", "%d", func(s *side) int64 { return s.delivered.Load() })
	addColumn("Zones held", "%d%%", func(s *side) int64 { return 100 * s.heldMillis.Load() / max(s.zoneMillis.Load(), 1) })
	if len(rows[0]) == 1 {
		return nil
	}
	return rows
}

// favouredSide returns the side that has won more rounds than chance explains,
// with 95% confidence, or "".
func (s *analysis) favouredSide() string {
	rounds := 0.0
	for _, one := range s.sides {
		rounds += float64(one.wins.Load())
	}
	for team, one := range s.sides {
		if lead := 2*float64(one.wins.Load()) - rounds; lead-1 > 1.96*math.Sqrt(rounds) {
			return team
		}
	}
	return ""
}

func (s *analysis) carrierDeathSpots() (found []finding) {
	for _, spot := range s.hotspots(s.carrierDeaths.byBin(), 2) {
		found = append(found, finding{
			kind: kindDeaths, pos: spot.pos, example: spot.example, title: "Carriers fall here",
			detail: fmt.Sprintf("%d of %d carriers that died.", spot.count, s.carrierDeaths.total()),
		})
	}
	return found
}
