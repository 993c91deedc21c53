package arena

import (
	"testing"

	"github.com/squadmate/squadmate/protocol"
)

func TestHealing(t *testing.T) {
	s := newScene(t, Options{}, "..#..", "...#.", ".....")
	medic, patient := s.bot(Blue, at(2.6, 1.4), 0), s.bot(Blue, at(3.4, 0.55), 0)
	patient.HP.Value = 30
	try := func(what string, target protocol.ID, health float64, medkits int) {
		t.Helper()
		s.do(medic, protocol.DoHeal, target)
		want(t, what+": health", patient.HP.Value, health)
		want(t, what+": medkits", medic.medkits, medkits)
	}
	try("through a wall", patient.ID, 30, 1)
	patient.Pos = at(1, 1.4)
	try("out of reach", patient.ID, 30, 1)
	try("oneself, unhurt", 0, 30, 1)
	patient.Pos, medic.medkits = at(1.5, 1.4), 2
	try("in reach", patient.ID, 90, 1)
	try("in the cooldown", patient.ID, 90, 1)
	s.run(cooldownTicks)
	try("up to full health", patient.ID, 100, 0)
	patient.HP.Value = 30
	s.run(cooldownTicks)
	try("with no medkit", patient.ID, 30, 0)
	s.do(patient, protocol.DoHeal, 0)
	want(t, "oneself", patient.HP.Value, 90)
}

func TestGatherDeliverAndRegrow(t *testing.T) {
	s := newScene(t, Options{}, "t...D")
	tree, depot := s.first(protocol.KindResource), s.first(protocol.KindDepot)
	worker := s.bot(Blue, at(1.5, 0.5), 0)
	for range 9 * cooldownTicks {
		s.do(worker, protocol.DoGather, tree.ID)
	}
	wood, _ := s.view(worker).Self.Items.Get("wood")
	want(t, "a full load", wood, fullLoad)
	want(t, "left in the tree", tree.Amount.Value, 2)

	s.do(worker, protocol.DoDeliver, depot.ID)
	s.do(worker, protocol.DoDeliver, tree.ID)
	want(t, "load after delivering from afar, and to a tree", worker.load(), fullLoad)
	worker.Pos.X = 3.5
	s.do(worker, protocol.DoDeliver, depot.ID)
	want(t, "delivered", depot.Amount.Value, fullLoad)
	want(t, "load", worker.load(), 0)

	s.run(regrowTicks)
	want(t, "regrown once", tree.Amount.Value, 3)
	s.run(9 * regrowTicks)
	want(t, "regrown fully", tree.Amount.Value, 7)
}

func TestAFinishedSiteHealsItsTeam(t *testing.T) {
	s := newScene(t, Options{}, "..S..")
	site, builder, foe := s.first(protocol.KindSite), s.bot(Blue, at(1.5, 0.5), 0), s.bot(Red, at(3.5, 0.5), 0)
	builder.HP.Value, foe.HP.Value = 10, 10
	s.do(builder, protocol.DoBuild, site.ID)
	s.run(TickRate)
	want(t, "work left", site.Amount.Value, 1)
	want(t, "health before it is finished", builder.HP.Value, 10)
	for range TickRate {
		s.do(builder, protocol.DoBuild, site.ID)
	}
	want(t, "work left", site.Amount.Value, 0)
	want(t, "the builder's health", builder.HP.Value, 10+2*siteHealth)
	want(t, "the foe's health", foe.HP.Value, 10)
}

func TestSittingLastsATick(t *testing.T) {
	s := newScene(t, Options{}, "...")
	p := s.bot(Blue, at(1.5, 0.5), 0)
	s.do(p, protocol.DoSit, 0)
	_, sits := s.view(p).Self.Effects.Get(effectSit)
	want(t, "sits", sits, true)
	s.Step()
	want(t, "effects a tick later", len(s.view(p).Self.Effects), 0)
}

