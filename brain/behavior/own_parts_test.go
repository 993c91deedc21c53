package behavior_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/protocol"
)

// spy is a user's scheme beside the stock ones.
type spy struct {
	onOrder, onTick func(*brain.Bot)
}

func (s *spy) OnOrder(b *brain.Bot, _ brain.Order) string { s.onOrder(b); return "busy" }

func (s *spy) OnTick(b *brain.Bot) { s.onTick(b) }

func (s *stage) spyingBot(own *spy) *actor {
	registry := behavior.Registry()
	err := registry.Add(brain.Parts{Schemes: []brain.Scheme{{Name: "spy", New: func() any { return own }}}})
	s.need(err == nil, "%v", err)
	def, err := registry.Parse("spy.yaml", []byte("{version: 1, start: face_enemy, orders: hold, schemes: {combat: {}, spy: {}}}"))
	s.need(err == nil, "%v", err)
	bot := s.bot("soldier", at(5.5, 5.5))
	bot.mind = brain.NewMind(def, brain.MindOptions{})
	return bot
}

func TestAConditionAskedOnAnOrderIsAskedAgainForTheDecision(t *testing.T) {
	s, known := newStage(t, field(20, 10)...), false
	ask := func(b *brain.Bot) { known = b.Holds("enemy_known") }
	bot := s.spyingBot(&spy{onOrder: ask, onTick: ask})
	s.step()
	s.human("red", at(12.5, 5.5))
	bot.order(nil, protocol.Event{Order: "hold"})
	s.step()
	s.need(known, "the answer from before the target was picked stands for the whole tick")
}

func TestADeadBotHasNoTarget(t *testing.T) {
	s, known := newStage(t, field(20, 10)...), false
	ask := func(b *brain.Bot) { known = b.Holds("enemy_known") }
	bot, enemy := s.spyingBot(&spy{onOrder: ask, onTick: ask}), s.human("red", at(12.5, 5.5))
	s.step()
	s.need(known, "it has no target in life")
	s.hurt(bot, 100, enemy)
	s.run(11)
	bot.order(nil, protocol.Event{Order: "hold"})
	s.step()
	s.need(!known, "it still has the target that it has forgotten")
}

func TestAnActAtNoPlaceIsRefused(t *testing.T) {
	s := newStage(t, field(20, 10)...)
	bot := s.spyingBot(&spy{onTick: func(b *brain.Bot) {
		s.need(!b.Act(protocol.Act{Do: "build", Pos: protocol.Some(at(math.NaN(), 1))}), "an act that cannot be sent is accepted")
		b.Act(protocol.Act{Do: "build", Pos: protocol.Some(at(6, 5))})
	}})
	s.step()
	s.need(bot.commands[0].Act.Pos == protocol.Some(at(6, 5)), "the command %+v", bot.commands[0])
}
