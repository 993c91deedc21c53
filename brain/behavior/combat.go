package behavior

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// combat is the storage of the scheme that picks a target and fights it.
// A target's cost is its distance as a share of the weapon's range; the
// settings subtract from that.
type combat struct {
	Wounded    float64  `help:"Preference for a target with no health over one with all" min:"0"`
	Loyalty    float64  `help:"Preference for the present target" min:"0"`
	Focus      float64  `help:"Preference for a target under friendly influence, which team-mates can shoot at too" min:"0"`
	ThreatSpan float64  `help:"Seconds that an enemy out of sight still counts as a threat" min:"0"`
	Closing    float64  `help:"Seconds of attacking that one of closing in counts for, in the choice of a weapon" min:"0"`
	Patience   float64  `help:"Seconds for which it chases a target in sight without getting a shot; with 0 it gives up on no target, for any reason" min:"0"`
	Abilities  []string `help:"Names of the abilities that it may use; all, if there are none"`

	target     *perception.Memory // valid for one tick
	targetID   protocol.ID
	lineOfFire bool       // nothing solid is between the bot and a visible target
	threats    []grid.Vec // the target first
	quarry     []grid.Vec // the enemies lately seen that it has not given up on

	weapons []*brain.Ability // those that it can fight with
	weapon  *brain.Ability   // the chosen one, or nil
	reach   float64          // their longest range

	fights        []fight
	harassedUntil float64
	sidestep      sidestep

	huntedSince protocol.Optional[float64] // when the order to attack came, or its target was last in range
}

func combatScheme() brain.Scheme {
	return brain.Scheme{
		Name: "combat", Doc: "Picks a target, fights it and gets away from it.",
		New: func() any {
			return &combat{Wounded: 0.5, Loyalty: 0.25, Focus: 0.2, ThreatSpan: 3, Closing: 3, Patience: 20, harassedUntil: never}
		},
		Conditions: []brain.Condition{
			{Name: "enemy_known", Doc: "There is a target, in sight or remembered.", Test: func(b *brain.Bot) bool { return target(b) != nil }},
			{Name: "enemy_visible", Doc: "The target is in sight.", Test: func(b *brain.Bot) bool { return target(b) != nil && target(b).Visible }},
			{Name: "enemy_has_power", Doc: "The target has the `power` effect, as far as the bot knows.", Test: enemyHasPower},
			{Name: "combat.harassed", Doc: "An enemy that it has given up on hit it in the last 8 seconds.", Test: harassed},
			{Name: "combat.upper_hand", Doc: "The target is within its range, and it either is invulnerable or has only stunned enemies near.", Test: hasUpperHand},
			{Name: "weapon.has_backup", Doc: "It has a weapon that does not use what `ammo` counts.", Test: hasBackup},
			{Name: "weapon.is_melee", Doc: "The weapon that it has chosen for the target is a `melee`.", Test: weaponIsMelee},
			{Name: "weapon.is_loaded", Doc: "The chosen weapon needs no reload, or that is nearly over.", Test: weaponLoaded},
			{Name: "combat.behind_cover", Doc: "No threat has a line of fire to it.", Test: behindCover},
			{Name: "combat.steps_out_of_sight", Doc: "It has no line of fire to the target, and a leg of `strafe` is not yet over.", Test: stepsOutOfSight},
			{Name: "enemy_distance", Doc: "Distance to the target as a share of the chosen weapon's range; endless without a line of fire.", Measure: enemyDistance},
			{Name: "threats", Doc: "Enemies seen in the last `threat_span` seconds and not stunned, up to 8.", Measure: func(b *brain.Bot) float64 { return float64(len(threats(b))) }},
			{Name: "odds", Doc: "Hostile influence here over friendly influence and the bot's own strength.", Measure: odds},
			{Name: "health_lead", Doc: "Own health less the target's, from -1 to 1; 0 with no target.", Measure: healthLead},
		},
		Actions: []brain.Action{
			{Name: "shoot", Doc: "Aims at a target in sight, leads it, and attacks with each weapon that is ready and reaches it, sparing team-mates and itself. Reloads in a lull. Does not move the bot.", New: withDefaults(shoot{Lead: 1, WeaveLead: 0.6, Thrift: 30, LongShot: 0.35, Swerve: 45, TopUp: 3})},
			{Name: "weapon.reload", Doc: "Fills the chosen weapon's magazine, and is done when it has. Does not move the bot.", New: stateless(reloadWeapon)},
			{Name: "dash.from_hazard", Doc: "Dashes out of a hazard, such as a lit grenade, if it is deep inside.", New: withDefaults(dashFromHazard{Walk: 0.3})},
			{Name: "dash.along_route", Doc: "Dashes along this tick's route where that is straight and safe.", New: stateless(dashAlongRoute)},
			{Name: "face_enemy", Doc: "Turns to the target.", New: stateless(faceEnemy)},
			{Name: "strafe", Doc: "Sidesteps at a good distance from the target, keeping it in the line of fire. A body that cannot strafe makes passes.", New: withDefaults(strafe{Near: 0.5, Far: 0.75, Press: 0.1, Leg: 0.5, Exposure: 1.8, Support: 0.3, Blind: 2, Crossfire: 1.5})},
			{Name: "weave", Doc: "Makes this tick's move a zigzag while the target has a shot at the bot.", New: withDefaults(weave{Leg: 0.4, Width: 1})},
			{Name: "chase", Doc: "Follows the target along paths, or goes to a place from which it can shoot if there is no good way.", New: withDefaults(chase{Within: 1.2, Daring: 1})},
			{Name: "flank", Doc: "Goes to the enemy's weakest point.", New: withDefaults(flank{Within: 16, Distance: 0.7})},
			{Name: "search", Doc: "Goes where the target was last heading, or to a place from which it can shoot there, and forgets it if it is not there.", New: withDefaults(search{Foresight: 1})},
			{Name: "hunt_as_ordered", Doc: "Looks for the target of an `attack` order, and ends the order when it is dead or lost.", New: withDefaults(huntAsOrdered{Patience: 45})},
			{Name: "take_cover", Doc: "Gets out of the threats' line of fire and stays there. Fails if no cover is near.", New: withDefaults(takeCover{Within: 5})},
			{Name: "fall_back", Doc: "Goes to the safest place and stays there.", New: withDefaults(fallBack{Within: 14})},
		},
	}
}

