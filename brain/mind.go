// Package brain is one bot's mind: a tick goes in and a command comes out.
//
// A [Registry] holds conditions, actions and schemes, and loads brain files
// that join them into planners and state machines. A [Mind] runs such a
// [Definition]. Conditions and actions see the mind as a [Bot].
//
// A mind is a pure function of its input and its seed. To keep it so, and with
// it exact replay, a part must take time from [Bot.Now] and randomness from
// [Bot.Rand], and must not let the order of a Go map decide anything.
//
// The files are named for their part: bot_* is what actions see and use,
// decider_* runs the planners and machines, pairing_* finds a human partner,
// compile_* checks a brain file and builds its [Definition], and describe_*
// makes diagrams, summaries and the reference.
package brain

import (
	"math/rand/v2"

	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// MindOptions are what differs between bots that share a [Definition].
type MindOptions struct {
	Skill Skill
	Seed  uint64
	// Pair is "off", "auto" or the name of the human to accompany.
	// If it is empty, the brain file decides.
	Pair string
	// OnNote, if set, is called with each decision, from within [Mind.Think].
	OnNote func(Note)
}

// Mind runs a brain for one bot. It is for one goroutine at a time.
type Mind struct {
	def     *Definition
	options MindOptions
	random  *rand.Rand
	bot     *Bot // nil until the first welcome
}

// NewMind returns a mind that waits for its first welcome.
func NewMind(def *Definition, options MindOptions) *Mind {
	if options.Pair == "" {
		options.Pair = def.pair
	}
	return &Mind{def: def, options: options, random: rand.New(rand.NewPCG(options.Seed, 0))}
}

// Bot returns the bot as it stands after the last tick, for reading only, or
// nil before the first welcome. Each welcome makes a new one.
func (m *Mind) Bot() *Bot { return m.bot }

// Think takes in a batch and answers its perception. Until a welcome that
// it can use, the answer does nothing; one that it cannot is noted as a warning.
func (m *Mind) Think(batch *protocol.Batch) protocol.Command {
	if batch.Welcome != nil {
		m.enter(batch.Welcome)
	}
	b := m.bot
	if b == nil {
		return protocol.Command{Tick: batch.Perception.Tick}
	}
	b.sense(batch)
	b.decider.beginTick()
	b.pairing.update(b)
	b.watchSender()
	b.dispatch(batch.Perception.Events)
	if b.hasEffect(protocol.EffectStun) {
		// Actions start afresh afterwards, so none takes the lost time for a failure.
		b.decider.interrupt("the bot is stunned")
	} else if b.alive {
		b.decider.step()
		b.reloadIfEmpty()
	}
	b.field.Rest()
	return b.command()
}

// enter starts a new world and forgets the old one. Only a pairing outlives it, and an order if the
// bot is back in the same body.
func (m *Mind) enter(welcome *protocol.Welcome) {
	old := m.bot
	m.bot = nil
	if old != nil {
		old.decider.interrupt("a new world begins")
		old.body.navigator.Reset()
	}
	world, err := perception.New(welcome, m.def.tuning.Senses)
	if err != nil {
		if m.options.OnNote != nil {
			m.options.OnNote(Note{Kind: NoteWarning, Subject: "welcome", Reason: err.Error()})
		}
		return
	}
	b := &Bot{
		def: m.def, skill: m.options.Skill, random: m.random, onNote: m.options.OnNote,
		identity: identity{welcome.ID, welcome.Room, welcome.Map.Terrain},
		world:    world,
		field:    influence.NewField(world.Map(), m.def.tuning.Influence),
		body:     newBody(world, welcome.TickRate, nav.Options{Seed: m.random.Uint64(), Budget: m.def.tuning.PathBudget}),
		acts:     newActs(world.Rules()),
		pairing:  newPairing(m.def, m.options.Pair),
	}
	b.decider = m.def.newDecider(b)
	if old != nil {
		b.pairing.inherit(&old.pairing)
		b.inheritAssignment(old)
		if old.identity.equals(b.identity) {
			b.order = old.order
			b.sender.name = old.sender.name
		}
	}
	m.bot = b
}
