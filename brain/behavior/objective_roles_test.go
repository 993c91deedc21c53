package behavior_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/protocol"
)

// Minds that share nothing must agree on one guard, and on the one that a full search picks.
func TestTheGuardIsTheBotWithTheShortestWalk(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var walls [][4]int
		for i := range 5 {
			walls = append(walls, [4]int{9 + 10*i, 4 * random.IntN(2), 1, 20})
		}
		s := newStage(t, field(72, 24, walls...)...)
		own, _ := withReferee(s).pitch()
		graph := nav.NewGraph(s.terrain, s.rules.Radius)
		walk := func(a *actor) float64 { return graph.Find(nav.Query{From: a.Pos, To: own.Pos}).Cost }
		var bots []*actor
		shortest := math.Inf(1)
		for range 2 + random.IntN(4) {
			bot := s.bot("soldier", at(float64(10*random.IntN(3)+random.IntN(8))+0.5, float64(random.IntN(24))+0.5))
			bots = append(bots, bot)
			shortest = min(shortest, walk(bot))
		}
		s.delay = 1 // so that nobody moves
		s.step()
		guards := withRole(bots, "defend")
		s.need(len(guards) == 1 && len(withRole(bots, "attack")) == len(bots)-1, "seed %d: %d of %d defend", seed, len(guards), len(bots))
		s.need(walk(guards[0]) < shortest+3, "seed %d: the guard walks %.1f m, and another %.1f m", seed, walk(guards[0]), shortest)
	}
}

func TestRolesFollowTheFlags(t *testing.T) {
	for _, c := range []struct {
		ownTaken, theirsTaken bool
		want                  []string // from the bot that is nearest to home to the furthest
	}{
		{false, false, []string{"defend", "attack", "attack", "attack"}},
		{true, false, []string{"attack", "attack", "retrieve", "attack"}},
		{false, true, []string{"defend", "carry", "escort", "escort"}},
		{true, true, []string{"retrieve", "carry", "retrieve", "escort"}},
	} {
		s := newStage(t, pitchMap...)
		own, theirs := withReferee(s).pitch()
		var bots []*actor
		for _, x := range []float64{8.5, 25.5, 32.5, 60.5} {
			bots = append(bots, s.bot("soldier", at(x, 2.5)))
		}
		if c.ownTaken {
			own.Carrier = s.human("red", at(33.5, 20.5)).ID
		}
		if c.theirsTaken {
			theirs.Carrier = bots[1].ID
		}
		s.step()
		var got []string
		for _, bot := range bots {
			got = append(got, bot.assignment().Role)
			s.need(bot.assignment().Reason != "" && bot.commands[0].Assignment == bot.assignment(), "it sent %+v", bot.commands[0].Assignment)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestARoleLastsTenToThirtySecondsWhileNothingHappens(t *testing.T) {
	s := newStage(t, field(400, 24)...)
	r := withReferee(s)
	_, theirs := r.pitch()
	theirs.Pos, theirs.Home.Value = at(395.5, 12.5), at(395.5, 12.5)
	guard, runner := s.bot("soldier", at(8.5, 12.5)), s.bot("soldier", at(20.5, 12.5))
	s.run(1)
	guard.Pos, runner.Pos = at(300.5, 12.5), at(8.5, 12.5)
	took := 1 + s.until(29, "a swap", func() bool { return runner.assignment().Role == "defend" })
	s.need(took >= 10 && guard.assignment().Role == "attack", "after %v s the old guard's role is %q", took, guard.assignment().Role)
	sent := guard.count(func(c protocol.Command) bool { return c.Assignment.Role != "" })
	s.need(sent == 2 && guard.noted(brain.NoteRole, "") == 2, "it sent %d assignments for two roles", sent)
}

func TestAGuardThatDiesOrLeavesIsReplaced(t *testing.T) {
	for name, lose := range map[string]func(s *stage, guard *actor){
		"leaves": (*stage).remove,
		"dies":   func(s *stage, guard *actor) { s.hurt(guard, 100, guard) },
		"is sent elsewhere": func(s *stage, guard *actor) {
			s.echoAssignments()
			guard.Pos = at(30.5, 22.5)
			guard.order(nil, protocol.Event{Order: protocol.OrderHold})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, pitchMap...)
			own, _ := withReferee(s).pitch()
			bots := s.squad(3, at(8.5, 11))
			s.run(2)
			guard := withRole(bots, "defend")[0]
			lose(s, guard)
			bots = slices.DeleteFunc(bots, func(a *actor) bool { return a == guard })
			s.until(5.5, "a new guard", func() bool { return len(withRole(bots, "defend")) == 1 })
			s.until(10, "its arrival", func() bool { return withRole(bots, "defend")[0].dist(own) < 5 })
		})
	}
}

func TestTheLastRaidDecidesHowManyGuard(t *testing.T) {
	killAt := func(pos grid.Vec) func(*stage, []*actor, *actor, *actor) {
		return func(s *stage, bots []*actor, _, _ *actor) {
			bots[4].Pos = pos
			s.step()
			s.hurt(bots[4], 100, bots[4])
		}
	}
	for name, c := range map[string]struct {
		raid   func(s *stage, bots []*actor, own, theirs *actor)
		guards int
	}{
		"stopped on the way": {killAt(at(40.5, 12.5)), 0},
		"a death at home":    {killAt(at(7.5, 14.5)), 1},
		"a race": {func(s *stage, bots []*actor, own, theirs *actor) {
			ownHome, theirHome := own.Pos, theirs.Pos
			own.Carrier, theirs.Carrier = s.human("red", at(60.5, 22.5)).ID, bots[4].ID
			s.step()
			own.Carrier, theirs.Carrier = 0, 0
			own.Pos, theirs.Pos = ownHome, theirHome
			s.remove(bots[4])
		}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, field(400, 24)...)
			own, theirs := withReferee(s).pitch()
			theirs.Pos, theirs.Home.Value = at(395.5, 12.5), at(395.5, 12.5)
			bots := s.squad(5, at(8.5, 11))
			s.run(1)
			c.raid(s, bots, own, theirs)
			guards := func() int { return len(withRole(bots[:4], "defend")) }
			s.run(6)
			s.need(guards() == c.guards, "%d guards", guards())
			s.run(60)
			s.need(guards() == 1, "%d guards a minute later", guards())
		})
	}
}

