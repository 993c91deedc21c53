package brain

import (
	"cmp"
	"math"
	"slices"

	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// weightSteps rounds a source's weight, so that a fading memory is stamped
	// a few times and not in every update.
	weightSteps = 4
	// lethalHarm is the strength of the harm remembered for losing a whole life.
	lethalHarm = 2
)

// updateInfluence turns what the bot believes into influence. Whatever moves
// and fights is friendly or hostile; enemy turrets and hazards are hazard.
func (b *Bot) updateInfluence() {
	now, field := b.Now(), b.field
	for _, clue := range b.world.Clues() {
		if clue.Type == protocol.EventHit && clue.Time == now {
			field.Hurt(clue.Origin, lethalHarm*clue.Damage/max(b.Self().MaxHP, clue.Damage, math.SmallestNonzeroFloat64))
		}
	}
	if now >= b.sourcesAt {
		b.sourcesAt = now + b.def.tuning.Sources.Interval
		b.updateSources()
	}
	field.Update(now, b.world.Changed())
	if lanes := b.hazards.lanes; lanes != nil {
		lanes.CellsChanged(b.world.Changed())
		lanes.Update(b.def.tuning.Influence.Budget)
	}
}

// updateSources sets the sources from the memories. Friends are left out of every second
// update: their stamps are the largest and the most, and nothing urgent depends on them.
func (b *Bot) updateSources() {
	withFriends := !b.friendsAreFresh
	b.friendsAreFresh = withFriends
	memories := b.world.Active() // all the stock sources
	if len(b.def.tuning.Sources.Classes) > 0 {
		memories = b.world.Memories()
	}
	b.hazards.known, b.hazards.anyMoves = b.hazards.known[:0], false
	for _, m := range memories {
		if layer, profile := b.source(m); layer != nil && (withFriends || layer != b.field.Friendly) {
			b.setSource(layer, m, profile)
		}
	}
	b.placeHazards()
	if withFriends {
		b.field.Friendly.Sweep()
	}
	b.field.Hostile.Sweep()
	b.field.Hazard.Sweep()
	if b.hazards.lanes != nil {
		b.hazards.lanes.Sweep()
	}
}

// placeHazards keeps the nearest of the known hazards, and gives those that move their lanes.
func (b *Bot) placeHazards() {
	hs, pos := &b.hazards, b.Pos()
	if len(hs.known) > maxHazards {
		slices.SortFunc(hs.known, func(x, y hazard) int {
			return cmp.Or(cmp.Compare(x.pos.Dist(pos)-x.reach, y.pos.Dist(pos)-y.reach), cmp.Compare(x.id, y.id))
		})
	}
	for i := range hs.known {
		switch h := &hs.known[i]; {
		case !h.moves():
		case i < maxHazards:
			b.setLane(h, h.profile)
			hs.anyMoves = true
		default:
			b.field.Hazard.Set(int64(h.id), h.pos, h.profile)
		}
	}
	hs.known = hs.known[:min(len(hs.known), maxHazards)]
}

// setSource adds m to a layer, and to the known hazards if it is one. One that
// moves is left for [Bot.placeHazards].
func (b *Bot) setSource(layer *influence.Layer, m *perception.Memory, profile influence.Profile) {
	felt := profile.Strength > 0 && !b.def.tuning.Influence.Muted
	if layer == b.field.Hazard && felt && (m.Kind == protocol.KindHazard || m.Hostile) {
		if h := b.addHazard(m); h.moves() {
			h.profile = profile
			return
		}
	}
	layer.Set(int64(m.ID), m.Pos, profile)
}

// source returns the layer that m adds to, or nil, and its profile.
func (b *Bot) source(m *perception.Memory) (*influence.Layer, influence.Profile) {
	sources := &b.def.tuning.Sources
	margin := sources.Margin + b.Rules().Radius
	if len(sources.Classes) > 0 {
		if own, listed := sources.Classes.Of(m.Kind, m.Class); listed {
			return b.layerOf(m), weighted(own, m)
		}
	}
	var profile influence.Profile
	switch {
	case m.Kind == protocol.KindHazard:
		profile = sources.Hazard
		profile.Radius += m.Radius + margin
		profile.Range = profile.Radius // in a straight line, since walking distance overstates it
	case m.Kind == protocol.KindTurret && m.Hostile:
		profile = sources.Turret
		if m.Range > 0 {
			profile.Range = m.Range + margin
		}
	case m.Kind == protocol.KindPlayer && m.Friendly:
		profile = sources.Friend
	case m.Kind == protocol.KindPlayer:
		profile = sources.Player
		profile.Range = min(profile.Range, b.acts.longestRange)
	case m.Kind == protocol.KindMonster:
		profile = sources.Monster
	default:
		return nil, profile
	}
	return b.layerOf(m), weighted(profile, m)
}

func (b *Bot) layerOf(m *perception.Memory) *influence.Layer {
	switch {
	case !m.Alive() || m.Checked:
		return nil
	case m.Kind == protocol.KindHazard: // whichever team it belongs to
		return b.field.Hazard
	case m.Neutral:
		return nil
	case m.Friendly:
		return b.field.Friendly
	case m.Hostile && !m.Fixed() && m.Kind != protocol.KindTurret:
		return b.field.Hostile
	}
	return b.field.Hazard
}

// weighted weakens a moving source as it is wounded and as its memory fades.
func weighted(profile influence.Profile, m *perception.Memory) influence.Profile {
	if !m.Fixed() {
		health := (1 + m.HealthShare()) / 2
		profile.Strength *= math.Round(m.Confidence*health*weightSteps) / weightSteps
	}
	return profile
}