func TestPickupsAreTakenWhenOfUseAndReturn(t *testing.T) {
	s := newScene(t, Options{}, ".a.h.m....")
	p := s.bot(Blue, at(0.5, 0.5), 0)
	s.walk(p, at(1, 0), 30)
	want(t, "ammunition", p.ammo, 90)
	want(t, "medkits", p.medkits, 2)
	s.send(p, protocol.Command{Face: protocol.Some(3.14)})
	s.run(10)
	want(t, "what is left: ammo, health, medkit", [3]bool{s.sees(p, 1), s.sees(p, 2), s.sees(p, 3)}, [3]bool{false, true, false})

	p.HP.Value = 20
	s.walk(p, at(-1, 0), 20)
	want(t, "health", p.HP.Value, 70)
	s.walk(p, at(0, 0), pickupReturnTicks)
	want(t, "health after waiting on the spot", p.HP.Value, fullHealth)
	want(t, "the ammunition is back", s.sees(p, 1), true)
}

func TestAKitWithoutMedkitsNeverGetsOne(t *testing.T) {
	s := newScene(t, Options{}, "Bm...")
	p := s.player(s.Join(Entrant{Team: Blue, Kit: &Kit{Ammo: 5, MaxAmmo: 5}}))
	s.walk(p, at(1, 0), 10)
	want(t, "medkits", p.medkits, 0)
}

func TestPowerDoublesDamageForAWhile(t *testing.T) {
	s := newScene(t, Options{}, "p....")
	p, target := s.bot(Blue, at(0.5, 0.5), 0), s.bot(Red, at(3, 0.5), 0)
	s.Step()
	left, _ := s.view(p).Self.Effects.Get(protocol.ItemPower)
	want(t, "seconds of power", left, 10)
	s.do(p, protocol.DoAttack, 0)
	s.run(powerTicks)
	want(t, "health", target.HP.Value, 60)
	s.do(p, protocol.DoAttack, 0)
	s.run(5)
	want(t, "health", target.HP.Value, 40)
}

func TestAHazardHurtsWithinItsRadius(t *testing.T) {
	s := newScene(t, Options{}, "..X...")
	inside, outside := s.bot(Blue, at(1.1, 0.5), 0), s.bot(Red, at(4.1, 0.5), 0)
	s.run(TickRate)
	want(t, "inside", inside.HP.Value, 80)
	want(t, "outside", outside.HP.Value, fullHealth)
	s.run(4 * TickRate)
	want(t, "scores", s.Round().Scores, [2]int{0, 1})
}

func TestATurretShootsWhatItSeesInRange(t *testing.T) {
	s := newScene(t, Options{}, ".......T.........", ".......#.........", ".................")
	exposed, far, hidden := s.bot(Blue, at(3, 0.5), 0), s.bot(Red, at(15, 0.5), 0), s.bot(Red, at(7.5, 2.5), 0)
	s.run(3 * TickRate)
	want(t, "exposed, after a quarter turn and two and a half seconds of fire", exposed.HP.Value, 50)
	want(t, "far and hidden", far.HP.Value+hidden.HP.Value, 2*fullHealth)
}

func TestATeamsTurretSparesItsOwnAndIsRepaired(t *testing.T) {
	s := newScene(t, Options{}, "U...........")
	turret, own, foe := s.first(protocol.KindTurret), s.bot(Red, at(3, 0.5), 0), s.bot(Blue, at(8, 0.5), 3.14159)
	s.run(2 * TickRate)
	want(t, "its own", own.HP.Value, fullHealth)
	s.Leave(own.ID)
	for range 3 * cooldownTicks {
		s.do(foe, protocol.DoAttack, 0)
	}
	want(t, "the turret's health", turret.HP.Value, 0)
	want(t, "scores", s.Round().Scores, [2]int{})
	foe.Pos.X = 3
	s.run(turretRepairTicks - TickRate)
	want(t, "by the wreck", foe.HP.Value, fullHealth)
	s.run(2 * TickRate)
	if !turret.Alive() || foe.HP.Value == fullHealth {
		t.Errorf("after the repair the turret has %v health and the foe %v", turret.HP.Value, foe.HP.Value)
	}
}