func target(b *brain.Bot) *perception.Memory { return brain.Storage[combat](b).target }

func threats(b *brain.Bot) []grid.Vec { return brain.Storage[combat](b).threats }

// OnDeath drops the target, since no OnTick renews it while the bot is dead.
func (c *combat) OnDeath(*brain.Bot) {
	c.dropTarget()
	c.harassedUntil = never
}

func (c *combat) dropTarget() {
	c.target, c.lineOfFire = nil, false
	c.threats = c.threats[:0]
	c.quarry = c.quarry[:0]
}

// OnTick picks the target and the weapon.
func (c *combat) OnTick(b *brain.Bot) {
	c.dropTarget()
	c.listWeapons(b)
	if b.Playing() {
		c.chooseTarget(b)
	} else {
		c.fights = c.fights[:0]
	}
	c.chooseWeapon(b)
	c.followOrder(b)
}

// chooseTarget also lists the threats.
func (c *combat) chooseTarget(b *brain.Bot) {
	least := math.Inf(1)
	for _, m := range b.World().Active() {
		if !m.Hostile {
			continue
		}
		lineOfFire := m.Visible && b.World().Map().ClearShot(b.Pos(), m.Pos)
		givenUp := c.reviewFight(b, m, lineOfFire && b.Pos().Dist(m.Pos) <= c.reach)
		cost := math.Inf(1)
		if !givenUp {
			cost = c.cost(b, m, lineOfFire)
		} else if justHitBy(b, m.ID) {
			c.harassedUntil = b.Now() + harassmentSpan
		}
		if !m.Fixed() && b.Now()-m.LastSeen <= c.ThreatSpan {
			if effectLeft(b, m, protocol.EffectStun) <= briefEffect {
				c.threats = addThreat(c.threats, m.Pos, cost < least)
			}
			if !givenUp {
				c.quarry = addThreat(c.quarry, m.Pos, cost < least)
			}
		}
		if cost < least {
			least = cost
			c.target, c.lineOfFire = m, lineOfFire
		}
	}
	c.targetID = 0
	if c.target != nil {
		c.targetID = c.target.ID
	}
}

// addThreat appends pos to a list that has room, or puts it first.
func addThreat(list []grid.Vec, pos grid.Vec, first bool) []grid.Vec {
	if len(list) == influence.MaxThreats {
		return list
	}
	list = append(list, pos)
	if first {
		list[0], list[len(list)-1] = pos, list[0]
	}
	return list
}

