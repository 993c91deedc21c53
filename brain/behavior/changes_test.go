package behavior_test

import (
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

var door = grid.Cell{X: 20, Y: 7} // of doorMap

// setDoor opens or shuts the door, and tells the bots.
func setDoor(s *stage, to grid.Terrain) {
	s.terrain, _ = grid.FromRows(s.terrain.Rows(), 1) // the bots' welcomes hold the old one
	s.terrain.Set(door, to)
	for _, a := range s.actors {
		a.events = append(a.events, protocol.Event{Type: protocol.EventCells, Changes: []protocol.CellChange{{Cell: door, Terrain: to}}})
	}
}

// errands are orders to a place beyond the door of doorMap, each with its sign of success.
var errands = map[string]func(s *stage, bot *actor) (done func() bool){
	"goto": func(_ *stage, bot *actor) func() bool {
		sendTo(bot, at(35.5, 7.5))
		return func() bool { return bot.Pos.Dist(at(35.5, 7.5)) <= 1 }
	},
	"build": func(s *stage, bot *actor) func() bool {
		site := s.landmark(protocol.Entity{Kind: protocol.KindSite, Pos: at(35.5, 7.5), Amount: protocol.Some(6.0)})
		bot.order(nil, protocol.Event{Order: "build", Target: site.ID})
		return func() bool { return site.Amount.Value == 0 }
	},
	"gather": func(s *stage, bot *actor) func() bool {
		depot := s.landmark(protocol.Entity{Kind: protocol.KindDepot, Pos: at(35.5, 2.5)})
		bot.order(nil, protocol.Event{Order: "gather", Target: wood(s, at(35.5, 7.5)).ID})
		return func() bool { return depot.Amount.Value > 0 }
	},
	"camp": func(s *stage, bot *actor) func() bool {
		s.landmark(protocol.Entity{Kind: protocol.KindCampfire, Pos: at(35.5, 7.5)})
		bot.order(nil, protocol.Event{Order: "camp"})
		return func() bool { return bot.done["sit"] > 0 }
	},
}

var doorMap = field(40, 15, [4]int{20, 0, 1, 7}, [4]int{20, 8, 1, 7})

// onEachErrand gives each order to each brain that takes it, and wants it
// carried out in time, and without a complaint, despite some mishap.
func onEachErrand(t *testing.T, seconds float64, mishap func(s *stage, bot *actor)) {
	t.Helper()
	for _, c := range [][2]string{
		{"soldier", "goto"}, {"soldier", "build"}, {"soldier", "gather"}, {"soldier", "camp"}, {"worker", "build"}, {"worker", "gather"},
	} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			s := newStage(t, doorMap...)
			bot := s.bot(c[0], at(4.5, 7.5))
			done := errands[c[1]](s, bot)
			mishap(s, bot)
			s.until(seconds, "the errand", done)
			s.need(bot.told("notice") == 0, "it gave the order up")
		})
	}
}

func TestOrdersOutlastADoorThatShuts(t *testing.T) {
	onEachErrand(t, 17, func(s *stage, bot *actor) {
		s.admit(bot)
		s.run(1)
		setDoor(s, grid.Solid)
		s.run(5)
		setDoor(s, grid.Empty)
	})
}

func TestOrdersOutlastADoorThatIsShutAtFirst(t *testing.T) {
	onEachErrand(t, 12, func(s *stage, bot *actor) {
		s.terrain.Set(door, grid.Solid)
		s.admit(bot)
		s.run(2)
		setDoor(s, grid.Empty)
	})
}

func TestOrderEndsWhenADoorStaysShut(t *testing.T) {
	s := newStage(t, doorMap...)
	bot := s.bot("soldier", at(4.5, 7.5))
	sendTo(bot, at(35.5, 7.5))
	s.run(1)
	setDoor(s, grid.Solid)
	s.until(20, "a notice", func() bool { return bot.told("notice") == 1 })
}

// stun keeps a bot from moving and acting for some seconds.
func stun(s *stage, bot *actor, seconds float64) {
	for left := seconds; left > 1e-9; left -= 1.0 / tickRate {
		pos := bot.Pos
		bot.Effects.Set(protocol.EffectStun, left)
		s.step()
		last := bot.commands[len(bot.commands)-1]
		s.need(last.Move == grid.Vec{} && last.Act.Do == "", "stunned, it sent %+v", last)
		bot.Pos = pos
	}
	bot.Effects = nil
}

