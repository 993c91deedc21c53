package brain

import (
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// claim says whether a pairing may still give way to another bot's. It is open
// when the bot has made it by itself, and again after a reconnect or while the
// roster has lost it. The zero claim is settled, as one made by order is.
type claim struct {
	open      bool
	returning bool     // the bot has not seen its partner since it reconnected
	confirmed bool     // the roster shows it
	since     float64  // when it was opened, or else confirmed
	peers     []string // the partner's companions when it was last settled, who are no rivals; sorted
}

// update follows the roster, in each tick in which the partner is in it.
// It returns why the bot should give up its partner, or "".
//
// Of two open claims the lower id wins. A rival that may be settled already wins
// whatever its id: one that the bot finds on its return, or one that the roster
// shows while the bot's own claim is long overdue there.
func (c *claim) update(b *Bot) (reasonToYield string) {
	self, partner := b.Self().ID, b.pairing.id
	returning := c.returning
	shown := slices.ContainsFunc(b.roster, func(o protocol.Player) bool { return o.ID == self && o.Partner == partner })
	if returning || shown != c.confirmed {
		c.open = c.open || !shown
		c.returning, c.confirmed = false, shown
		c.since = b.Now()
	}
	expired := b.Now()-c.since > b.def.tuning.Pairing.SettleAfter+2*b.Delay()
	if !c.open || expired && c.confirmed {
		c.settle(b)
		return ""
	}
	for _, other := range b.roster {
		switch {
		case other.Partner != partner || other.ID == self || c.hasPeer(other.Name):
		case returning || expired:
			return "another bot has taken its place"
		case other.ID < self:
			return "a bot with a lower id claimed them too"
		}
	}
	return ""
}

func (c *claim) settle(b *Bot) {
	c.open = false
	c.peers = c.peers[:0]
	for _, other := range b.roster {
		if other.Partner == b.pairing.id {
			c.peers = append(c.peers, other.Name)
		}
	}
	slices.Sort(c.peers)
}

func (c *claim) hasPeer(name string) bool {
	_, found := slices.BinarySearch(c.peers, name)
	return found
}
