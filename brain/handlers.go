package brain

import "github.com/squadmate/squadmate/protocol"

// The storage of a [Scheme] may implement any of the handlers below. They are
// called while the scheme is on, before the bot decides, in this order.

// EventHandler hears of hits, and of every other event just as the server sent
// it. The event is valid only during the call.
type EventHandler interface {
	OnEvent(b *Bot, event *protocol.Event)
}

// OrderHandler may refuse an order that the bot would otherwise accept, by
// returning the key of the phrase to refuse it with. The empty key lets it pass.
type OrderHandler interface {
	OnOrder(b *Bot, order Order) (refusal string)
}

// DeathHandler hears of the bot's own death, after its actions have stopped.
type DeathHandler interface {
	OnDeath(b *Bot)
}

// TickHandler is called in every tick of the bot's life, to keep the storage up to date.
type TickHandler interface {
	OnTick(b *Bot)
}

// dispatch calls the handlers for one tick, and obeys the orders among its events.
func (b *Bot) dispatch(events []protocol.Event) {
	diedUnseen := false // a fast respawn or skipped ticks can hide a death
	for i := range events {
		event := &events[i]
		notify(b, func(h EventHandler) { h.OnEvent(b, event) })
		switch event.Type {
		case protocol.EventOrder:
			b.receive(event)
		case protocol.EventDied:
			diedUnseen = diedUnseen || event.ID == b.Self().ID
		}
	}
	alive := b.Self().Alive()
	if b.alive && (!alive || diedUnseen) {
		b.note(NoteDeath, "died", "no health is left")
		b.decider.interrupt("the bot died")
		b.body.navigator.Reset()
		notify(b, func(h DeathHandler) { h.OnDeath(b) })
	}
	if b.alive = alive; alive {
		notify(b, func(h TickHandler) { h.OnTick(b) })
	}
}

// notify calls each scheme that is on and whose storage is an H.
func notify[H any](b *Bot, call func(H)) {
	b.decider.eachScheme(func(storage any) {
		if handler, ok := storage.(H); ok {
			call(handler)
		}
	})
}