func TestOrdersOutlastStuns(t *testing.T) {
	onEachErrand(t, 5, func(s *stage, bot *actor) {
		s.admit(bot)
		for _, seconds := range []float64{0.15, 4, 0.15, 8, 0.15, 4} { // on the way, and at work
			s.run(1.2)
			stun(s, bot, seconds)
		}
	})
}

// newRound resets the game in a break, with the bot back at its spawn.
func newRound(s *stage, bot *actor, spawn grid.Vec, reset func()) {
	s.phase = protocol.PhaseWait
	s.run(0.5)
	reset()
	bot.Pos = spawn
	s.phase = protocol.PhasePlay
	s.step()
}

func TestSiteIsBuiltAgainInANewRound(t *testing.T) {
	for _, name := range []string{"medic", "worker"} {
		s := newStage(t, doorMap...)
		site := s.landmark(protocol.Entity{Kind: protocol.KindSite, Pos: at(25.5, 1.5), Amount: protocol.Some(2.0)})
		bot := s.bot(name, at(4.5, 1.5))
		for range 2 {
			bot.order(nil, protocol.Event{Order: "build"})
			s.until(9, name+"'s building", func() bool { return site.Amount.Value == 0 })
			newRound(s, bot, at(4.5, 1.5), func() { site.Amount.Value = 2 })
		}
	}
}

func TestOrderThatNamesASiteOutweighsTheMemoryOfIt(t *testing.T) {
	for _, left := range []float64{0, 2} {
		s := newStage(t, doorMap...)
		site := s.landmark(protocol.Entity{Kind: protocol.KindSite, Pos: at(25.5, 1.5), Amount: protocol.Some(0.0)})
		bot := s.bot("soldier", at(23.5, 1.5))
		bot.order(nil, protocol.Event{Order: "build", Target: site.ID})
		s.step()
		s.need(bot.told("refuse") == 1, "it accepted to build a finished site in plain sight")
		bot.Pos, site.Amount.Value = at(4.5, 1.5), left
		s.step()
		bot.order(nil, protocol.Event{Order: "build", Target: site.ID})
		s.until(9, "the order's end", func() bool { return bot.mind.Bot().Order().Word == "" })
		s.need(bot.told("accept") == 1 && bot.told("notice") == 0 && site.Amount.Value == 0, "%v of %v left", site.Amount.Value, left)
	}
}

func TestSpentResourceIsTriedAgainInANewRound(t *testing.T) {
	s := newStage(t, doorMap...)
	s.landmark(protocol.Entity{Kind: protocol.KindDepot, Pos: at(4.5, 1.5)})
	resource := wood(s, at(25.5, 1.5))
	resource.Amount.Value = 1
	bot := s.bot("worker", at(4.5, 1.5))
	s.until(15, "the only load", func() bool { return bot.done["deliver"] == 1 })
	newRound(s, bot, at(4.5, 1.5), func() { resource.Amount.Value = 5 })
	bot.order(nil, protocol.Event{Order: "gather"})
	s.until(10, "gathering", func() bool { return resource.Amount.Value < 5 })
	s.need(bot.told("refuse") == 0, "it refused")
}

func TestTakenPickupIsExpectedBackInANewRound(t *testing.T) {
	s := newStage(t, doorMap...)
	place := at(25.5, 1.5)
	healthPack(s, place)
	bot := s.bot("soldier", at(15.5, 1.5))
	for range 2 {
		bot.HP.Value = 30
		s.until(4.5, "healing", func() bool { return bot.HP.Value > 30 })
		s.run(1)
		newRound(s, bot, at(15.5, 1.5), func() { healthPack(s, place) })
	}
}

func TestPatrolResumesWhenItsWayOpens(t *testing.T) {
	s := newStage(t, doorMap...)
	s.terrain.Set(door, grid.Solid)
	s.landmark(protocol.Entity{Kind: protocol.KindWaypoint, Pos: at(35.5, 1.5)})
	last := s.landmark(protocol.Entity{Kind: protocol.KindWaypoint, Pos: at(35.5, 13.5)})
	bot := s.bot("sentry", at(4.5, 7.5))
	s.run(4)
	setDoor(s, grid.Empty)
	s.until(18, "the patrol", func() bool { return bot.dist(last) < 1.1 })
}
