// Avenger is the whole bot command line with one scheme added: a bot that has
// died goes back to the place. Try it with
//
//	go run ./examples/avenger check examples/avenger/avenger.yaml
//	BOT_BRAIN=examples/avenger/avenger.yaml go run ./examples/avenger demo
package main

import (
	"github.com/squadmate/squadmate"
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/protocol"
)

func main() {
	squadmate.Main(squadmate.Options{Parts: parts})
}

var parts = brain.Parts{Schemes: []brain.Scheme{{
	Name: "grudge",
	Doc:  "Goes back to where the bot last died.",
	New:  func() any { return &grudge{Seconds: 30} },
	Conditions: []brain.Condition{{
		Name: "has_grudge",
		Doc:  "The bot died not long ago, and has not been back.",
		Test: func(b *brain.Bot) bool { return b.Now() < brain.Storage[grudge](b).until },
	}},
	Actions: []brain.Action{{
		Name: "return_to_grave",
		Doc:  "Walks to where the bot last died.",
		New:  func() brain.Task { return &returnToGrave{Within: 2} },
	}},
	Plan: `
planners:
  main:
    goals:
      avenge: {priority: 35, want: not has_grudge}
    actions:
      return_to_grave: {needs: armed, gives: not has_grudge, retry_after: 5}
`,
}}}

// grudge is each bot's storage. Its tagged field is a setting of the scheme.
type grudge struct {
	Seconds     float64 `help:"How long a grudge lasts" min:"0"`
	last, grave grid.Vec
	until       float64
}

// OnTick makes grudge a brain.TickHandler. It keeps the last place of the
// living bot, which may have respawned elsewhere by the time it hears of its death.
func (g *grudge) OnTick(b *brain.Bot) {
	g.last = b.Self().Pos
}

// OnDeath makes grudge a brain.DeathHandler.
func (g *grudge) OnDeath(b *brain.Bot) {
	g.grave = g.last
	g.until = b.Now() + g.Seconds
}

// returnToGrave is a task. Its tagged field is a parameter of the action.
type returnToGrave struct {
	Within float64 `help:"Metres from the place that are near enough" above:"0"`
}

func (*returnToGrave) Start(*brain.Bot) {}
func (*returnToGrave) Stop(*brain.Bot)  {}

func (r *returnToGrave) Step(b *brain.Bot) task.Status {
	g := brain.Storage[grudge](b)
	switch b.GoTo(brain.Trip{To: g.grave, Within: r.Within}) {
	case nav.Arrived:
		g.until = b.Now()
		b.Say(protocol.Say{Text: b.Phrase("at_grave")})
		return task.Done
	case nav.Unreachable, nav.GaveUp:
		return task.Failed
	}
	return task.Running
}
