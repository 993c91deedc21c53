package arena

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/protocol"
)

func TestMoveAndFaceHoldForOneSecond(t *testing.T) {
	s := newScene(t, Options{}, open(20, 3)...)
	p := s.bot(Blue, at(1, 1.5), 0)
	s.send(p, protocol.Command{Move: at(1, 0), Face: protocol.Some(math.Pi/2 + 4*math.Pi)})
	s.Step()
	wantNear(t, "facing after a tick", p.Facing.Value, turnRate/TickRate)
	wantNear(t, "speed", p.Vel.Value.X, bodySpeed)
	s.run(3 * TickRate)
	wantNear(t, "distance", p.Pos.X-1, bodySpeed)
	wantNear(t, "facing", p.Facing.Value, math.Pi/2)
	want(t, "velocity at rest", p.Vel.Value, at(0, 0))
}

func TestNoCommandMovesFasterThanTheRules(t *testing.T) {
	for _, x := range []float64{2, 1e9, 1e308, math.Inf(1), math.NaN()} {
		s := newScene(t, Options{}, open(20, 20)...)
		p := s.bot(Blue, at(5, 5), 0)
		s.send(p, protocol.Command{Move: at(x, x), Face: protocol.Some(x)})
		s.Step()
		if !(p.Vel.Value.Len() <= bodySpeed+1e-9) || !(math.Abs(p.Facing.Value) <= math.Pi) {
			t.Errorf("a command of %v gave velocity %v and facing %v", x, p.Vel.Value, p.Facing.Value)
		}
	}
}

func TestCommandsWithinATickMerge(t *testing.T) {
	s := newScene(t, Options{}, open(20, 9)...)
	bot, human := s.bot(Blue, at(5, 5), 0), s.human(Blue, at(8, 8))
	s.send(bot, protocol.Command{Tick: 3, Move: at(1, 0), Face: protocol.Some(1.0), Act: protocol.Act{Do: protocol.DoSit}, Say: protocol.Say{Text: "one"}})
	s.send(bot, protocol.Command{Tick: 4, Act: protocol.Act{Do: protocol.DoAttack}, Pair: protocol.Some(human.ID)})
	s.send(bot, protocol.Command{Tick: 5, Move: at(0, 1), Say: protocol.Say{Text: "two", Intent: protocol.IntentNotice}})
	want(t, "ack before the step", s.view(bot).Ack, 0)
	s.Step()

	want(t, "ack", s.view(bot).Ack, 5)
	want(t, "position", bot.Pos, at(5, 5.25))
	want(t, "facing", bot.Facing.Value, 0)
	want(t, "shots", s.Stats(bot.ID).Shots, 1)
	want(t, "effects", len(bot.Effects), 0)
	want(t, "partner", s.Roster().Players[0].Partner, human.ID)
	said := s.events(human, protocol.EventSaid)
	if len(said) != 2 || said[0].Text != "one" || said[1].Text != "two" || said[1].From != bot.ID || said[1].Intent != protocol.IntentNotice {
		t.Errorf("heard %+v", said)
	}

	s.run(2 * cooldownTicks)
	want(t, "shots, since an act is tried once", s.Stats(bot.ID).Shots, 1)
	s.Reconnect(bot.ID)
	want(t, "ack on a new connection", s.view(bot).Ack, 0)
}

func TestTheDeadAreAckedAndHeardButDoNothing(t *testing.T) {
	s := newScene(t, Options{}, open(20, 9)...)
	bot, human := s.bot(Blue, at(5, 5), 0), s.human(Blue, at(8, 8))
	s.hurt(bot, fullHealth, 0, 0)
	s.send(bot, protocol.Command{Tick: 9, Move: at(1, 0), Act: protocol.Act{Do: protocol.DoAttack}, Say: protocol.Say{Text: "ow"}})
	s.Step()
	want(t, "ack", s.view(bot).Ack, 9)
	want(t, "position", bot.Pos, at(5, 5))
	want(t, "shots", len(s.shots), 0)
	want(t, "lines heard", len(s.events(human, protocol.EventSaid)), 1)
}

