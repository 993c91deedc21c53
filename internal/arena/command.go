package arena

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// input is a player's recent commands, merged into one.
type input struct {
	move      grid.Vec
	face      protocol.Optional[float64]
	heldUntil int64 // the last tick in which move and face apply
	act       protocol.Act
	newest    int64 // the tick that the newest command answers
	ack       int64 // newest, once a step has applied it
	messages  int   // says, orders and signals since the last step
}

// Command takes a player's command for the next step. It does not keep the pointer.
func (g *Game) Command(id protocol.ID, command *protocol.Command) {
	p := g.player(id)
	if p == nil {
		return
	}
	in := &p.input
	in.move = command.Move.Limit(1)
	in.face = command.Face
	if !finite(in.move.X + in.move.Y) {
		in.move = grid.Vec{}
	}
	in.face.Present = in.face.Present && finite(in.face.Value)
	in.newest = command.Tick
	in.heldUntil = g.tick + holdTicks
	if command.Act.Do != "" {
		in.act = command.Act
	}
	if command.Say.Text != "" && in.allowMessage() {
		g.say(p, command.Say)
	}
	if len(command.Signal) > 0 && g.options.PassesSignals() && in.allowMessage() {
		g.tellSquad(p, protocol.Event{Type: protocol.EventSignal, From: id, Data: command.Signal})
	}
	if command.Pair.Present {
		g.pair(p, command.Pair.Value)
	}
	if command.Assignment.Role != "" {
		g.assign(p, command.Assignment)
	}
}

// Order passes a person's order on to a bot of the same room or, if it names
// none, to every bot of their team. It does not keep the pointer.
func (g *Game) Order(from protocol.ID, order *protocol.Order) {
	sender, bot := g.player(from), g.player(order.To)
	addressed := order.To == 0 || bot != nil && bot.role == protocol.RoleBot
	if sender == nil || sender.role != protocol.RoleHuman || !addressed || !sender.input.allowMessage() {
		return
	}
	event := protocol.Event{
		Type: protocol.EventOrder, From: from,
		Order: order.Order, Pos: order.Pos, Target: order.Target, Data: order.Data,
	}
	if bot == nil {
		g.tellSquad(sender, event)
		return
	}
	g.pending = append(g.pending, addressedEvent{audience: onePlayer, to: bot.ID, event: event})
}

// tellSquad sends an event, in the next step, to the sender's team-mates that are bots.
func (g *Game) tellSquad(sender *player, event protocol.Event) {
	for _, p := range g.players {
		if p != sender && p.side == sender.side && p.role == protocol.RoleBot {
			g.pending = append(g.pending, addressedEvent{audience: onePlayer, to: p.ID, event: event})
		}
	}
}

// allowMessage counts a say, an order or a signal, and reports whether it is within this tick's limit.
func (in *input) allowMessage() bool {
	in.messages++
	return in.messages <= maxMessages
}

func (g *Game) say(p *player, say protocol.Say) {
	g.pending = append(g.pending, addressedEvent{
		audience: listeners, to: say.To, origin: p.Pos, side: p.side,
		event: protocol.Event{Type: protocol.EventSaid, From: p.ID, Text: say.Text, Intent: say.Intent},
	})
}

func (g *Game) pair(bot *player, with protocol.ID) {
	human := g.player(with)
	allowed := with == 0 || human != nil && human.role == protocol.RoleHuman && human.side == bot.side
	if allowed && bot.role == protocol.RoleBot && bot.partner != with {
		bot.partner = with
		g.roster = nil
	}
}

// assign shows a bot's part in the objective in the roster.
func (g *Game) assign(bot *player, assignment protocol.Assignment) {
	if assignment.Role == protocol.Unassigned {
		assignment = protocol.Assignment{}
	}
	if bot.role == protocol.RoleBot && bot.assignment != assignment {
		bot.assignment = assignment
		g.roster = nil
	}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
