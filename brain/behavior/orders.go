package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/protocol"
)

// orderParts tell which order the bot has, and carry out the two that need no scheme.
func orderParts() brain.Parts {
	parts := brain.Parts{
		Conditions: []brain.Condition{
			{Name: "ordered", Doc: "The bot has an order. Following a partner is none.", Test: func(b *brain.Bot) bool { return b.Order().Word != "" }},
		},
		Actions: []brain.Action{
			{Name: "go_as_ordered", Doc: "Goes to the order's place by the safest path, and makes the order `hold`.", New: withDefaults(goAsOrdered{Within: 0.5, Patience: 6})},
			{Name: "hold", Doc: "Keeps to the order's place, or to where it stood, and looks about.", New: withDefaults(hold{Slack: 0.5, gaze: lookAround{Pause: 1.5}})},
		},
	}
	for _, word := range []protocol.OrderWord{
		protocol.OrderGoto, protocol.OrderHold, protocol.OrderAttack, protocol.OrderCamp,
		protocol.OrderPatrol, protocol.OrderGather, protocol.OrderBuild,
	} {
		parts.Conditions = append(parts.Conditions, brain.Condition{
			Name: "ordered_to_" + string(word), Doc: "The order is `" + string(word) + "`.",
			Test: func(b *brain.Bot) bool { return b.Order().Word == word },
		})
	}
	return parts
}

// holdAt ends the current order with one to hold p.
func holdAt(b *brain.Bot, p grid.Vec) {
	b.FinishOrder(brain.Order{Word: protocol.OrderHold, From: b.Order().From, Pos: protocol.Some(p)})
}

type goAsOrdered struct {
	noStop
	Within      float64 `help:"Metres from the place that count as arrival" min:"0"`
	Patience    float64 `help:"Seconds to wait for a way that was shut by a bump to open" min:"0"`
	failedSince protocol.Optional[float64]
}

func (g *goAsOrdered) Start(*brain.Bot) { g.failedSince.Present = false }

func (g *goAsOrdered) Step(b *brain.Bot) task.Status {
	const nearEnough = 1.5 // metres, when something stands on the place itself
	order := b.Order()
	if !order.Pos.Present {
		return task.Failed
	}
	status := b.GoTo(brain.Trip{To: order.Pos.Value, Within: g.Within})
	failed := tripStatus(status) == task.Failed
	if failed && b.Graph().Reachable(b.Pos(), order.Pos.Value, 1) && status == nav.Unreachable {
		status = b.GoTo(brain.Trip{To: order.Pos.Value, Within: 1})
		failed = tripStatus(status) == task.Failed
	}
	switch {
	case status == nav.Arrived, failed && b.Pos().Dist(order.Pos.Value) <= nearEnough:
		holdAt(b, b.Pos())
		return task.Done
	case !failed:
		g.failedSince.Present = false
		return task.Running
	}
	g.failedSince = protocol.Some(g.failedSince.Or(b.Now()))
	if b.World().Learning() && b.Now() < g.failedSince.Value+g.Patience {
		return task.Running
	}
	b.AbandonOrder("no_way")
	return task.Failed
}

type hold struct {
	noStop
	Slack     float64 `help:"Metres that it may be off its place before it walks back" min:"0"`
	gaze      lookAround
	awaySince protocol.Optional[float64]
}

func (h *hold) Start(b *brain.Bot) {
	h.gaze.Start(b)
	if order := b.Order(); order.Word == protocol.OrderHold && !order.Pos.Present {
		holdAt(b, b.Pos())
	}
}

func (h *hold) Step(b *brain.Bot) task.Status {
	const linger = 1 // seconds, so that it does not step back into a shot that it has dodged
	post := b.Order().Pos.Or(b.Pos())
	if b.Pos().Dist(post) > h.Slack {
		h.awaySince = protocol.Some(h.awaySince.Or(b.Now()))
	}
	if b.Now() >= h.awaySince.Or(b.Now())+linger && !inHazard(b, post) {
		if tripStatus(b.GoTo(brain.Trip{To: post, Within: h.Slack / 2})) == task.Running {
			return task.Running
		}
		h.awaySince.Present = false
	}
	return h.gaze.Step(b)
}
