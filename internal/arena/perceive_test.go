package arena

import (
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestAPlayerIsSentWhatItCouldSense(t *testing.T) {
	rows := []string{
		"..............#.....................",
		"....................................",
		"..............,.....................",
	}
	for name, c := range map[string]struct {
		from, other grid.Vec
		team        string
		bot, human  bool
	}{
		"ahead":            {at(10, 1.5), at(29, 1.5), Red, true, true},
		"too far":          {at(10, 1.5), at(31, 1.5), Red, false, false},
		"behind":           {at(10, 1.5), at(3, 1.5), Red, false, true},
		"close behind":     {at(10, 1.5), at(8, 1.5), Red, true, true},
		"past a wall":      {at(10, 0.5), at(18, 0.5), Red, false, false},
		"past foliage":     {at(10, 2.5), at(18, 2.5), Red, false, false},
		"a far team-mate":  {at(10, 0.5), at(35, 0.5), Blue, true, true},
		"on the same spot": {at(10, 1.5), at(10, 1.5), Red, true, true},
	} {
		for role, wanted := range map[protocol.Role]bool{protocol.RoleBot: c.bot, protocol.RoleHuman: c.human} {
			s := newScene(t, Options{}, rows...)
			p, other := s.enter(role, Blue, c.from, 0), s.bot(c.team, c.other, 0)
			want(t, name+", for a "+string(role), s.sees(p, other.ID), wanted)
		}
	}
}

func TestASpectatorSeesEverythingAndHasNoSelf(t *testing.T) {
	s := newScene(t, Options{HideMap: true}, "..#.a#...")
	blue, _ := s.bot(Blue, at(0.5, 0.5), 0), s.bot(Red, at(7, 0.5), 0)
	s.do(blue, protocol.DoAttack, 0)
	view := s.view(blue)
	s.Perceive(0, view)
	want(t, "self", view.Self.ID, 0)
	want(t, "rays", len(view.Rays), 0)
	want(t, "two players, a pickup and a shot", len(view.Seen), 4)
	want(t, "welcome's id", s.Welcome(0).ID, 0)
}

func TestShotsAreHeardThroughWallsButNotExactly(t *testing.T) {
	s := newScene(t, Options{}, "...#..........................")
	shooter, near, far := s.bot(Blue, at(1.2, 0.5), 0), s.bot(Red, at(9, 0.5), 0), s.bot(Red, at(29, 0.5), 0)
	s.do(shooter, protocol.DoAttack, 0)
	if heard := s.events(near, protocol.EventSound); len(heard) != 1 || heard[0].Pos.Value != at(1.5, 0.5) || heard[0].Team != Blue || heard[0].What != "shot" {
		t.Errorf("heard %+v", heard)
	}
	want(t, "heard from afar, or by the shooter", len(s.events(far, protocol.EventSound))+len(s.events(shooter, protocol.EventSound)), 0)
}

func TestBotsGetRaysInPlaceOfAHiddenMap(t *testing.T) {
	s := newScene(t, Options{HideMap: true}, "..............,.~.X")
	bot, human := s.bot(Blue, at(12, 0.5), 0), s.human(Blue, at(1, 0.5))
	welcome := s.Welcome(bot.ID)
	want(t, "the bot's map", welcome.Map.Terrain, nil)
	want(t, "its width", welcome.Map.Width, 19)
	want(t, "landmarks", len(welcome.Map.Landmarks), 1)
	want(t, "the person's map", s.Welcome(human.ID).Map.Terrain, s.terrain)

	rays := s.view(bot).Rays
	want(t, "rays", len(rays), rayCount)
	want(t, "ahead", rays[0].Hit, grid.Low)
	wantNear(t, "ahead", rays[0].Distance, 4)
	want(t, "behind", rays[rayCount/2].Hit, 0)
	wantNear(t, "behind", rays[rayCount/2].Distance, rayRange)
}

func TestAPerceptionSharesNoMemoryWithTheGame(t *testing.T) {
	s := newScene(t, Options{}, "p....")
	_, mate := s.bot(Blue, at(0.5, 0.5), 0), s.bot(Blue, at(3, 0.5), 0)
	s.Step()
	view := s.view(mate)
	s.run(10)
	want(t, "seconds of power as first seen", view.Seen[0].Effects[0].Value, 10)
}
