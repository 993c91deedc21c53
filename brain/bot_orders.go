package brain

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// Order is an order as the bot was given it.
type Order struct {
	Word   protocol.OrderWord // empty for no order
	From   protocol.ID        // 0 is the game itself
	Pos    protocol.Optional[grid.Vec]
	Target protocol.ID
	Data   protocol.Data
}

// Order returns the order that the bot is carrying out. Follow, guard and
// dismiss change its [Bot.Partner] and leave it with none. An order outlasts
// death, and lapses when the human who gave it has left the team.
func (b *Bot) Order() Order { return b.order }

// FinishOrder ends the current order as done, and goes on with next, which may
// be the zero Order. Unless next has the same word, it tells the sender with
// the brain file's phrase for "done_" and the word, or for "done".
func (b *Bot) FinishOrder(next Order) {
	b.note(NoteOrder, string(b.order.Word), "done")
	if b.order.Word != "" && b.order.Word != next.Word {
		b.answer(b.order.From, protocol.IntentDone, "done_"+string(b.order.Word))
	}
	b.order = next
}

// AbandonOrder ends the current order, and tells its sender with the brain
// file's phrase for the key why.
func (b *Bot) AbandonOrder(why string) {
	if b.order.Word == "" {
		return
	}
	b.note(NoteOrder, string(b.order.Word), "abandoned: "+why)
	b.Notify(b.order.From, why)
	b.order = Order{}
}

// maxOrders is how many orders of one tick, the last, are heard. A bot could answer no more.
const maxOrders = maxWaitingSays

func countOrders(events []protocol.Event) (count int) {
	for i := range events {
		if events[i].Type == protocol.EventOrder {
			count++
		}
	}
	return count
}

// receive answers an order, and makes it the current one unless it is refused.
func (b *Bot) receive(event *protocol.Event) {
	order := Order{event.Order, event.From, event.Pos, event.Target, event.Data}
	if why := b.refusal(order); why != "" {
		b.note(NoteOrder, string(order.Word), "refused: "+why)
		b.answer(order.From, protocol.IntentRefuse, why)
		return
	}
	b.note(NoteOrder, string(order.Word), "accepted")
	b.answer(order.From, protocol.IntentAccept, "accept_"+string(order.Word))
	b.decider.interrupt("a new order")
	b.body.navigator.Reset()
	b.order = Order{}
	b.sender = presence{}
	b.diedInHazard = false
	if sender := b.humanMate(order.From); sender != nil {
		b.sender.name = sender.Name
	}
	switch order.Word {
	case protocol.OrderFollow, protocol.OrderGuard:
		b.pairing.obey(b, b.toFollow(order))
	case protocol.OrderDismiss:
		b.pairing.dismiss(b)
	default:
		b.order = order
	}
}

// watchSender follows the order's sender through a rejoin. Once they are gone,
// nobody may be left to end the order, so it lapses.
func (b *Bot) watchSender() {
	if b.order.From == 0 || b.sender.name == "" {
		return
	}
	if sender, gone := b.sender.find(b); sender != nil {
		b.order.From = sender.ID
	} else if gone {
		b.note(NoteOrder, string(b.order.Word), "lapsed: its sender left or changed sides")
		b.order = Order{}
	}
}

// refusal returns the key of the phrase to refuse an order with, or "".
func (b *Bot) refusal(order Order) (why string) {
	pairs := order.Word == protocol.OrderFollow || order.Word == protocol.OrderGuard
	sender := b.humanMate(order.From)
	switch {
	case order.From != 0 && sender == nil:
		return "not_my_team"
	case order.From != 0 && b.pairing.partner.name != "" && sender.Name != b.pairing.partner.name:
		return "already_paired"
	case !slices.Contains(b.def.orders, order.Word):
		return "unknown_order"
	case order.Word == protocol.OrderGoto && !order.Pos.Present:
		return "no_place"
	case pairs && b.toFollow(order) == nil:
		return "no_target"
	}
	b.decider.eachHandler(onOrder, func(storage any) {
		if why == "" {
			why = storage.(OrderHandler).OnOrder(b, order)
		}
	})
	return why
}

// toFollow returns whom a follow order means: its sender, or its target if the game sent it.
func (b *Bot) toFollow(order Order) *protocol.Player {
	if order.From == 0 {
		return b.humanMate(order.Target)
	}
	return b.humanMate(order.From)
}