func TestWhoHearsSpeech(t *testing.T) {
	s := newScene(t, Options{}, open(60, 3)...)
	speaker, mate := s.bot(Blue, at(1, 1), 0), s.human(Blue, at(50, 1))
	near, far := s.bot(Red, at(5, 1), 0), s.bot(Red, at(40, 1), 0)
	heard := func(say protocol.Say, times int) (lines [3]int) {
		for range times {
			s.send(speaker, protocol.Command{Say: say})
		}
		s.Step()
		for i, p := range []*player{mate, near, far} {
			lines[i] = len(s.events(p, protocol.EventSaid))
		}
		return lines
	}
	want(t, "aloud", heard(protocol.Say{Text: "hi"}, 1), [3]int{1, 1, 0})
	want(t, "to one", heard(protocol.Say{Text: "hi", To: far.ID}, 1), [3]int{0, 0, 1})
	want(t, "to all", heard(protocol.Say{Text: "hi", Intent: intentAll}, 1), [3]int{1, 1, 1})
	want(t, "to the team", heard(protocol.Say{Text: "hi", Intent: intentTeam}, 1), [3]int{1, 0, 0})
	want(t, "a flood", heard(protocol.Say{Text: "hi"}, 100), [3]int{maxMessages, maxMessages, 0})
}

func TestPairingNeedsAHumanTeamMate(t *testing.T) {
	s := newScene(t, Options{}, open(20, 3)...)
	bot, other := s.bot(Blue, at(1, 1), 0), s.bot(Blue, at(3, 1), 0)
	friend, foe := s.human(Blue, at(5, 1)), s.human(Red, at(7, 1))
	partnerAfter := func(pair protocol.Optional[protocol.ID]) protocol.ID {
		s.send(bot, protocol.Command{Pair: pair})
		return s.Roster().Players[0].Partner
	}
	want(t, "a friend", partnerAfter(protocol.Some(friend.ID)), friend.ID)
	roster := s.Roster()
	for _, id := range []protocol.ID{other.ID, foe.ID, 999, friend.ID} {
		want(t, "after another claim", partnerAfter(protocol.Some(id)), friend.ID)
	}
	want(t, "no pair", partnerAfter(protocol.Optional[protocol.ID]{}), friend.ID)
	want(t, "the unchanged roster", s.Roster(), roster)
	want(t, "nobody", partnerAfter(protocol.Some[protocol.ID](0)), 0)
	want(t, "the older roster", roster.Players[0].Partner, friend.ID)

	partnerAfter(protocol.Some(friend.ID))
	s.Leave(friend.ID)
	want(t, "after the friend left", s.Roster().Players[0].Partner, 0)
}

func TestRosterShowsABotsAssignment(t *testing.T) {
	s := newScene(t, Options{}, open(20, 3)...)
	bot, human := s.bot(Blue, at(1, 1), 0), s.human(Blue, at(5, 1))
	guard := protocol.Assignment{Role: "defend", Reason: "it is nearest"}
	s.send(bot, protocol.Command{Assignment: guard})
	s.send(human, protocol.Command{Assignment: guard})
	s.send(bot, protocol.Command{})
	want(t, "the bot's", s.Roster().Players[0].Assignment, guard)
	want(t, "the person's", s.Roster().Players[1].Assignment, protocol.Assignment{})
	s.send(bot, protocol.Command{Assignment: protocol.Assignment{Role: protocol.Unassigned}})
	want(t, "a withdrawn one", s.Roster().Players[0].Assignment, protocol.Assignment{})
}

func TestOrdersComeFromPeopleAndReachOneBot(t *testing.T) {
	s := newScene(t, Options{}, open(20, 3)...)
	bot, other, human := s.bot(Blue, at(1, 1), 0), s.bot(Blue, at(3, 1), 0), s.human(Blue, at(5, 1))
	order := protocol.Order{To: bot.ID, Order: "x-dance", Pos: protocol.Some(at(2, 2)), Target: 7, Data: protocol.Data{"style": "waltz"}}
	s.Order(human.ID, &order)
	s.Order(other.ID, &order)
	s.Step()
	got := s.events(bot, protocol.EventOrder)
	if len(got) != 1 || got[0].From != human.ID || got[0].Order != order.Order || got[0].Pos != order.Pos || got[0].Target != 7 || got[0].Data["style"] != "waltz" {
		t.Errorf("the bot got %+v", got)
	}
	want(t, "orders that another bot got", len(s.events(other, protocol.EventOrder)), 0)
	s.Step()
	want(t, "orders a tick later", len(s.events(bot, protocol.EventOrder)), 0)
}
