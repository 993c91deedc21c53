package perception_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/protocol"
)

func TestANewRoundPutsMemoriesInDoubt(t *testing.T) {
	s := inField(t)
	site, turret := thing(2, protocol.KindSite, at(25, 20)), thing(3, protocol.KindTurret, at(25, 22))
	site.Amount = protocol.Some(0.0)
	turret.HP, turret.MaxHP = protocol.Some(0.0), 80
	s.step(site, turret, enemy(4, at(28, 20)))
	s.face(math.Pi)
	s.run(1)
	if !math.IsInf(s.RoundStart(), -1) || !s.Recall(2).Amount.Present || s.Recall(3).Hostile || s.Recall(4) == nil {
		t.Fatal("it doubts its memories within a round")
	}

	s.Phase = protocol.PhaseWait
	s.step()
	s.Phase = protocol.PhasePlay
	s.step()
	if s.RoundStart() != s.Now() {
		t.Errorf("the round began at %v, not %v", s.RoundStart(), s.Now())
	}
	if s.Recall(2).Amount.Present || !s.Recall(3).Hostile || s.Recall(4) != nil {
		t.Errorf("site %+v, turret %+v, enemy %+v", s.Recall(2), s.Recall(3), s.Recall(4))
	}
}
