package behavior_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestGotoArrivesAndThenHolds(t *testing.T) {
	atEachDelay(t, field(30, 20, [4]int{14, 0, 2, 15}), func(s *stage) {
		bot, goal := s.bot("soldier", at(3.5, 3.5)), at(26.5, 3.5)
		bot.order(nil, protocol.Event{Order: "goto", Pos: protocol.Some(goal)})
		s.until(9, "arrival", func() bool { return bot.Pos.Dist(goal) <= 1 })
		s.add(protocol.Entity{Kind: protocol.KindPickup, Item: "power", Pos: at(26.5, 8.5)})
		s.run(10, func() { s.need(bot.Pos.Dist(goal) <= 1, "it wandered off") })
		s.need(bot.told("accept") == 1 && bot.told("notice") == 0, "%d accepts, %d notices", bot.told("accept"), bot.told("notice"))
	})
}

func TestUnreachableGotoEndsInOneNotice(t *testing.T) {
	s := newStage(t, field(30, 20, [4]int{20, 0, 1, 20})...)
	bot := s.bot("soldier", at(3.5, 3.5))
	bot.order(nil, protocol.Event{Order: "goto", Pos: protocol.Some(at(26.5, 3.5))})
	s.run(4)
	s.need(bot.told("notice") == 1, "%d notices", bot.told("notice"))
	s.need(bot.Pos.Dist(at(3.5, 3.5)) > 3, "it does nothing else")
}

func TestANewOrderReplacesTheOld(t *testing.T) {
	s := newStage(t, field(40, 20)...)
	bot := s.bot("soldier", at(20.5, 10.5))
	bot.order(nil, protocol.Event{Order: "goto", Pos: protocol.Some(at(38.5, 10.5))})
	s.run(1)
	bot.order(nil, protocol.Event{Order: "goto", Pos: protocol.Some(at(10.5, 10.5))})
	s.until(4, "arrival", func() bool { return bot.Pos.Dist(at(10.5, 10.5)) <= 1 })
}

func TestAnOrderOutlastsDeathAndAResume(t *testing.T) {
	s := newStage(t, field(40, 20)...)
	bot, goal := s.bot("soldier", at(2.5, 10.5)), at(38.5, 10.5)
	bot.order(nil, protocol.Event{Order: "goto", Pos: protocol.Some(goal)})
	s.run(1)
	bot.HP.Value = 0
	s.run(1)
	bot.HP.Value, bot.Pos = 100, at(2.5, 2.5)
	s.run(1)
	s.admit(bot)
	s.until(8, "arrival", func() bool { return bot.Pos.Dist(goal) <= 1 })
	s.need(bot.noted(brain.NoteDeath, "") == 1, "%d deaths noted", bot.noted(brain.NoteDeath, ""))
}

func TestHoldDefendsTheSpotFromAllSides(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	bot, enemy := s.bot("soldier", at(15.5, 10.5)), s.human("red", at(8.5, 10.5))
	bot.order(nil, protocol.Event{Order: "hold"})
	s.until(15, "ten hits", func() bool {
		s.need(bot.Pos.Dist(at(15.5, 10.5)) <= 0.5, "it left the spot")
		return !enemy.Alive()
	})
}

func TestAttackPrefersTheNamedTargetAndEndsWithIt(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	bot, near, named := s.bot("soldier", at(5.5, 10.5)), s.human("red", at(11.5, 8.5)), s.human("red", at(16.5, 13.5))
	s.human("blue", at(5.5, 12.5))
	named.HP.Value = 40
	near.HP.Value = 40
	bot.order(nil, protocol.Event{Order: "attack", Target: named.ID})
	s.until(8, "defeating the target", func() bool { return !named.Alive() })
	s.step()
	s.need(near.Alive() && bot.mind.Bot().Order().Word == "", "other enemy's health %v, order %q", near.HP.Value, bot.mind.Bot().Order().Word)
}

