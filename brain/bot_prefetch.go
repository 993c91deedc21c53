package brain

import "github.com/squadmate/squadmate/internal/prefetch"

// prefetchParts asks for what a bot points to, at the start of a tick.
func (b *Bot) prefetchParts() {
	prefetch.Value(b)
	prefetch.Value(b.world)
	prefetch.Value(b.decider)
	prefetch.Value(b.body.tracker)
	prefetch.Value(b.body.navigator)
	prefetch.Value(b.body.graph)
	prefetch.Value(b.field)
	prefetch.Slice(b.body.others)
	prefetch.Slice(b.acts.abilities)
	prefetch.Slice(b.hazards.known)

	d := b.decider
	prefetch.Value(d.table)
	prefetch.Slice(d.measures)
	prefetch.Slice(d.schemeOn)
	prefetch.Slice(d.handlers)
	prefetch.Slice(d.storage)
	prefetch.Slice(d.planners)
	prefetch.Slice(d.running)
	prefetch.Any(d.root.Task)
}

// prefetchDecisions asks for what the decider's lists point to. They have had
// time to arrive once the world is updated.
func (b *Bot) prefetchDecisions() {
	for _, storage := range b.decider.storage {
		prefetch.Any(storage)
	}
	for _, planner := range b.decider.planners {
		prefetch.Value(planner.task)
	}
	for _, action := range b.decider.running {
		prefetch.Value(action)
	}
}

// prefetchActions asks for what the running actions read, once the bot has sensed.
func (b *Bot) prefetchActions() {
	for _, action := range b.decider.running {
		prefetch.Any(action.task)
	}
	if b.body.travelling {
		prefetch.Slice(b.ways.records)
		prefetch.Slice(b.body.navigator.Path())
	}
}
