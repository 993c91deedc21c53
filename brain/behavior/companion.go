package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// companion is the storage of the scheme that accompanies and heals a human.
type companion struct {
	HealBelow  float64 `help:"Share of health under which the partner needs a medkit" min:"0" max:"1"`
	HealWithin float64 `help:"Metres from which it comes to heal" min:"0"`
	Reserve    float64 `help:"Medkits that it keeps for the partner rather than use on itself" min:"0"`
	rescue     rescue
}

func companionScheme() brain.Scheme {
	return brain.Scheme{
		Name: "companion", Doc: "Stays with a human partner, and heals them.",
		New: func() any { return &companion{HealBelow: 0.5, HealWithin: 40} },
		Conditions: []brain.Condition{
			{Name: "has_partner", Doc: "It has a partner who is here and alive.", Test: func(b *brain.Bot) bool { return livePartner(b) != nil }},
			{Name: "partner_distance", Doc: "Metres to that partner; 0 without one.", Measure: partnerDistance},
			{Name: "partner_needs_me", Doc: "The partner is hurt, it is this bot's turn to heal, and it can survive the approach.", Test: func(b *brain.Bot) bool {
				return brain.Storage[companion](b).rescue.going
			}},
			{Name: "spare_medkit", Doc: "It holds more medkits than it keeps for a partner.", Test: spareMedkit},
		},
		Actions: []brain.Action{
			{Name: "follow", Doc: "Keeps near the partner at an offset of its own, and out of their way.", New: withDefaults(follow{Near: 2, Rest: 3, Far: 4, gaze: lookAround{Pause: 2}})},
			{Name: "heal_partner", Doc: "Comes into reach of the partner and uses a medkit.", New: withDefaults(healPartner{Daring: 0.7})},
		},
	}
}

// OnOrder refuses to guard without a medkit.
func (c *companion) OnOrder(b *brain.Bot, order brain.Order) string {
	if order.Word == protocol.OrderGuard && !canHeal(b) {
		return "no_medkit"
	}
	return ""
}

func livePartner(b *brain.Bot) *perception.Memory {
	if id := b.Partner(); id != 0 {
		if m := b.World().Recall(id); m != nil && m.Alive() {
			return m
		}
	}
	return nil
}

func partnerDistance(b *brain.Bot) float64 {
	if partner := livePartner(b); partner != nil {
		return b.Pos().Dist(partner.Pos)
	}
	return 0
}

func spareMedkit(b *brain.Bot) bool {
	return canHeal(b) && (livePartner(b) == nil || medkits(b) > brain.Storage[companion](b).Reserve)
}
