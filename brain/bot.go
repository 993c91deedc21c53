package brain

import (
	"math/rand/v2"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// Bot is a mind as its conditions, actions and schemes see it: what it knows,
// and the means to move, turn, act and speak.
//
// Those means only state a wish for this tick. The mind makes the command from
// them at the end: the last move and the last turn count, and the first act.
// So of actions that run side by side, a later one overrules the move or the
// facing of an earlier one, and they never fight over the body.
//
// A Bot is for the goroutine that calls [Mind.Think]. What its methods return
// is for reading, and holds for this tick unless they say otherwise. Lengths are
// metres and angles radians.
type Bot struct {
	def     *Definition
	decider *decider
	skill   Skill
	random  *rand.Rand
	onNote  func(Note)

	identity identity
	tick     int64
	alive    bool
	playing  bool
	roster   []protocol.Player

	world           *perception.World
	field           *influence.Field
	sourcesAt       float64 // when the influence sources are next updated
	friendsAreFresh bool    // the last such update included them
	hazards         hazards
	safeZones       []safeZone
	ways            ways

	body    body
	acts    acts
	speech  []protocol.Say // waiting, oldest first
	signal  protocol.Data  // in this tick
	order   Order
	sender  presence // the human who gave the order
	pairing pairing

	assignment, announced protocol.Assignment

	diedInHazard bool // since the order came
}

// identity is who and where a bot is. If it is the same after a reconnect, the
// bot is back in its old body.
type identity struct {
	player  protocol.ID
	room    string
	terrain *grid.Map // nil if the game sends none
}

// equals compares maps by their cells, which are all that a recording holds.
func (id identity) equals(other identity) bool {
	a, b := id.terrain, other.terrain
	return id.player == other.player && id.room == other.room &&
		(a == b || a != nil && b != nil && a.CellSize() == b.CellSize() && slices.Equal(a.Rows(), b.Rows()))
}

// World returns what the bot senses and remembers. Only the mind may call its
// Update and Bump.
func (b *Bot) World() *perception.World { return b.world }

// Self returns the bot's body as the server last described it. Where that had
// no facing, it has the one that the bot last asked for.
func (b *Bot) Self() *protocol.Self { return b.world.Self() }

// Rules returns the game's rules.
func (b *Bot) Rules() *protocol.Rules { return b.world.Rules() }

// Influence returns the bot's influence layers, which the mind keeps up to date.
// It removes any source that it did not set: give a game's own things a
// profile under `tuning.sources.classes`.
func (b *Bot) Influence() *influence.Field { return b.field }

// Now returns the game time in seconds. It need not start at 0.
func (b *Bot) Now() float64 { return b.world.Now() }

// Playing reports whether a round is on. In a lobby or between rounds, bots do not fight.
func (b *Bot) Playing() bool { return b.playing }

// Roster returns the room's players. The caller must not change it.
func (b *Bot) Roster() []protocol.Player { return b.roster }

// Skill returns the bot's skill.
func (b *Bot) Skill() Skill { return b.skill }

// Rand returns the bot's own seeded random generator. Each draw changes what
// the bot does later, so code that only watches a bot must make none.
func (b *Bot) Rand() *rand.Rand { return b.random }

// hasEffect reports whether the bot's body is under an effect.
func (b *Bot) hasEffect(name string) bool {
	left, _ := b.Self().Effects.Get(name)
	return left > 0
}

// sense brings the world, the body and the influence layers up to date.
func (b *Bot) sense(batch *protocol.Batch) {
	b.prefetchParts()
	p := batch.Perception // a copy, since the batch is the caller's
	p.Self.Facing = protocol.Some(p.Self.Facing.Or(b.body.turnedTo))
	if batch.Roster != nil {
		b.roster = batch.Roster.Players
	}
	b.tick = p.Tick
	b.playing = p.Phase != protocol.PhaseWait
	b.world.Update(&p)
	b.prefetchDecisions()
	if warning := b.world.Warning(); warning != "" {
		b.note(NoteWarning, "senses", warning)
	}
	b.body.observe(b.world, &p, !b.playing || b.hasEffect(protocol.EffectStun))
	b.observeActs(&p)
	b.trackSafeZones()
	b.learnDamage()
	b.updateInfluence()
	b.prefetchActions()
}

// command ends a tick. It is the only place that makes a command.
func (b *Bot) command() protocol.Command {
	command := b.body.command(b.skill)
	command.Tick = b.tick
	command.Act = b.acts.chosen
	command.Say = b.nextSay()
	command.Signal = b.signal
	b.signal = nil
	command.Pair = b.pairing.announce(b)
	command.Assignment = b.announceAssignment()
	return command
}
