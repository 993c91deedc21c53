package brain

import (
	"cmp"

	"github.com/squadmate/squadmate/protocol"
)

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

// handlers is a set of the four handler interfaces above.
type handlers uint8

const (
	onEvent handlers = 1 << iota
	onOrder
	onDeath
	onTick
)

func handlersOf(storage any) handlers {
	return bitIfImplements[EventHandler](storage, onEvent) | bitIfImplements[OrderHandler](storage, onOrder) |
		bitIfImplements[DeathHandler](storage, onDeath) | bitIfImplements[TickHandler](storage, onTick)
}

func bitIfImplements[H any](storage any, handler handlers) handlers {
	if _, ok := storage.(H); ok {
		return handler
	}
	return 0
}

// eachHandler visits the storage of the schemes that are on and have that
// handler, in the order of registration.
func (d *decider) eachHandler(handler handlers, visit func(storage any)) {
	for i, has := range d.handlers {
		if has&handler != 0 && d.schemeOn[i] {
			d.visitScheme(i, visit)
		}
	}
}

// dispatch calls the handlers for one tick, and obeys the orders among its events.
func (b *Bot) dispatch(events []protocol.Event) {
	diedUnseen := false // a fast respawn or skipped ticks can hide a death
	var killer, lastAttacker protocol.ID
	surplus := countOrders(events) - maxOrders
	for i := range events {
		event := &events[i]
		b.decider.eachHandler(onEvent, func(storage any) { storage.(EventHandler).OnEvent(b, event) })
		switch event.Type {
		case protocol.EventOrder:
			if surplus <= 0 {
				b.receive(event)
			}
			surplus--
		case protocol.EventHit:
			lastAttacker = event.From
		case protocol.EventDied:
			if event.ID == b.Self().ID {
				diedUnseen = true
				killer = event.By
			}
		}
	}
	alive := b.Self().Alive()
	if b.alive && (!alive || diedUnseen) {
		b.noteDeath(cmp.Or(killer, lastAttacker))
		b.decider.interrupt("the bot died")
		b.body.navigator.Reset()
		b.ways.records = b.ways.records[:0]
		b.decider.eachHandler(onDeath, func(storage any) { storage.(DeathHandler).OnDeath(b) })
	}
	b.alive = alive
	if alive {
		if b.decider.asked {
			b.decider.beginTick() // those answers came before the schemes caught up
		}
		b.decider.eachHandler(onTick, func(storage any) { storage.(TickHandler).OnTick(b) })
	}
}