func justHitBy(b *brain.Bot, id protocol.ID) bool {
	return slices.ContainsFunc(b.World().Clues(), func(clue perception.Clue) bool { return clue.From == id && clue.Time == b.Now() })
}

func isOrderedTarget(b *brain.Bot, id protocol.ID) bool {
	return b.Order().Word == protocol.OrderAttack && b.Order().Target == id
}

// followOrder times an order to attack, and ends it on seeing its target dead.
func (c *combat) followOrder(b *brain.Bot) {
	order := b.Order()
	if order.Word != protocol.OrderAttack || !b.Playing() {
		c.huntedSince.Present = false
		return
	}
	if !c.huntedSince.Present || c.targetID == order.Target && enemyDistance(b) <= 1 {
		c.huntedSince = protocol.Some(b.Now())
	}
	if m := b.World().Recall(order.Target); m != nil && !m.Alive() {
		b.FinishOrder(brain.Order{})
	}
}

// cost ranks a hostile as a target; it is infinite for one not worth attacking.
func (c *combat) cost(b *brain.Bot, m *perception.Memory, lineOfFire bool) float64 {
	const (
		outOfReach = 1 // added with no shot at it now
		outOfSight = 4 // added on top of that, and as much again as its memory fades
		byOrder    = 1.5
	)
	ordered := isOrderedTarget(b, m.ID)
	distance := b.Pos().Dist(m.Pos)
	turretToIgnore := m.Fixed() && (!m.HP.Present || !ordered && (!lineOfFire || distance > m.Range))
	if m.Checked || turretToIgnore {
		return math.Inf(1)
	}
	cost := distance/c.reach + c.Wounded*m.HealthShare()
	cost -= c.Focus * strengthAt(b, b.Influence().Friendly, m.Pos)
	if !lineOfFire || distance > c.reach || !canBeHurt(b, m) {
		cost += outOfReach
	}
	if !b.CanStrafe() { // a second of turning counts as a whole range
		cost += turnTime(b, m.Pos.Sub(b.Pos()).Angle())
	}
	if !m.Visible {
		cost += outOfSight * (2 - m.Confidence)
	}
	if m.ID == c.targetID {
		cost -= c.Loyalty
	}
	if ordered {
		cost -= byOrder
	}
	return cost - carrierPreference(b, m)
}

// OnEvent ends the fight with an enemy who dies, and an order to attack it.
func (c *combat) OnEvent(b *brain.Bot, event *protocol.Event) {
	if event.Type != protocol.EventDied {
		return
	}
	c.forgetFight(event.ID)
	if isOrderedTarget(b, event.ID) {
		b.FinishOrder(brain.Order{})
	}
}

// OnOrder refuses to attack what is no enemy or cannot be destroyed.
func (c *combat) OnOrder(b *brain.Bot, order brain.Order) string {
	if order.Word != protocol.OrderAttack || order.Target == 0 && playsObjective(b) {
		return ""
	}
	known := b.World().Recall(order.Target)
	switch {
	case !b.Rules().Allows(protocol.DoAttack):
		return "unknown_order"
	case order.Target == 0 || order.Target == b.Self().ID:
		return "no_target"
	case known != nil && (!known.Hostile || known.Fixed() && !known.HP.Present), isListedAsMate(b, order.Target):
		return "not_an_enemy"
	}
	c.huntedSince.Present = false
	c.forgetFight(order.Target)
	return ""
}

func enemyDistance(b *brain.Bot) float64 {
	c := brain.Storage[combat](b)
	if !c.lineOfFire {
		return math.Inf(1)
	}
	return b.Pos().Dist(c.target.Pos) / weaponRange(b)
}

func enemyHasPower(b *brain.Bot) bool {
	enemy := target(b)
	return enemy != nil && effectLeft(b, enemy, protocol.ItemPower) > 0
}

func odds(b *brain.Bot) float64 {
	own := (1 + b.Self().HealthShare()) / 2 // as the mind weighs other fighters
	return strengthAt(b, b.Influence().Hostile, b.Pos()) / (own + strengthAt(b, b.Influence().Friendly, b.Pos()))
}

func healthLead(b *brain.Bot) float64 {
	if enemy := target(b); enemy != nil {
		return b.Self().HealthShare() - enemy.HealthShare()
	}
	return 0
}