func TestASquadWithNoGuardsSendsTwiceAsManyAfterAThief(t *testing.T) {
	for brainFile, want := range map[string]int{"soldier": 1, "{extends: soldier, schemes: {team.objectives: {guards: 0}}}": 2} {
		s := newStage(t, pitchMap...)
		own, _ := withReferee(s).pitch()
		var bots []*actor
		for _, x := range []float64{8.5, 25.5, 32.5, 60.5} {
			bots = append(bots, s.bot(brainFile, at(x, 2.5)))
		}
		own.Carrier = s.human("red", at(33.5, 20.5)).ID
		s.step()
		if got := len(withRole(bots, "retrieve")); got != want {
			t.Errorf("%s: %d retrievers, want %d", brainFile, got, want)
		}
	}
}

func TestBotsFillWhatAPersonLeavesOpen(t *testing.T) {
	s := newStage(t, field(400, 24)...)
	_, theirs := withReferee(s).pitch()
	theirs.Pos, theirs.Home.Value = at(395.5, 12.5), at(395.5, 12.5)
	person, bots := s.human("blue", at(4.5, 8.5)), s.squad(2, at(8.5, 11))
	s.run(1)
	s.need(len(withRole(bots, "attack")) == 2, "a bot guards beside the person")
	person.Pos = at(200.5, 2.5)
	s.until(21, "a guard", func() bool { return len(withRole(bots, "defend")) == 1 })

	theirs.Carrier = person.ID
	s.run(0.1)
	s.need(len(withRole(bots, "escort")) > 0, "nobody escorts the person")
}

