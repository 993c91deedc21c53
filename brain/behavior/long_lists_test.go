package behavior_test

import (
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/protocol"
)

func TestOfAFloodOfOrdersTheLastAreHeardAndTheVeryLastObeyed(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	bot, goal := s.bot("soldier", at(5, 5)), at(20, 15)
	for range 1000 {
		bot.order(nil, protocol.Event{Order: protocol.OrderHold})
	}
	bot.order(nil, protocol.Event{Order: protocol.OrderGoto, Pos: protocol.Some(goal)})
	s.step()
	s.need(bot.noted(brain.NoteOrder, "") == 32, "it heard %d orders", bot.noted(brain.NoteOrder, ""))
	s.until(5, "the arrival", func() bool { return bot.Pos.Dist(goal) < 1 })
}

func TestOfManyHazardsTheNearestAreForecastAndAllAreFelt(t *testing.T) {
	s := newStage(t, field(120, 20)...)
	for x := 110.0; x > 10; x-- {
		s.landmark(protocol.Entity{Kind: protocol.KindHazard, Pos: at(x, 10), Radius: 0.3})
	}
	bot := s.bot("soldier", at(5, 10))
	bot.order(nil, protocol.Event{Order: protocol.OrderHold})
	s.run(1)
	b := bot.mind.Bot()
	near, far := at(11, 10), at(110, 10)
	s.need(b.DamageAt(near, 1) > 0 && b.DamageAt(far, 1) == 0, "it expects %v near by and %v far off", b.DamageAt(near, 1), b.DamageAt(far, 1))
	s.need(b.Influence().Hazard.At(s.terrain.CellAt(far)) > 0, "the furthest has no influence")
}
