package behavior_test

import (
	"testing"

	"github.com/squadmate/squadmate/protocol"
)

func TestEachFinishedOrderIsReportedOnceToItsSender(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	_, site := worksite(s)
	s.landmark(protocol.Entity{Kind: protocol.KindSite, Team: "red", Pos: at(26.5, 17.5), Amount: protocol.Some(6.0)})
	bot, sender := s.bot("soldier", at(6.5, 10.5)), s.human("blue", at(2.5, 17.5))
	reports := func() int {
		return bot.count(func(c protocol.Command) bool { return c.Say.Intent == protocol.IntentDone && c.Say.To == sender.ID })
	}
	finished := 0
	carryOut := func(order protocol.Event, done func() bool) {
		bot.order(sender, order)
		s.until(15, string(order.Order), done)
		s.run(4)
		finished++
		s.need(reports() == finished && bot.told("notice") == 0, "after %s: %d reports, %d notices", order.Order, reports(), bot.told("notice"))
	}

	bot.order(sender, protocol.Event{Order: "hold"})
	s.run(2)
	s.need(reports() == 0, "holding has no end to report")
	carryOut(protocol.Event{Order: "goto", Pos: protocol.Some(at(12.5, 10.5))}, func() bool { return bot.Pos.Dist(at(12.5, 10.5)) < 1 })
	carryOut(protocol.Event{Order: "build"}, func() bool { return site.Amount.Value == 0 })
	enemy := s.human("red", bot.Pos.Add(at(2, 0)))
	carryOut(protocol.Event{Order: "attack", Target: enemy.ID}, func() bool { return !enemy.Alive() })
}

func TestWorkForTheEnemyIsRefusedAtOnce(t *testing.T) {
	for _, name := range []string{"soldier", "worker"} {
		s := newStage(t, field(30, 20)...)
		site := s.landmark(protocol.Entity{Kind: protocol.KindSite, Team: "red", Pos: at(20.5, 3.5), Amount: protocol.Some(6.0)})
		pile := s.landmark(protocol.Entity{Kind: protocol.KindResource, Team: "red", Item: "wood", Pos: at(20.5, 9.5), Amount: protocol.Some(6.0)})
		bot := s.bot(name, at(6.5, 10.5))
		for i, order := range []protocol.Event{{Order: "build", Target: site.ID}, {Order: "gather", Target: pile.ID}, {Order: "build"}, {Order: "gather"}} {
			bot.order(nil, order)
			s.until(1, name+" refusing "+string(order.Order), func() bool { return bot.told("refuse") == i+1 })
		}
		named := bot.count(func(c protocol.Command) bool { return c.Say.Text == "That belongs to the enemy." })
		s.need(named == 2 && bot.told("accept") == 0, "%s gave the reason %d times, and accepted %d", name, named, bot.told("accept"))
	}
}
