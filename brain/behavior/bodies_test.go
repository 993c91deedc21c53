package behavior_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

var (
	slidingBody = protocol.Motion{Acceleration: 6}
	shipBody    = protocol.Motion{Acceleration: 6, Strafe: protocol.Some(0.0), Reverse: protocol.Some(0.0)}
)

// velocityAfter follows the protocol's rules of motion for one tick.
func (s *stage) velocityAfter(a *actor, share grid.Vec) grid.Vec {
	motion := s.rules.Motion
	if motion == (protocol.Motion{}) {
		return share.Scale(s.rules.Speed)
	}
	heading := grid.Heading(a.Facing.Value)
	ahead, aside := share.Dot(heading), heading.Cross(share)*motion.Strafe.Or(1)
	if ahead < 0 {
		ahead *= motion.Reverse.Or(1)
	}
	wanted := heading.Scale(ahead).Add(heading.Right().Scale(aside)).Scale(s.rules.Speed)
	return a.Vel.Value.Add(wanted.Sub(a.Vel.Value).Limit(cmp.Or(motion.Acceleration, math.Inf(1)) / tickRate))
}

// slowShots makes shots fly at some metres a second.
func (s *stage) slowShots(speed float64) {
	s.rules.Weapon.Speed = speed
	s.fire = func(by *actor) {
		start, step := by.Pos, grid.Heading(by.Facing.Value).Scale(speed/tickRate)
		shot := s.add(protocol.Entity{Kind: protocol.KindProjectile, Team: by.Team, Pos: start, Vel: protocol.Some(step.Scale(tickRate))})
		shot.firedBy, shot.firedFrom = by, start
	}
	s.laws = append(s.laws, func() {
		for _, shot := range slices.Clone(s.actors) {
			if shot.firedBy != nil {
				s.land(shot)
			}
		}
	})
}

// land ends a shot that has met an enemy or a wall, or has flown its range.
func (s *stage) land(shot *actor) {
	before := shot.Pos.Sub(shot.Vel.Value.Scale(1.0 / tickRate))
	victim := slices.IndexFunc(s.actors, func(o *actor) bool {
		return o.HP.Value > 0 && o.Team != shot.Team && o.Pos.Dist(o.Pos.NearestOn(before, shot.Pos)) <= s.rules.Radius
	})
	if victim >= 0 {
		s.hurt(s.actors[victim], s.rules.Weapon.Damage, shot.firedBy)
	}
	if victim >= 0 || shot.Pos.Dist(shot.firedFrom) > s.rules.Weapon.Range || !s.terrain.ClearShot(before, shot.Pos) {
		s.remove(shot)
	}
}

// winsAgainstATurret counts the soldier's wins in six duels with a player that stands, aims and fires.
func winsAgainstATurret(t *testing.T, rules func(*protocol.Rules)) (wins int) {
	t.Helper()
	const turret = "{version: 1, schemes: {combat: {}}, start: [face_enemy, shoot]}"
	places := [...]grid.Vec{at(21, 20), at(39, 24)}
	for seed := range uint64(6) {
		s := newStage(t, field(60, 44)...)
		s.seed, s.delay, s.rules.Weapon.Damage = seed, 2, 20
		rules(&s.rules)
		s.slowShots(15)
		soldier, other := s.bot("soldier", places[seed%2]), s.bot(turret, places[1-seed%2])
		other.Team = "red"
		s.admit(other)
		soldier.Facing.Value, other.Facing.Value = other.Pos.Sub(soldier.Pos).Angle(), soldier.Pos.Sub(other.Pos).Angle()
		for soldier.Alive() && other.Alive() && s.now() < 25 {
			s.step()
		}
		if soldier.HP.Value >= 60 && !other.Alive() {
			wins++
		}
	}
	return wins
}

func TestASlidingBodyOutfightsOneThatStands(t *testing.T) {
	if wins := winsAgainstATurret(t, func(r *protocol.Rules) { r.Motion = slidingBody }); wins < 5 {
		t.Errorf("%d clear wins of 6", wins)
	}
}

func TestAShipThatMakesPassesOutfightsOneThatStands(t *testing.T) {
	wins := winsAgainstATurret(t, func(r *protocol.Rules) {
		r.Motion, r.TurnRate, r.FOV, r.Weapon.Cooldown = shipBody, 4, 2*math.Pi, 1.5
	})
	if wins < 5 {
		t.Errorf("%d clear wins of 6", wins)
	}
}

