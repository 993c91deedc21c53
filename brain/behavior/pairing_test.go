package behavior_test

import "testing"

// comeBack puts a bot that was cut off on the stage again. If it resumes, the
// roster shows its old partner at once.
func comeBack(s *stage, bot *actor, resumes bool) {
	partner := bot.partner
	s.actors = append(s.actors, bot)
	s.admit(bot)
	if resumes {
		bot.partner = partner
	}
}

// replacedMedic returns a medic that has been cut off for so long that a spare
// one has taken its human.
func replacedMedic(s *stage, lowerID bool) (human, first, spare *actor) {
	human = s.human("blue", at(20.5, 15.5))
	first, spare = s.bot("medic", at(15.5, 15.5)), s.bot("medic", at(25.5, 15.5))
	if !lowerID {
		first, spare = spare, first
	}
	s.remove(spare)
	s.run(5)
	comeBack(s, spare, false)
	s.run(2)
	s.remove(first)
	s.run(15)
	s.need(first.partner == human.ID && spare.partner == human.ID, "the spare medic did not take over")
	return human, first, spare
}

func TestReturningCompanionGivesWayToItsReplacement(t *testing.T) {
	for i := range 4 {
		lowerID, resumes := i&1 != 0, i&2 != 0
		s := newStage(t, field(40, 30)...)
		s.delay = i
		human, first, spare := replacedMedic(s, lowerID)
		comeBack(s, first, resumes)
		s.run(8, func() { s.need(spare.partner == human.ID, "the replacement gave way") })
		s.need(first.partner == 0, "lower id %v, resumes %v: two companions", lowerID, resumes)
	}
}

func TestOneIsLeftOfTwoCompanionsThatReturnTogether(t *testing.T) {
	for i := range 4 {
		s := newStage(t, field(40, 30)...)
		_, first, spare := replacedMedic(s, i&1 != 0)
		s.remove(spare)
		s.run(1)
		comeBack(s, first, i&2 != 0)
		comeBack(s, spare, i&2 != 0)
		s.run(5)
		s.run(5, func() {
			s.need(len(partnersOf([]*actor{first, spare})) == 1, "case %d: partners %d and %d", i, first.partner, spare.partner)
		})
	}
}

func TestCompanionsThatWereBothOrderedBothReturn(t *testing.T) {
	s := newStage(t, field(40, 30)...)
	human := s.human("blue", at(20.5, 15.5))
	bots := []*actor{recruit(s, human, at(15.5, 15.5), 0), recruit(s, human, at(25.5, 15.5), 0)}
	s.step()
	for _, bot := range []*actor{bots[1], bots[1], bots[0]} {
		s.remove(bot)
		s.run(15)
		comeBack(s, bot, false)
		s.run(0.5)
	}
	s.run(5)
	s.need(len(partnersOf(bots)) == 2, "partners %v", partnersOf(bots))
}

func TestAClaimThatArrivesLateGivesWay(t *testing.T) {
	s := newStage(t, field(40, 30)...)
	slow, quick := s.bot("medic", at(15.5, 15.5)), s.bot("medic", at(25.5, 15.5))
	human := s.human("blue", at(20.5, 15.5))
	s.run(6, func() { slow.partner = 0 }) // the server loses its claims
	s.run(5)
	s.need(slow.partner == 0 && quick.partner == human.ID, "partners %d and %d", slow.partner, quick.partner)
}

func TestASettledPairingThatTheRosterLostGivesWay(t *testing.T) {
	s := newStage(t, field(40, 30)...)
	human, first := s.human("blue", at(20.5, 15.5)), s.bot("medic", at(15.5, 15.5))
	s.run(5)
	spare := s.bot("medic", at(25.5, 15.5))
	s.run(8, func() { first.partner = 0 })
	s.run(5)
	s.need(first.partner == 0 && spare.partner == human.ID, "partners %d and %d", first.partner, spare.partner)
}
