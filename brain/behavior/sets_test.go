package behavior_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/protocol"
)

// market has one of each sort of thing, at 1 m, 2 m and so on from (2, 5).
func market(t testing.TB) *stage {
	s := newStage(t, field(20, 10)...)
	for i, e := range []protocol.Entity{
		{Kind: "x-chest", Class: "wood", Data: protocol.Data{"gold": 5.0}},
		{Kind: "x-chest", Class: "iron", Data: protocol.Data{"gold": 50.0}},
		{Kind: protocol.KindResource, Item: "ore", Amount: protocol.Some(3.0)},
		{Kind: protocol.KindMonster, HP: protocol.Some(10.0), Effects: protocol.Quantities{{Name: "stun", Value: 2}}},
		{Kind: protocol.KindMonster, HP: protocol.Some(0.0)},
		{Kind: protocol.KindDepot, Team: "blue"},
		{Kind: protocol.KindDepot, Team: "red"},
	} {
		e.Pos = at(float64(3+i), 5)
		s.add(e)
	}
	return s
}

func TestASetHoldsWhatItsKeysLetIn(t *testing.T) {
	for set, want := range map[string][]protocol.ID{
		"{}":                                    {1, 2, 3, 4, 6, 7},
		"{kind: x-chest, score: it.data.gold}":  {2, 1},
		"{class: [iron, gold]}":                 {2},
		"{item: ore, where: it.amount == 3}":    {3},
		"{team: own}":                           {6},
		"{team: enemy}":                         {4, 7},
		"{team: [red, none], kind: depot}":      {7},
		"{where: (it.effects.stun ?? 0) > 1}":   {4},
		"{where: it.hp == nil, score: it.id}":   {7, 6, 3, 2, 1},
		"{where: it.pos.x - self.pos.x > 5.5}":  {6, 7},
		"{where: it.distance < near.count + 1}": {1, 2},
		"{where: it == near.best}":              {1},
	} {
		s := market(t)
		bot := s.bot("start: wait\nsets:\n  near: {within: 2.5}\n  things: "+set, at(2, 5))
		s.run(1)
		var got []protocol.ID
		for _, m := range bot.mind.Bot().Set("things") {
			got = append(got, m.ID)
		}
		if !slices.Equal(got, want) || bot.noted(brain.NoteWarning, "") > 0 {
			t.Errorf("%s holds %v, want %v; notes: %v", set, got, want, bot.notes)
		}
	}
}

func TestConditionsCanBeExpressions(t *testing.T) {
	for condition, want := range map[string]bool{
		"{test: chests.count == 2 and chests.distance == 1}":   true,
		"{test: 'sum(chests.all, .data.gold) == 55'}":          true,
		"{test: chests.best.class == 'iron'}":                  false,
		"{test: flags.distance > 1e9 and flags.best == nil}":   true,
		"{measure: self.hp / self.max_hp, above: 0.5}":         true,
		"{measure: now, below: 0.2, until: 5}":                 true,
		`{test: '"sit" in rules.actions and rules.speed > 1'}`: true,
		"{measure: now, below: 0.2}":                           false,
		"{measure: 'min(map(flags.all, .radius))', below: 9}":  false,
	} {
		s := market(t)
		bot := s.bot("start: wait\nsets: {chests: {kind: x-chest}, flags: {kind: flag}}\nconditions:\n  it_is_so: "+condition, at(2, 5))
		s.run(1)
		if got := bot.mind.Bot().Holds("it_is_so"); got != want || bot.noted(brain.NoteWarning, "") > 0 {
			t.Errorf("%s is %v; notes: %v", condition, got, bot.notes)
		}
	}
}

func TestAMistakeInASetOrAnExpressionHasItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"sets: {a: {where: it.raduis > 1}}":                  `2:22: it has no field "raduis"`,
		"sets: {a: {where: 'it.hp > > 1'}}":                  "2:28: unexpected token",
		"sets: {a: {kind: pikcup}}":                          `2:18: unknown kind "pikcup"; did you mean "pickup"?`,
		"sets: {a: {score: b.count}, b: {}}":                 `2:19: there is no variable "b"`,
		"sets: {my-food: {}}":                                `2:8: "my-food" cannot stand in an expression`,
		"sets: {self: {}}":                                   `2:8: "self" cannot stand in an expression`,
		"conditions: {c: {test: it.hp > 1}}":                 `2:24: there is no variable "it"`,
		"conditions: {c: {measure: now}}":                    "2:14: condition c needs exactly one of below and above",
		"conditions: {c: {test: now > 1, below: 1}}":         "2:14: condition c can have only one of",
		"sets: {food: {}}\nactions: {set.go_to: {set: fod}}": `3:28: unknown set "fod"; did you mean "food"?`,
		"about: It names no set.":                            "1:8: set.go_to needs one of sets",
	} {
		_, err := behavior.Registry().Parse("b.yaml", []byte("start: set.go_to\n"+text))
		if err == nil || !strings.Contains(err.Error(), "b.yaml:"+want) {
			t.Errorf("%s\ngot %v\nwant %s", text, err, want)
		}
	}
}

