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
	messages  int   // says and orders since the last step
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
	if command.Pair.Present {
		g.pair(p, command.Pair.Value)
	}
}

// Order passes a person's order on to a bot of the same room. It does not keep the pointer.
func (g *Game) Order(from protocol.ID, order *protocol.Order) {
	sender, bot := g.player(from), g.player(order.To)
	allowed := sender != nil && sender.role == protocol.RoleHuman && bot != nil && bot.role == protocol.RoleBot
	if !allowed || !sender.input.allowMessage() {
		return
	}
	g.pending = append(g.pending, addressedEvent{audience: onePlayer, to: bot.ID, event: protocol.Event{
		Type: protocol.EventOrder, From: from,
		Order: order.Order, Pos: order.Pos, Target: order.Target, Data: order.Data,
	}})
}

// allowMessage counts a say or an order, and reports whether it is within this tick's limit.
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

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