func TestAttackOnATargetThatIsNeverFoundEndsInANotice(t *testing.T) {
	s := newStage(t, field(30, 20, [4]int{20, 0, 1, 20})...)
	bot, hidden := s.bot("soldier", at(5.5, 10.5)), s.human("red", at(25.5, 10.5))
	bot.order(nil, protocol.Event{Order: "attack", Target: hidden.ID})
	s.until(50, "a notice", func() bool { return bot.told("notice") == 1 })
}

func TestAttackOnATargetThatIsSeenButOutOfReachEndsInANotice(t *testing.T) {
	s := newStage(t, field(30, 6)...)
	for y := range 6 {
		s.terrain.Set(grid.Cell{X: 10, Y: y}, grid.Low)
	}
	s.rules.Weapon.Range, s.rules.FOV = 5, 2*math.Pi
	bot, across := s.bot("soldier", at(5.5, 2.5)), s.human("red", at(18.5, 2.5))
	bot.order(nil, protocol.Event{Order: "attack", Target: across.ID})
	s.until(50, "a notice", func() bool { return bot.told("notice") == 1 })
}

func TestAnOrderLapsesWhenItsSenderHasLeft(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	bot, sender := s.bot("soldier", at(5.5, 5.5)), s.human("blue", at(8.5, 5.5))
	bot.order(sender, protocol.Event{Order: "goto", Pos: protocol.Some(at(5.5, 8.5))})
	s.run(1)
	s.remove(sender)
	s.run(8)
	again := s.human("blue", at(8.5, 5.5))
	again.name = sender.name
	s.run(5)
	order := bot.mind.Bot().Order()
	s.need(order.Word == "hold" && order.From == again.ID, "after a rejoin the order is %+v", order)
	s.remove(again)
	s.run(10.5)
	s.need(bot.mind.Bot().Order().Word == "", "it holds for somebody who has gone")
}

func TestRefusals(t *testing.T) {
	s := newStage(t, field(30, 20, [4]int{20, 0, 1, 20})...)
	bot, friend, foe := s.bot("soldier", at(5.5, 5.5)), s.human("blue", at(8.5, 5.5)), s.human("red", at(25.5, 5.5))
	otherBot := s.bot("worker", at(5.5, 15.5))
	for i, c := range []struct {
		sender *actor
		order  protocol.Event
	}{
		{friend, protocol.Event{Order: "guard"}},
		{foe, protocol.Event{Order: "follow"}},
		{otherBot, protocol.Event{Order: "hold"}},
		{friend, protocol.Event{Order: "x-dance"}},
		{friend, protocol.Event{Order: "goto"}},
		{friend, protocol.Event{Order: "attack", Target: friend.ID}},
		{friend, protocol.Event{Order: "camp"}},
		{friend, protocol.Event{Order: "gather"}},
		{friend, protocol.Event{Order: "build", Target: 99}},
		{nil, protocol.Event{Order: "follow"}},
	} {
		bot.order(c.sender, c.order)
		s.until(1, "refusing "+string(c.order.Order), func() bool { return bot.told("refuse") == i+1 })
	}
	s.need(bot.told("accept") == 0 && bot.partner == 0, "it accepted as well")
}

func TestEveryOrderOfATickIsAnswered(t *testing.T) {
	s := newStage(t, field(20, 20)...)
	bot := s.bot("hunter", at(5.5, 5.5))
	for range 10 {
		bot.order(nil, protocol.Event{Order: "hold"})
	}
	s.until(1, "ten answers", func() bool { return bot.told("refuse") == 10 })
}

func TestCampersSitApartTellStoriesAndSitAgainAfterAFight(t *testing.T) {
	s := newStage(t, field(40, 30)...)
	fire := s.landmark(protocol.Entity{Kind: protocol.KindCampfire, Pos: at(25.5, 15.5)})
	a, b := s.bot("soldier", at(5.5, 5.5)), s.bot("soldier", at(5.5, 7.5))
	a.order(nil, protocol.Event{Order: "camp", Target: fire.ID})
	b.order(nil, protocol.Event{Order: "camp"})
	s.until(10, "sitting", func() bool { return a.done["sit"] > 0 })
	story := s.until(41, "a story", func() bool { return a.told("") == 1 })
	s.need(story >= 19.9, "a story after only %v s", story)
	s.need(a.dist(fire) <= 3 && b.dist(fire) <= 3 && a.dist(b) > 1 && b.done["sit"] > 0, "they sit at %v and %v", a.Pos, b.Pos)

	enemy := s.human("red", a.Pos.Add(grid.Heading(a.Facing.Value).Scale(8)))
	s.until(15, "defeating the intruder", func() bool { return !enemy.Alive() })
	sat := a.done["sit"]
	s.until(10, "sitting again", func() bool { return a.done["sit"] > sat && a.dist(fire) <= 3 })
}

