package arena

import (
	"math"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

var withExtras = Options{Extras: true}

func (s scene) use(p *player, verb protocol.Verb, ability string) {
	s.send(p, protocol.Command{Act: protocol.Act{Do: verb, With: ability}})
	s.Step()
}

func (s scene) throwAt(p *player, pos grid.Vec) {
	s.send(p, protocol.Command{Act: protocol.Act{Do: protocol.DoAttack, With: Grenade, Pos: protocol.Some(pos)}})
	s.Step()
}

func quantity(q protocol.Quantities, name string) float64 {
	value, _ := q.Get(name)
	return value
}

func TestWithoutExtrasNothingOfThemIsSent(t *testing.T) {
	level, err := LoadLevel("crossing", 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, on := range []bool{false, true} {
		s := scene{New(level, Options{Extras: on}), t}
		p := s.player(s.Join(Entrant{}))
		welcome, self := s.Welcome(p.ID), s.view(p).Self
		if err := new(protocol.Encoder).Check(welcome); err != nil {
			t.Error(err)
		}
		_, hasGrenades := self.Items.Get(Grenade)
		want(t, "grenades", hasGrenades, on)
		want(t, "abilities", len(welcome.Rules.Abilities) > 0, on)
		want(t, "reload", welcome.Rules.Allows(protocol.DoReload), on)
		want(t, "cooldowns and magazines", len(self.Cooldowns)+len(self.Loaded) > 0, on)
		want(t, "ice", slices.ContainsFunc(welcome.Map.Landmarks, func(e protocol.Entity) bool { return e.Kind == kindIce }), on)
		s.use(p, protocol.DoAttack, Knife)
		want(t, "an attack with the knife is a shot", p.stats.Shots == 1, !on)
	}
}

func TestAMagazineEmptiesAndIsFilledOnlyByAReload(t *testing.T) {
	s := newScene(t, withExtras, open(8, 3)...)
	p := s.bot(Blue, at(1.5, 1.5), 0)
	want(t, "spare rounds at a spawn", p.ammo, DefaultKit().Ammo-magazineSize)
	s.use(p, protocol.DoReload, Gun)
	want(t, "reloads of a full magazine", p.stats.Reloads, 0)
	for range 20 * cooldownTicks {
		s.use(p, protocol.DoAttack, "")
	}
	want(t, "shots", p.stats.Shots, magazineSize)

	p.ammo = 5
	for range reloadTicks - 1 {
		s.use(p, protocol.DoReload, Gun) // asking again does not start it again
		self := s.view(p).Self
		if quantity(self.Loaded, Gun) != 0 || self.Cooldown == 0 || quantity(self.Cooldowns, Gun) != self.Cooldown {
			t.Fatalf("while reloading: %+v", self)
		}
	}
	s.Step()
	self := s.view(p).Self
	want(t, "cooldown", self.Cooldown, 0)
	want(t, "loaded", quantity(self.Loaded, Gun), 5)
	want(t, "spare", quantity(self.Items, protocol.ItemAmmo), 0)
	s.use(p, protocol.DoAttack, Gun)
	s.use(p, protocol.DoReload, Gun)
	want(t, "shots", p.stats.Shots, magazineSize+1)
	want(t, "reloads, with no spare round for the last", p.stats.Reloads, 1)
}

func TestTheKnifeHurtsEnemiesInItsArcAndHasItsOwnCooldown(t *testing.T) {
	s := newScene(t, withExtras, open(8, 8)...)
	p := s.bot(Blue, at(4, 4), 0)
	before, beside, beyond := s.bot(Red, at(5.2, 4.6), 0), s.bot(Red, at(4.5, 3), 0), s.bot(Red, at(5.7, 3.9), 0)
	mate := s.bot(Blue, at(4.9, 3.8), 0)
	s.use(p, protocol.DoAttack, Knife)
	s.use(p, protocol.DoAttack, Knife)
	want(t, "health before it", before.HP.Value, fullHealth-knifeDamage)
	want(t, "health of the others", beside.HP.Value+beyond.HP.Value+mate.HP.Value, 3*fullHealth)
	want(t, "the gun's cooldown", s.view(p).Self.Cooldown, 0)
	for quantity(s.view(p).Self.Cooldowns, Knife) > 0 {
		s.Step()
	}
	s.use(p, protocol.DoAttack, Knife)
	want(t, "stats", p.stats, Stats{Kills: 1, Stabs: 2, KnifeKills: 1})
}

func TestAGrenadeShowsAsAHazardAndThenHurtsEnemiesAndItsThrower(t *testing.T) {
	s := newScene(t, withExtras, open(12, 8)...)
	p, mate := s.bot(Blue, at(2, 4), 0), s.bot(Blue, at(4, 5), 0)
	near, far := s.bot(Red, at(6.9, 4), math.Pi), s.bot(Red, at(4, 7.1), 0)
	p.HP.Value, near.HP.Value = 10, 10
	s.throwAt(p, at(4, 4))
	lit := s.grenades[0].ID
	s.run(grenadeFuseTicks - 1)
	want(t, "seen, and harmless so far", s.sees(near, lit) && near.Alive(), true)
	s.Step()
	want(t, "still seen", s.sees(mate, lit), false)
	want(t, "health of the others", mate.HP.Value+far.HP.Value, 2*fullHealth)
	want(t, "stats", p.stats, Stats{Kills: 1, Deaths: 1, Throws: 1, GrenadeKills: 1})
	want(t, "scores", s.Round().Scores, [2]int{1, 1})
}

func TestAGrenadeNeedsRangeAClearLineAndStock(t *testing.T) {
	s := newScene(t, withExtras, "................", "...#............", ".a..............")
	p := s.bot(Blue, at(1.5, 1.5), 0)
	s.use(p, protocol.DoAttack, Grenade)
	s.throwAt(p, at(5.5, 1.5))
	s.throwAt(p, at(math.NaN(), 0))
	p.Pos.Y = 0.5
	s.throwAt(p, at(13.6, 0.5))
	want(t, "throws", p.stats.Throws, 0)
	for range 3 * grenadeCooldownTicks {
		s.throwAt(p, at(13.5, 0.5))
	}
	want(t, "throws", p.stats.Throws, grenadesCarried)
	p.Pos.Y = 2.5
	p.ammo = p.kit.MaxAmmo
	s.Step()
	want(t, "grenades after a box of ammo", quantity(s.view(p).Self.Items, Grenade), 1)
}

func TestOnIceABodyGainsAndLosesSpeedSlowly(t *testing.T) {
	s := newScene(t, withExtras, open(20, 3)...)
	s.ice = []protocol.Entity{{Pos: at(10, 1.5), Radius: iceRadius}}
	p := s.bot(Blue, at(7, 1.5), 0)
	for range TickRate / 2 {
		s.send(p, protocol.Command{Move: at(1, 0)})
		s.Step()
	}
	wantNear(t, "speed after half a second", p.Vel.Value.X, iceAcceleration/2.0)
	s.send(p, protocol.Command{})
	s.run(TickRate / 4)
	wantNear(t, "speed a quarter of a second after letting go", p.Vel.Value.X, iceAcceleration/4.0)
	p.Pos.X = 16
	s.Step()
	want(t, "speed off the ice", p.Vel.Value, grid.Vec{})
}
