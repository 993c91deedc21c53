package behavior_test

import (
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestCompanionsSettleApartFromAnyStart(t *testing.T) {
	for name, c := range map[string]struct {
		rows    []string
		partner grid.Vec
	}{
		"in the open":   {field(30, 21), at(20.5, 10.5)},
		"in a corner":   {field(30, 21), at(29.5, 20.5)},
		"by a wall":     {field(30, 21, [4]int{18, 5, 1, 12}), at(19.5, 10.5)},
		"in a corridor": {field(30, 21, [4]int{12, 0, 18, 10}, [4]int{12, 12, 18, 9}), at(28.5, 10.5)},
		"in a tunnel":   {field(30, 21, [4]int{12, 0, 18, 10}, [4]int{12, 11, 18, 10}), at(28.5, 10.5)},
	} {
		for seed := range uint64(4) {
			s := newStage(t, c.rows...)
			s.seed, s.delay = seed, int(seed)
			random := rand.New(rand.NewPCG(seed, 1))
			human := s.human("blue", c.partner)
			var bots []*actor
			for i := range 4 {
				bot := s.bot([]string{"soldier", "medic"}[seed%2], at(1+9*random.Float64(), 2.5+5*float64(i)))
				bot.order(human, protocol.Event{Order: "follow"})
				bots = append(bots, bot)
			}
			s.run(14)
			for i, a := range bots {
				if a.dist(human) < 1.5 || a.dist(human) > 12 || a.Vel.Value != (grid.Vec{}) {
					t.Errorf("%s, seed %d: one is %.1f m from the partner, at %.1f m/s", name, seed, a.dist(human), a.Vel.Value.Len())
				}
				for _, b := range bots[:i] {
					if a.dist(b) < 1.5 {
						t.Errorf("%s, seed %d: two stand %.1f m apart", name, seed, a.dist(b))
					}
				}
			}
		}
	}
}

func TestASingleWaypointIsAPost(t *testing.T) {
	for _, name := range []string{"soldier", "sentry"} {
		s := newStage(t, field(40, 30)...)
		post := s.landmark(protocol.Entity{Kind: protocol.KindWaypoint, Pos: at(20.5, 15.5)})
		bot := s.bot(name, at(5.5, 5.5))
		bot.order(nil, protocol.Event{Order: "patrol"})
		s.until(5, "arrival", func() bool { return bot.dist(post) < 0.5 })
		s.run(10, func() { s.need(bot.dist(post) < 1, "the %s left its post", name) })
		enemy := s.human("red", bot.Pos.Add(grid.Heading(bot.Facing.Value).Scale(-10)))
		s.until(20, "defeating an enemy that comes from behind", func() bool { return !enemy.Alive() })
		s.until(6, "the return", func() bool { return bot.dist(post) < 0.5 })
	}
}