func TestEscortTakesOverFromACarrierThatDies(t *testing.T) {
	s := newStage(t, pitchMap...)
	own, theirs := withReferee(s).pitch()
	bots := s.squad(4, at(8.5, 11))
	own.Carrier, theirs.Carrier = s.human("red", at(70.5, 22.5)).ID, bots[0].ID
	s.run(4)
	s.hurt(bots[0], 100, bots[0])
	s.until(0.6, "another carrier", func() bool { return theirs.Carrier > bots[0].ID })
}

func TestRolesHoldInAGameThatSendsNoTeamMates(t *testing.T) {
	s := newStage(t, pitchMap...)
	r := withReferee(s)
	own, _ := r.pitch()
	s.edit = func(batch *protocol.Batch) {
		batch.Perception.Seen = slices.DeleteFunc(batch.Perception.Seen, func(e protocol.Entity) bool { return e.Kind == protocol.KindPlayer })
	}
	bots := []*actor{s.bot("soldier", at(12.5, 4.5)), s.bot("soldier", at(8.5, 12.5)), s.bot("soldier", at(12.5, 20.5))}
	s.until(28, "a capture", func() bool {
		s.need(slices.Equal(withRole(bots, "defend"), bots[:1]), "%d bots defend", len(withRole(bots, "defend")))
		return r.score == 1
	})
	s.need(bots[0].dist(own) < 5, "the guard is at %.1f", bots[0].Pos)
}

func TestAPersonTellsTheSquadToAttackOrDefend(t *testing.T) {
	s := newStage(t, pitchMap...)
	s.echoAssignments()
	own, _ := withReferee(s).pitch()
	person, bots := s.human("blue", at(30.5, 22.5)), s.squad(3, at(8.5, 11))
	tell := func(order protocol.OrderWord, seconds float64) {
		for _, bot := range bots {
			bot.order(person, protocol.Event{Order: order})
		}
		s.run(seconds)
	}
	tell(protocol.OrderAttack, 5)
	for _, bot := range bots {
		s.need(bot.dist(own) > 20 && bot.assignment().Reason == "it was ordered to", "at %.1f it has %+v", bot.Pos, bot.assignment())
	}
	tell(protocol.OrderDefend, 8)
	for _, bot := range bots {
		s.need(bot.dist(own) < 5 && bot.told("accept") == 2, "it is at %.1f", bot.Pos)
	}
	tell(protocol.OrderDismiss, 1)
	s.need(len(withRole(bots, "defend")) == 1 && len(withRole(bots, "attack")) == 2, "the roles are not their own again")
	tell(protocol.OrderHold, 0.05)
	s.need(bots[0].commands[len(bots[0].commands)-1].Assignment.Role == protocol.Unassigned, "it keeps its role under an order to hold")
}

func TestRoleOrdersAreRefusedWithoutAnObjective(t *testing.T) {
	s := newStage(t, field(20, 20)...)
	bot := s.bot("soldier", at(5.5, 5.5))
	bot.order(nil, protocol.Event{Order: protocol.OrderAttack})
	bot.order(nil, protocol.Event{Order: protocol.OrderDefend})
	s.run(1)
	s.need(bot.told("refuse") == 2 && bot.noted(brain.NoteRole, "") == 0, "its notes: %v", bot.notes)
}

func TestABotStatesItsRoleAgainAfterAReconnect(t *testing.T) {
	s := newStage(t, pitchMap...)
	withReferee(s).pitch()
	bot := s.bot("soldier", at(8.5, 12.5))
	s.step()
	s.admit(bot)
	s.step()
	s.admit(bot)
	s.phase = protocol.PhaseWait
	s.run(0.1)
	var sent []string
	for _, c := range bot.commands {
		sent = append(sent, c.Assignment.Role)
	}
	s.need(slices.Equal(sent, []string{"attack", "attack", "none", ""}), "it sent %q", sent)
}
