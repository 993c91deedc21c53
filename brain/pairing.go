package brain

import (
	"maps"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/protocol"
)

const (
	// maxDismissals is how many humans a bot remembers being dismissed by.
	maxDismissals = 64
	// reannounceAfter is how many seconds a bot waits for the roster to show
	// its pairing before it sends it again.
	reannounceAfter = 2
)

// pairing is which human a bot accompanies. Bots in different processes agree
// on it through the roster alone.
type pairing struct {
	auto   bool   // claim any human who has no companion
	wanted string // or wait for this one

	partner     presence
	id          protocol.ID // the partner's; 0 while they are away
	claim       claim
	dismissedBy []string

	humans      map[string]*human // team-mates by name, for an auto claim
	index       rosterIndex
	announced   protocol.ID
	announcedAt float64
}

// human is what a bot without a partner keeps track of about a team-mate.
type human struct {
	companion     string  // the name of the last one
	freeSince     float64 // when the roster last showed one, or that bot came back
	companionAway bool    // that bot is not in the roster
}

func newPairing(def *Definition, mode string) pairing {
	switch {
	case mode == "" || strings.EqualFold(mode, "off") || !slices.Contains(def.orders, protocol.OrderFollow):
		return pairing{}
	case strings.EqualFold(mode, "auto"):
		return pairing{auto: true}
	}
	return pairing{wanted: mode}
}

// inherit carries a pairing into a new world.
func (p *pairing) inherit(old *pairing) {
	p.partner.name = old.partner.name
	p.dismissedBy = old.dismissedBy
	p.claim = claim{open: true, returning: true, peers: old.claim.peers}
}

// Partner returns the id of the human whom the bot accompanies, or 0 if there
// is none or they are away.
func (b *Bot) Partner() protocol.ID { return b.pairing.id }

// update follows the roster: it keeps, yields, releases or makes a claim.
func (p *pairing) update(b *Bot) {
	if p.partner.name != "" {
		p.keep(b)
	}
	switch {
	case p.partner.name != "":
	case p.wanted != "":
		p.claimWanted(b)
	case p.auto:
		p.claimAny(b)
	}
}

func (p *pairing) keep(b *Bot) {
	partner, gone := p.partner.find(b)
	if partner == nil {
		p.id = 0
		if gone {
			p.release(b, "they left or changed sides")
		}
		return
	}
	p.id = partner.ID
	if reason := p.claim.update(b); reason != "" {
		p.release(b, reason)
	}
}

func (p *pairing) claimWanted(b *Bot) {
	for i := range b.roster {
		o := &b.roster[i]
		if b.isHumanMate(o) && strings.EqualFold(o.Name, p.wanted) && !slices.Contains(p.dismissedBy, o.Name) {
			p.begin(b, o, "they are the player to wait for")
			return
		}
	}
}

// claimAny claims one of the humans who are free, at random, so that bots
// which start together mostly claim different ones.
func (p *pairing) claimAny(b *Bot) {
	if p.humans == nil {
		if !slices.ContainsFunc(b.roster, func(o protocol.Player) bool { return b.isHumanMate(&o) }) {
			return
		}
		p.humans = map[string]*human{}
	}
	p.index.build(b.roster)
	maps.DeleteFunc(p.humans, func(name string, _ *human) bool { return !p.index.names[name] })
	var chosen *protocol.Player
	free := 0
	for i := range b.roster {
		if o := &b.roster[i]; b.isHumanMate(o) && p.isFree(b, o) {
			free++
			if b.random.IntN(free) == 0 {
				chosen = o
			}
		}
	}
	if chosen != nil {
		p.begin(b, chosen, "they have no companion")
		p.claim = claim{open: true, since: b.Now()}
	}
}

// isFree reports whether o has been without a companion for long enough that
// none is about to come back, after a rejoin of either.
func (p *pairing) isFree(b *Bot, o *protocol.Player) bool {
	h := p.humans[o.Name]
	if h == nil {
		h = &human{freeSince: b.Now()}
		p.humans[o.Name] = h
	}
	if companion, taken := p.index.companions[o.ID]; taken {
		h.companion = companion
		h.freeSince = b.Now()
		return false
	}
	wasAway := h.companionAway
	h.companionAway = h.companion != "" && !p.index.names[h.companion]
	wait := b.def.tuning.Pairing.ClaimAfter
	if h.companionAway {
		wait = b.def.tuning.Pairing.ReleaseAfter
	} else if wasAway {
		h.freeSince = b.Now()
	}
	return b.Now()-h.freeSince >= wait && !slices.Contains(p.dismissedBy, o.Name)
}

// obey pairs by order, which also ends the effect of an earlier dismissal.
func (p *pairing) obey(b *Bot, with *protocol.Player) {
	p.dismissedBy = slices.DeleteFunc(p.dismissedBy, func(name string) bool { return name == with.Name })
	p.begin(b, with, "an order")
}

func (p *pairing) dismiss(b *Bot) {
	if p.partner.name == "" {
		return
	}
	if len(p.dismissedBy) == maxDismissals {
		p.dismissedBy = slices.Delete(p.dismissedBy, 0, 1)
	}
	p.dismissedBy = append(p.dismissedBy, p.partner.name)
	p.release(b, "dismissed")
}

func (p *pairing) begin(b *Bot, with *protocol.Player, reason string) {
	p.partner, p.id = presence{name: with.Name}, with.ID
	p.claim = claim{}
	p.humans, p.index = nil, rosterIndex{}
	b.note(NotePair, with.Name, "paired: "+reason)
}

func (p *pairing) release(b *Bot, reason string) {
	b.note(NotePair, p.partner.name, "released: "+reason)
	p.partner, p.id = presence{}, 0
}

// announce returns a command's `pair`: the partner when it has changed, and
// again now and then while the roster disagrees.
func (p *pairing) announce(b *Bot) protocol.Optional[protocol.ID] {
	if p.id == p.announced {
		if b.Now() < p.announcedAt+reannounceAfter {
			return protocol.Optional[protocol.ID]{}
		}
		p.announcedAt = b.Now()
		if !slices.ContainsFunc(b.roster, func(o protocol.Player) bool { return o.ID == b.Self().ID && o.Partner != p.id }) {
			return protocol.Optional[protocol.ID]{}
		}
	}
	p.announced, p.announcedAt = p.id, b.Now()
	return protocol.Some(p.id)
}
