package behavior

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// passOverTime is for how many seconds a thing that cannot be reached is passed over.
const passOverTime = 10

// setParts work on the sets that a brain file names, and belong to no scheme.
func setParts() brain.Parts {
	return brain.Parts{Actions: []brain.Action{
		{Name: "set.go_to", Doc: "Goes to the best of a set that it can reach, and is done there.", New: withDefaults(goToBest{})},
		{Name: "set.stay_in", Doc: "Goes within the radius of the best of a set, and keeps there, looking about.",
			New: withDefaults(stayInBest{Share: 0.7, look: lookAround{Pause: 1.5}})},
		{Name: "set.flee", Doc: "Runs from all of a set, and is done when that is empty.", New: withDefaults(fleeSet{Within: 8})},
		{Name: "set.act_on", Doc: "Goes to the best of a set, and acts on it again and again. It is done when the set is empty.",
			New: withDefaults(actOnBest{deed: deed{Every: 0.5}})},
		{Name: "self.act", Doc: "Makes an act that has no target, and is then done.", New: withDefaults(actAlone{deed: deed{Every: 0.5}})},
	}}
}

// chooser picks the best of a set that the bot has not lately failed to reach.
type chooser struct {
	noStart
	noStop
	Set    brain.SetName `help:"A name under sets"`
	Daring float64       `help:"From 0, the brain's caution, to 1, the shortest path" min:"0" max:"1"`

	passedOver ignoreList
}

// pursue lets step work on the best thing, and goes on to the next if that fails.
func (c *chooser) pursue(b *brain.Bot, step func(*perception.Memory) task.Status) task.Status {
	for _, m := range b.Set(c.Set) {
		if c.passedOver.has(m.ID, b.Now()) {
			continue
		}
		if status := step(m); status != task.Failed {
			return status
		}
		c.passedOver.add(m.ID, b.Now()+passOverTime)
		return task.Running
	}
	return task.Failed
}

func (c *chooser) goNear(b *brain.Bot, p grid.Vec, within float64) task.Status {
	return tripStatus(b.GoTo(brain.Trip{To: p, Within: within, Daring: c.Daring}))
}

type goToBest struct {
	chooser
	Within float64 `help:"Metres from its centre that count as there; 0 is half the bot's radius" min:"0"`
}

func (g *goToBest) Step(b *brain.Bot) task.Status {
	return g.pursue(b, func(m *perception.Memory) task.Status {
		return g.goNear(b, m.Pos, cmp.Or(g.Within, b.Rules().Radius/2))
	})
}

type stayInBest struct {
	chooser
	Share float64 `help:"Of its radius, or else of the bot's reach, to keep within" above:"0" max:"1"`
	look  lookAround
}

func (s *stayInBest) Step(b *brain.Bot) task.Status {
	return s.pursue(b, func(m *perception.Memory) task.Status {
		status := s.goNear(b, m.Pos, s.Share*cmp.Or(m.Radius, b.Rules().Reach))
		if status == task.Done {
			return s.look.Step(b)
		}
		return status
	})
}

type fleeSet struct {
	Set    brain.SetName `help:"A name under sets"`
	Within float64       `help:"Metres ahead that it looks for a place" above:"0"`
	refuge
	threats []grid.Vec
}

func (f *fleeSet) Step(b *brain.Bot) task.Status {
	if len(b.Set(f.Set)) == 0 {
		return task.Done
	}
	return f.keep(b, func() (grid.Vec, bool) {
		f.threats = f.threats[:0]
		for _, m := range b.Set(f.Set) {
			f.threats = append(f.threats, m.Pos)
		}
		slices.SortStableFunc(f.threats, func(p, q grid.Vec) int { return cmp.Compare(p.Dist(b.Pos()), q.Dist(b.Pos())) })
		return b.Influence().Safest(around(b, f.Within), f.threats[:min(len(f.threats), influence.MaxThreats)]...)
	})
}

// deed is an act that a brain file spells out.
type deed struct {
	Act   string         `help:"The word of the act, such as x-eat"`
	Data  map[string]any `help:"Sent with the act"`
	Every float64        `help:"The fewest seconds between two acts, beside any cooldown" min:"0"`

	data   protocol.Data // Data, with every number a float64
	next   float64
	warned bool
}

// possible warns once if the game lacks the act.
func (d *deed) possible(b *brain.Bot) bool {
	allowed := b.Rules().Allows(protocol.Verb(d.Act))
	if !allowed && !d.warned {
		d.warned = true
		b.Warn("act", "the game's rules.actions lack "+strconv.Quote(d.Act))
	}
	return allowed
}

// try fills in the act, and reports whether it was made.
func (d *deed) try(b *brain.Bot, act protocol.Act) bool {
	if d.data == nil && len(d.Data) > 0 {
		text, _ := json.Marshal(d.Data) // a file's values are all valid JSON
		_ = json.Unmarshal(text, &d.data)
	}
	act.Do, act.Data = protocol.Verb(d.Act), d.data
	if b.Now() < d.next || !b.Act(act) {
		return false
	}
	d.next = b.Now() + d.Every
	return true
}

type actOnBest struct {
	chooser
	deed
	Within float64 `help:"Metres from which it acts; 0 is the bot's reach" min:"0"`
}

func (a *actOnBest) Step(b *brain.Bot) task.Status {
	if !a.possible(b) {
		return task.Failed
	}
	if len(b.Set(a.Set)) == 0 {
		return task.Done
	}
	return a.pursue(b, func(m *perception.Memory) task.Status {
		if status := a.approach(b, m.Pos); status != task.Done {
			return status
		}
		faceTowards(b, m.Pos)
		a.try(b, protocol.Act{Target: m.ID, Pos: protocol.Some(m.Pos)})
		return task.Running
	})
}

func (a *actOnBest) approach(b *brain.Bot, p grid.Vec) task.Status {
	if b.Pos().Dist(p) <= a.Within && b.World().Map().ClearShot(b.Pos(), p) {
		return task.Done
	}
	if a.Within > 0 && a.Within < b.Rules().Reach {
		return a.goNear(b, p, a.Within)
	}
	return comeIntoReach(b, p, a.Daring)
}

type actAlone struct {
	noStart
	noStop
	deed
}

func (a *actAlone) Step(b *brain.Bot) task.Status {
	switch {
	case !a.possible(b):
		return task.Failed
	case a.try(b, protocol.Act{}):
		return task.Done
	}
	return task.Running
}
