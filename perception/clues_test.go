package perception_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func sound(team string, pos grid.Vec) protocol.Event {
	return protocol.Event{Type: protocol.EventSound, What: "shot", Team: team, Pos: protocol.Some(pos)}
}

func TestASoundGivesOnlyARoughPlace(t *testing.T) {
	s := inField(t)
	s.Events = []protocol.Event{
		sound("red", at(9.1, 21.2)), sound("red", at(11.8, 23)), // one place
		sound("blue", at(25, 25)), sound("", at(20.5, 20.5)), sound("red", at(59, 20)), // a mate's, its own, too far
		{Type: protocol.EventSound},
	}
	s.step()
	if got := s.Clues(); len(got) != 1 || got[0].Place.Value != at(10.5, 22.5) || got[0].Time != s.Now() || len(s.ids()) > 0 {
		t.Errorf("clues: %+v", got)
	}
	if s.run(5.1); len(s.Clues()) > 0 {
		t.Error("the clue does not fade")
	}
}

func TestAHitGivesOnlyARoughDirection(t *testing.T) {
	s := inField(t)
	s.Events = []protocol.Event{
		{Type: protocol.EventHit, Damage: 10, From: 2, Angle: protocol.Some((720 + 170) * degree)},
		{Type: protocol.EventHit, From: 2},
		{Type: protocol.EventHit, From: 3},
	}
	s.step(enemy(2, at(10, 22)), enemy(3, at(25.5, 25.5)))
	angled, blind, seen := s.Clues()[0], s.Clues()[1], s.Clues()[2]
	if math.Abs(angled.Angle.Value-165*degree) > 1e-9 || angled.Damage != 10 || angled.From != 0 || angled.Place.Present {
		t.Errorf("from behind: %+v", angled)
	}
	if blind.Angle.Present || blind.From != 0 {
		t.Errorf("from behind, with no angle: %+v", blind)
	}
	if seen.From != 3 || math.Abs(seen.Angle.Value-45*degree) > 1e-9 {
		t.Errorf("from an enemy in view: %+v", seen)
	}
}

func TestNoiseDoesNotDrownAHit(t *testing.T) {
	s := inField(t)
	s.Events = []protocol.Event{{Type: protocol.EventHit}}
	for i := range 100 {
		s.Events = append(s.Events, sound("red", at(float64(3*(i%10)), float64(3*(i/10)))))
	}
	if s.step(); len(s.Clues()) != 16 || s.Clues()[0].Type != protocol.EventHit {
		t.Errorf("clues: %+v", s.Clues())
	}
}

func TestCluesEndWithALife(t *testing.T) {
	s := inField(t)
	s.Events, s.body().HP = []protocol.Event{{Type: protocol.EventHit}}, protocol.Some(0.0)
	s.step()
	s.body().HP = protocol.Some(100.0)
	if s.step(); len(s.Clues()) > 0 {
		t.Errorf("after a respawn: %+v", s.Clues())
	}
}