func TestPatrolVisitsEveryWaypoint(t *testing.T) {
	for _, name := range []string{"soldier", "sentry"} {
		s := newStage(t, field(40, 40)...)
		left := map[*actor]bool{}
		for _, p := range []grid.Vec{at(5.5, 5.5), at(35.5, 5.5), at(20.5, 35.5)} {
			left[s.landmark(protocol.Entity{Kind: protocol.KindWaypoint, Pos: p})] = true
		}
		bot := s.bot(name, at(20.5, 20.5))
		bot.order(nil, protocol.Event{Order: "patrol"})
		s.until(20, name+"'s round", func() bool {
			for w := range left {
				if bot.dist(w) < 1.5 {
					delete(left, w)
				}
			}
			return len(left) == 0
		})
	}
}

func worksite(s *stage) (depot, site *actor) {
	depot = s.landmark(protocol.Entity{Kind: protocol.KindDepot, Team: "blue", Pos: at(4.5, 10.5)})
	site = s.landmark(protocol.Entity{Kind: protocol.KindSite, Team: "blue", Pos: at(8.5, 3.5), Amount: protocol.Some(6.0)})
	s.landmark(protocol.Entity{Kind: protocol.KindDepot, Team: "red", Pos: at(27.5, 15.5)})
	s.landmark(protocol.Entity{Kind: protocol.KindResource, Item: "wood", Pos: at(24.5, 10.5), Amount: protocol.Some(3.0)})
	s.landmark(protocol.Entity{Kind: protocol.KindResource, Item: "wood", Pos: at(26.5, 3.5), Amount: protocol.Some(14.0)})
	return depot, site
}

func TestWorkerGathersBuildsAndGoesBack(t *testing.T) {
	atEachDelay(t, field(30, 20, [4]int{14, 5, 2, 10}), func(s *stage) {
		depot, site := worksite(s)
		bot := s.bot("worker", at(6.5, 10.5))
		s.until(20, "a load", func() bool { return depot.Amount.Value > 0 })
		s.need(depot.Amount.Value == 5, "a load of %v", depot.Amount.Value)
		bot.order(nil, protocol.Event{Order: "build", Target: site.ID})
		s.until(8, "the building", func() bool { return site.Amount.Value == 0 })
		s.until(60, "every last unit", func() bool { return depot.Amount.Value == 17 })
	})
}

func TestWorkerDoesNotStallOnAMixedLoad(t *testing.T) {
	s := newStage(t, field(20, 20)...)
	depot := s.landmark(protocol.Entity{Kind: protocol.KindDepot, Pos: at(4.5, 10.5)})
	s.landmark(protocol.Entity{Kind: protocol.KindResource, Item: "wood", Pos: at(10.5, 10.5), Amount: protocol.Some(3.0)})
	s.landmark(protocol.Entity{Kind: protocol.KindResource, Item: "stone", Pos: at(12.5, 13.5), Amount: protocol.Some(10.0)})
	s.bot("worker", at(6.5, 10.5))
	s.until(25, "every last unit", func() bool { return depot.Amount.Value == 13 })
}

func TestSoldierWorksWhenTold(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	depot, site := worksite(s)
	bot := s.bot("soldier", at(6.5, 10.5))
	bot.order(nil, protocol.Event{Order: "build", Target: site.ID})
	s.until(8, "the building", func() bool { return site.Amount.Value == 0 })
	bot.order(nil, protocol.Event{Order: "gather"})
	s.until(40, "two loads", func() bool { return depot.Amount.Value >= 10 })
}
