package brain

import (
	"cmp"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// maxHazards is how many hazards and turrets, the nearest, a bot forecasts the damage of.
	// The others are only influence.
	maxHazards = 64
	// maxDamageRecords is how many hazards and turrets a bot remembers the damage of.
	maxDamageRecords = 16
	// guessSeconds is how many seconds of exposure the first guess at a damage rate counts for.
	guessSeconds = 0.25
	// hazardForesight is how many seconds ahead a moving hazard is taken to keep its course.
	hazardForesight = 2
)

// hazard is a hazard or an enemy turret: something that hurts whoever is in its reach.
type hazard struct {
	id       protocol.ID
	kind     protocol.Kind
	class    string
	pos, vel grid.Vec
	seenAt   float64           // when it was at pos
	reach    float64           // metres between centres
	rate     float64           // damage a second, as far as the bot knows
	profile  influence.Profile // of one that moves
}

// damageRecord is what one hazard has done to the bot.
type damageRecord struct {
	id              protocol.ID
	kind            protocol.Kind
	class           string
	damage, seconds float64
}

// hazards forecasts damage. No game says how much a hazard hurts, so the bot
// starts from a guess and learns from the health that it loses.
type hazards struct {
	known    []hazard // as of the last update of the influence sources
	anyMoves bool
	lanes    *influence.Layer // see [Bot.setLane]; nil until a hazard has moved
	records  []damageRecord   // oldest first
	health   float64          // in the last tick
	time     float64          // of that tick
}

// addHazard lists a hazard or a turret, and returns its entry.
func (b *Bot) addHazard(m *perception.Memory) *hazard {
	reach := m.Radius
	if m.Kind != protocol.KindHazard {
		reach = cmp.Or(m.Range, b.Rules().Weapon.Range)
	}
	h := hazard{id: m.ID, kind: m.Kind, class: m.Class, pos: m.Pos, vel: m.Velocity, seenAt: m.LastSeen, reach: reach + b.Rules().Radius}
	h.rate = b.hazards.rateOf(&h, b.guessedDamageRate())
	b.hazards.known = append(b.hazards.known, h)
	return &b.hazards.known[len(b.hazards.known)-1]
}

// guessedDamageRate is the damage a second of a danger that the bot has not felt.
func (b *Bot) guessedDamageRate() float64 { return b.def.tuning.HazardRate * cmp.Or(b.Self().MaxHP, 1) }

// rateOf estimates the damage a second of h. One that the bot has never been
// exposed to counts as the worst of its class, and as no less than the guess.
func (hs *hazards) rateOf(h *hazard, guess float64) float64 {
	worst := guess
	for _, r := range hs.records {
		rate := (r.damage + guess*guessSeconds) / (r.seconds + guessSeconds)
		if r.id == h.id {
			return rate
		}
		if r.kind == h.kind && r.class == h.class {
			worst = max(worst, rate)
		}
	}
	return worst
}

// learnDamage records this tick's loss of health for each hazard that reaches
// the bot, less the hits that a fighter in sight has dealt.
func (b *Bot) learnDamage() {
	hs, self := &b.hazards, b.Self()
	before, seconds := hs.health, b.Now()-hs.time
	hs.health, hs.time = self.HP.Value, b.Now()
	if before <= 0 || seconds <= 0 || !b.playing || b.hasEffect(protocol.EffectInvulnerable) {
		return
	}
	for i := range hs.known {
		h := &hs.known[i]
		if !b.reaches(h, self.Pos, 0, h.reach) {
			continue
		}
		damage := before - self.HP.Value
		for _, clue := range b.world.Clues() {
			if clue.Time == b.Now() && clue.From != 0 && clue.From != h.id {
				damage -= clue.Damage
			}
		}
		record := hs.recordOf(h)
		record.damage += max(damage, 0)
		record.seconds += seconds
		b.diedInHazard = b.diedInHazard || !self.Alive()
	}
}

