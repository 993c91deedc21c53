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
			{Name: "go_as_ordered", Doc: "Goes to the order's place by the safest path, and makes the order `hold`.", New: withDefaults(goAsOrdered{Within: 0.5, Patience: orderPatience})},
			{Name: "hold", Doc: "Keeps to the order's place, or to where it stood, and looks about.", New: withDefaults(defaultHold)},
		},
	}
	for _, word := range []protocol.OrderWord{
		protocol.OrderGoto, protocol.OrderHold, protocol.OrderAttack, protocol.OrderCamp,
		protocol.OrderPatrol, protocol.OrderGather, protocol.OrderBuild,
	} {
		parts.Conditions = append(parts.Conditions, brain.Condition{
			Name: "ordered_to_" + string(word), Doc: "The order is `" + string(word) + "`.",
			Test: func(b *brain.Bot) bool { return b.Order().Word == word && !isRoleOrder(b.Order()) },
		})
	}
	return parts
}

// holdAt ends the current order with one to hold p.
func holdAt(b *brain.Bot, p grid.Vec) {
	b.FinishOrder(brain.Order{Word: protocol.OrderHold, From: b.Order().From, Pos: protocol.Some(p)})
}

type goAsOrdered struct {
	noStart
	noStop
	Within   float64 `help:"Metres from the place that count as arrival" min:"0"`
	Patience float64 `help:"Seconds to wait for a shut way to open; at most 2.5 on a map that has never changed" min:"0"`
}

func (g *goAsOrdered) Step(b *brain.Bot) task.Status {
	const nearEnough = 1.5 // metres, when something stands on the place itself
	if !b.Order().Pos.Present {
		return task.Failed
	}
	place := b.Order().Pos.Value
	trip := b.GoTo(brain.Trip{To: place, Within: g.Within})
	if trip == nav.Unreachable && b.Graph().Reachable(b.Pos(), place, 1) {
		trip = b.GoTo(brain.Trip{To: place, Within: 1})
	}
	status := tripStatus(trip)
	if status == task.Done || status == task.Failed && b.Pos().Dist(place) <= nearEnough {
		holdAt(b, b.Pos())
		return task.Done
	}
	status = persist(b, status, g.Patience)
	if status == task.Failed {
		b.AbandonOrder("no_way")
	}
	return status
}

type hold struct {
	noStop
	Slack     float64 `help:"Metres that it may be off its place before it walks back" min:"0"`
	gaze      lookAround
	awaySince protocol.Optional[float64]
}

var defaultHold = hold{Slack: 0.5, gaze: lookAround{Pause: 1.5}}

func (h *hold) Start(b *brain.Bot) {
	h.gaze.Start(b)
	if order := b.Order(); order.Word == protocol.OrderHold && !order.Pos.Present {
		holdAt(b, b.Pos())
	}
}

func (h *hold) Step(b *brain.Bot) task.Status {
	h.keep(b, b.Order().Pos.Or(b.Pos()))
	return task.Running
}

// keep stays at post and looks about, or waits outside a hazard that covers it.
// It is Failed in a tick in which it finds no way there, and else Running.
func (h *hold) keep(b *brain.Bot, post grid.Vec) task.Status {
	const linger = 1 // seconds, so that it does not step back into a shot that it has dodged
	if b.Pos().Dist(post) > h.Slack {
		h.awaySince = protocol.Some(h.awaySince.Or(b.Now()))
	}
	trip := task.Done
	if inHazard(b, post) {
		trip = stepOutOfHazard(b)
	} else if b.Now() >= h.awaySince.Or(b.Now())+linger {
		trip = tripStatus(b.GoTo(brain.Trip{To: post, Within: h.Slack / 2}))
		h.awaySince.Present = trip == task.Running
	}
	if trip != task.Running {
		h.gaze.Step(b)
	}
	if trip == task.Failed {
		return task.Failed
	}
	return task.Running
}