func TestAShipOfAnyBrainHuntsDownATargetThatLapsTheMap(t *testing.T) {
	for _, name := range []string{"soldier", "sentry", "hunter"} {
		t.Run(name, func(t *testing.T) {
			atEachDelay(t, field(60, 44), func(s *stage) {
				s.rules.Motion, s.rules.TurnRate, s.rules.Weapon.Range = shipBody, 2, 7
				ship, prey := s.bot(name, at(8.5, 12.5)), s.human("red", at(20.5, 8.5))
				corners := []grid.Vec{at(50.5, 8.5), at(50.5, 35.5), at(9.5, 35.5), at(9.5, 8.5)}
				s.until(20, "the kill", func() bool {
					way := corners[0].Sub(prey.Pos)
					prey.Facing.Value = way.Angle()
					s.move(prey, way.Unit().Scale(0.6))
					if way.Len() < 1 {
						corners = append(corners[1:], corners[0])
					}
					return !prey.Alive()
				})
				s.need(ship.tried("attack") <= 14, "%d shots for 10 hits", ship.tried("attack"))
			})
		})
	}
}

func TestAShipUnderWaySwervesForAShotButDoesNotTurnBack(t *testing.T) {
	atEachDelay(t, field(60, 6), func(s *stage) {
		s.rules.Motion, s.rules.TurnRate, s.rules.FOV = shipBody, 2, 2*math.Pi
		ship, goal := s.bot("soldier", at(10, 1)), at(55, 1)
		ahead, behind := s.human("red", at(30, 5.5)), s.human("red", at(7, 3))
		ship.order(nil, protocol.Event{Order: protocol.OrderGoto, Pos: protocol.Some(goal)})
		s.until(11.5, "the arrival", func() bool { return ship.Pos.Dist(goal) < 1 })
		s.need(ahead.HP.Value <= 80 && behind.HP.Value == 100, "health ahead is %v, and behind %v", ahead.HP.Value, behind.HP.Value)
	})
}

// dogfight has the rules of a game with slow shots, of which two kill.
func (s *stage) dogfight() {
	s.rules.Motion, s.rules.TurnRate, s.rules.FOV = shipBody, 4, 2*math.Pi
	s.rules.Weapon.Damage, s.rules.Weapon.Cooldown = 80, 1.25
	s.slowShots(8)
}

func TestAShipUnderWayDodgesGraveShotsFromBehind(t *testing.T) {
	s := newStage(t, field(90, 40)...)
	s.dogfight()
	ship, goal := s.bot("soldier", at(15, 20)), at(85, 20)
	pursuer := s.human("red", at(10, 20))
	pursuer.HP.Value, pursuer.MaxHP, pursuer.Facing.Value = 1000, 1000, 0
	ship.order(nil, protocol.Event{Order: protocol.OrderGoto, Pos: protocol.Some(goal)})
	s.until(22, "the arrival", func() bool {
		pursuer.Pos = ship.Pos.Sub(at(4, 0))
		if s.tick%(2*tickRate) == 0 && ship.Pos.X < 70 {
			s.fire(pursuer)
		}
		s.need(ship.HP.Value == 100, "it was hit at %.1f", ship.Pos)
		return ship.Pos.Dist(goal) < 1
	})
}

func TestAShipWithSlowShotsClosesInOnAMovingTarget(t *testing.T) {
	atEachDelay(t, field(60, 40), func(s *stage) {
		s.dogfight()
		ship, enemy := s.bot("soldier", at(20, 20)), s.human("red", at(32, 20))
		enemy.HP.Value, enemy.MaxHP, enemy.Facing.Value = 1000, 1000, 0
		s.until(8, "a distance that a shot covers in 0.6 s", func() bool {
			s.move(enemy, at(0.4, 0))
			return ship.dist(enemy) < 4.8
		})
	})
}

func TestABodyThatIsSlowSidewaysStillGoesStraight(t *testing.T) {
	atEachDelay(t, field(40, 30), func(s *stage) {
		s.rules.Motion = protocol.Motion{Strafe: protocol.Some(0.5), Reverse: protocol.Some(0.4)}
		bot, goal := s.bot("soldier", at(10, 15)), at(22, 15)
		enemy := s.human("red", at(17, 20))
		enemy.HP.Value, enemy.MaxHP = 1000, 1000
		bot.order(nil, protocol.Event{Order: protocol.OrderGoto, Pos: protocol.Some(goal)})
		s.until(6, "the arrival", func() bool {
			s.need(math.Abs(bot.Pos.Y-15) < 0.6, "it has drifted to %.2f", bot.Pos)
			return bot.Pos.Dist(goal) < 1
		})
		s.need(enemy.HP.Value <= 960, "the enemy still has %v", enemy.HP.Value)
	})
}