func (hs *hazards) recordOf(h *hazard) *damageRecord {
	if i := slices.IndexFunc(hs.records, func(r damageRecord) bool { return r.id == h.id }); i >= 0 {
		return &hs.records[i]
	}
	if len(hs.records) == maxDamageRecords {
		hs.records = slices.Delete(hs.records, 0, 1)
	}
	hs.records = append(hs.records, damageRecord{id: h.id, kind: h.kind, class: h.class})
	return &hs.records[len(hs.records)-1]
}

func (h *hazard) moves() bool { return h.vel != grid.Vec{} }

// at returns where h will be at a game time.
func (h *hazard) at(time float64) grid.Vec { return h.pos.Add(h.vel.Scale(time - h.seenAt)) }

// reaches reports whether h will hurt a body at p some seconds from now, if it
// hurts as far as reach. Walls stop a turret's shots, but not a hazard.
func (b *Bot) reaches(h *hazard, p grid.Vec, seconds, reach float64) bool {
	centre := h.at(b.Now() + seconds)
	return centre.Dist(p) < reach && (h.kind == protocol.KindHazard || b.world.Map().ClearShot(centre, p))
}

// leg is a straight walk at a steady speed, or a stay if its ends are the same.
type leg struct {
	from, to       grid.Vec
	start, seconds float64 // start counts from now
}

// damageOn returns the damage that h will do on l, if it hurts as far as reach.
func (b *Bot) damageOn(h *hazard, l leg, reach float64) float64 {
	const maxSamples = 256
	start := b.Now() + l.start
	from, to := l.from.Sub(h.at(start)), l.to.Sub(h.at(start+l.seconds)) // as h sees it
	if nearest := (grid.Vec{}).NearestOn(from, to); !(nearest.Dot(nearest) < reach*reach && l.seconds > 0) {
		return 0
	}
	samples := min(1+math.Floor(from.Dist(to)/b.Rules().Radius), maxSamples)
	exposed := 0.0
	for i := 0.5; i < samples; i++ {
		share := i / samples
		if b.reaches(h, l.from.Add(l.to.Sub(l.from).Scale(share)), l.start+share*l.seconds, reach) {
			exposed++
		}
	}
	return h.rate * l.seconds * exposed / samples
}

// DamageAt returns the health that the bot expects to lose to hazards, to
// turrets and outside the safe zones if it stands at p for the next seconds.
// Those that move are taken to keep their course. It is above 0 whenever one
// reaches p, even in a game without health.
func (b *Bot) DamageAt(p grid.Vec, seconds float64) (damage float64) {
	for i := range b.hazards.known {
		h := &b.hazards.known[i]
		damage += b.damageOn(h, leg{from: p, to: p, seconds: seconds}, h.reach)
	}
	if b.SafeZoneDepth(p, seconds) < 0 {
		damage += b.guessedDamageRate() * seconds
	}
	return damage
}

// damageOfRoute returns the damage that fixed hazards will do on legs. Getting
// away from one that already reaches the bot is free, since staying is worse.
func (b *Bot) damageOfRoute(legs []leg) (damage float64) {
	for i := range b.hazards.known {
		h := &b.hazards.known[i]
		if h.moves() {
			continue
		}
		reach := h.reach
		if b.reaches(h, b.Pos(), 0, reach) {
			reach = h.pos.Dist(b.Pos())
		}
		for _, l := range legs {
			damage += b.damageOn(h, l, reach)
		}
	}
	return damage
}

// hazardBetween reports whether the straight line from p to q comes within the
// reach of a fixed hazard, walls aside.
func (b *Bot) hazardBetween(p, q grid.Vec) bool {
	return slices.ContainsFunc(b.hazards.known, func(h hazard) bool {
		return !h.moves() && h.pos.NearestOn(p, q).Dist(h.pos) < h.reach
	})
}
