package probe

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	maxObjectives = 64 // that are checked in one world
	carryRange    = 2  // metres by which a flag may be off its carrier's body, besides a tick's travel

	everyObjectiveFix = "put every flag, base and zone in each seen, wherever the bot is and looks; one that is missing counts as gone"
)

// sighting is an objective as it was last sent.
type sighting struct {
	protocol.Entity
	hidden bool // it has since been left out, while the body could not have seen its place
}

// checkObjectives looks at the objectives of a perception, against the one before, which may be empty.
func (s *session) checkObjectives(before snapshot) {
	for i := range s.now.Seen {
		e := &s.now.Seen[i]
		known := slices.IndexFunc(s.objectives, func(o sighting) bool { return o.ID == e.ID })
		switch {
		case !e.Kind.IsObjective():
			continue
		case known >= 0:
			if last := s.objectives[known]; last.hidden && last.Pos == e.Pos {
				s.report.fault(Objectives, everyObjectiveFix, "%s %d was left out of seen while it was out of view", e.Kind, e.ID)
			}
			s.objectives[known] = sighting{Entity: *e}
		case len(s.objectives) < maxObjectives:
			s.objectives = append(s.objectives, sighting{Entity: *e})
			s.checkNewObjective(e)
		}
		if e.Kind == protocol.KindFlag && e.Carrier != 0 && before.Perception != nil {
			s.checkCarrier(e, before)
		}
	}
	for i := range s.objectives {
		if o := &s.objectives[i]; s.now.entity(o.ID) == nil && s.now.Phase != protocol.PhaseWait && !s.inView(o.Pos) {
			o.hidden = true
		}
	}
}

func (s *session) inView(pos grid.Vec) bool {
	self, rules := &s.now.Self, &s.welcome.Rules
	inCone := math.Abs(grid.Turn(self.Facing.Value, pos.Sub(self.Pos).Angle())) <= rules.FOV/2
	return inCone && self.Pos.Dist(pos) <= rules.Sight && (s.terrain == nil || s.terrain.Sees(self.Pos, pos))
}

func (s *session) checkNewObjective(e *protocol.Entity) {
	const placeFix = "give an objective's pos and home in metres, on ground that bodies can walk on"
	s.report.pass(Objectives, "%d were seen, and are as the protocol says", len(s.objectives))
	if e.Kind != protocol.KindFlag && e.Radius == 0 {
		s.report.fault(Objectives, "give every base, zone and safe_zone a radius in metres", "%s %d has no radius", e.Kind, e.ID)
		return
	}
	if e.Kind == protocol.KindBase && e.Team == "" {
		s.report.fault(Objectives, "give a base the team that scores there", "base %d has no team", e.ID)
	}
	reach := e.Radius
	if e.Kind == protocol.KindFlag {
		reach = max(reach, protocol.DefaultFlagRadius) + s.welcome.Rules.Radius
	}
	for _, pos := range []grid.Vec{e.Pos, e.Home.Or(e.Pos)} {
		if !s.hasGroundWithin(pos, reach) {
			s.report.fault(Objectives, placeFix, "%s %d is at [%.4g, %.4g], in a wall or off the map", e.Kind, e.ID, pos.X, pos.Y)
		}
	}
}

// hasGroundWithin reports whether a cell that bodies can enter comes that near to pos. Without rows, any cell of the map will do.
func (s *session) hasGroundWithin(pos grid.Vec, distance float64) bool {
	world := s.welcome.Map
	// span returns the first and the last index of the cells in reach along one axis.
	span := func(at float64, cells int) (first, last int) {
		return int(max(0, (at-distance)/world.Cell)), int(min(float64(cells-1), math.Floor((at+distance)/world.Cell)))
	}
	left, right := span(pos.X, world.Width)
	top, bottom := span(pos.Y, world.Height)
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			corner := grid.Vec{X: float64(x), Y: float64(y)}.Scale(world.Cell)
			closest := grid.Vec{X: min(max(pos.X, corner.X), corner.X+world.Cell), Y: min(max(pos.Y, corner.Y), corner.Y+world.Cell)}
			if closest.Dist(pos) < distance && (s.terrain == nil || !s.terrain.At(grid.Cell{X: x, Y: y}).StopsBodies()) {
				return true
			}
		}
	}
	return false
}

// checkCarrier needs the same carrier in two perceptions, since a server may update a flag a tick late.
func (s *session) checkCarrier(flag *protocol.Entity, before snapshot) {
	if was := before.entity(flag.ID); was == nil || was.Carrier != flag.Carrier {
		return
	}
	rules := &s.welcome.Rules
	carrier, earlier := s.now.entity(flag.Carrier), before.entity(flag.Carrier)
	isCarrier := func(p protocol.Player) bool { return p.ID == flag.Carrier }
	switch {
	case carrier == nil && s.roster != nil && !slices.ContainsFunc(s.roster.Players, isCarrier):
		s.report.warn(Objectives, "make carrier the id of a player, and leave it out while the flag lies",
			"flag %d is carried by %d, who is not in the roster", flag.ID, flag.Carrier)
	case carrier == nil || earlier == nil:
	case !carrier.Alive() && !earlier.Alive():
		s.report.fault(Objectives, "drop a flag where its carrier dies", "flag %d is carried by %d, who is dead", flag.ID, flag.Carrier)
	case min(flag.Pos.Dist(carrier.Pos), flag.Pos.Dist(earlier.Pos)) > carryRange+rules.Radius+rules.Speed*s.between(before, s.now):
		s.report.fault(Objectives, "move a flag's pos with its carrier; its place of rest is home",
			"flag %d is %.3g m from its carrier", flag.ID, flag.Pos.Dist(carrier.Pos))
	}
}

// judgeObjectives looks at all that were sent together.
func (s *session) judgeObjectives() {
	sent := func(matches func(o sighting) bool) bool { return slices.ContainsFunc(s.objectives, matches) }
	for _, landmark := range s.welcome.Map.Landmarks {
		isSent := sent(func(o sighting) bool { return o.ID == landmark.ID })
		if landmark.Kind.IsObjective() && !isSent && len(s.objectives) < maxObjectives {
			s.report.fault(Objectives, everyObjectiveFix, "%s %d is among the landmarks, but never in seen", landmark.Kind, landmark.ID)
		}
	}
	team := s.now.Self.Team
	canTake := sent(func(o sighting) bool { return o.Kind == protocol.KindFlag && (o.Team == "" || o.Team != team) })
	canScore := sent(func(o sighting) bool {
		return o.Team == team && (o.Kind == protocol.KindBase || o.Kind == protocol.KindFlag && o.Home.Present)
	})
	if canTake && !canScore {
		s.report.warn(Objectives, "send a base with the bot's team, spelt as in self.team, or a home for that team's flag",
			"there is a flag to take, but the team %q has nowhere to bring it", team)
	}
}