func TestAnExpressionThatFailsIsFalseAndWarnsOnce(t *testing.T) {
	s := market(t)
	bot := s.bot("start: set.go_to\nactions: {set.go_to: {set: rich}}\nsets:\n  rich: {where: it.data.gold > 10}", at(2, 5))
	s.run(3)
	s.need(bot.Pos.Dist(at(4, 5)) < 0.3, "the bot is at %v", bot.Pos)
	i := slices.IndexFunc(bot.notes, func(n brain.Note) bool { return n.Kind == brain.NoteWarning })
	s.need(bot.noted(brain.NoteWarning, "rich") == 1 && strings.HasPrefix(bot.notes[i].Reason, "test.yaml:4:"), "notes: %v", bot.notes)
}

func TestASetBoundsItsWork(t *testing.T) {
	s := newStage(t, field(40, 40)...)
	for i := range 900 {
		s.add(protocol.Entity{Kind: protocol.KindResource, Pos: at(float64(39-i%30)-0.5, float64(i/30)+0.5)})
	}
	bot := s.bot("start: wait\ntuning: {senses: {cone_degrees: 360, memory_limit: 1000}}\nsets: {all: {}}", at(9, 15))
	bot.welcome.Rules.Sight = 100
	s.run(0.5)
	things := bot.mind.Bot().Set("all")
	s.need(len(things) == 512 && things[0].Pos.Dist(bot.Pos) < 1, "%d things, the first at %v", len(things), things[0].Pos)
}

func TestABotStaysOnTheBestHillThatItCanReach(t *testing.T) {
	atEachDelay(t, []string{
		"..........#####.",
		"..........#...#.",
		"..B.......#.W.#.",
		"..........#...#.",
		"..........#####.",
		"................",
		"......H.........",
		"................",
	}, func(s *stage) {
		s.landmark(protocol.Entity{Kind: "x-hill", Pos: s.marks['W'], Radius: 1, Data: protocol.Data{"points": 9.0}})
		hill := s.landmark(protocol.Entity{Kind: "x-hill", Pos: s.marks['H'], Radius: 1.5, Data: protocol.Data{"points": 1.0}})
		bot := s.bot("start: set.stay_in\nactions: {set.stay_in: {set: hills}}\nsets: {hills: {kind: x-hill, score: it.data.points}}", s.marks['B'])
		s.run(3)
		s.run(30, func() { s.need(bot.dist(hill) < hill.Radius, "the bot is at %v", bot.Pos) })
	})
}

func TestABotMakesAGamesOwnActs(t *testing.T) {
	const looter = `
sets: {chests: {kind: x-chest, score: it.data.gold}}
actions:
  loot: {use: set.act_on, set: chests, act: x-open, data: {force: 2}}
  cheer: {use: self.act, act: x-cheer}
machines:
  main:
    states:
      looting: {do: loot, transitions: [{if: done, then: resting}]}
      resting: {enter: cheer, do: look_around}`
	s := market(t)
	s.rules.Actions = []protocol.Verb{"x-open", "x-cheer"}
	chests := slices.Clone(s.actors[:2])
	bot := s.bot(looter, at(15, 2))
	bot.Facing.Value = 3
	var opened []protocol.ID
	s.run(10, func() {
		if act := bot.commands[len(bot.commands)-1].Act; act.Do == "x-open" {
			chest := chests[act.Target-1]
			s.need(bot.dist(chest) <= s.rules.Reach && reflect.DeepEqual(act.Data, protocol.Data{"force": 2.0}), "%+v from %v", act, bot.Pos)
			opened = append(opened, act.Target)
			s.remove(chest)
		}
	})
	s.need(fmt.Sprint(opened) == "[2 1]" && bot.tried("x-cheer") == 1, "it opened %v, and cheered %d times", opened, bot.tried("x-cheer"))

	s = market(t)
	bot = s.bot(looter, at(2, 5))
	s.run(3)
	s.need(bot.noted(brain.NoteWarning, "act") == 1, "in a game without the act: %v", bot.notes)
}

func TestTheForagerEatsWhatIsSmallerAndFleesWhatIsBigger(t *testing.T) {
	atEachDelay(t, field(40, 30), func(s *stage) {
		s.rules.FOV = 360
		for i := range 8 {
			s.add(protocol.Entity{Kind: protocol.KindPickup, Item: "food", Pos: at(8+float64(i), 12+float64(i%3))})
		}
		forager := s.bot("forager", at(5, 15))
		forager.Radius = 0.75
		s.until(10, "it has eaten all", func() bool { return forager.held("food") == 8 })

		other := s.human("red", forager.Pos.Add(at(2.5, 0)))
		other.Radius = 0.5
		s.until(3, "it is upon the smaller one", func() bool { return forager.dist(other) < 1.1 })

		other.Radius = 2
		s.run(2)
		s.run(4, func() {
			s.move(other, forager.Pos.Sub(other.Pos).Limit(0.5))
			s.need(forager.dist(other) > other.Radius, "the bigger one has caught it at %v", forager.Pos)
		})
	})
}
