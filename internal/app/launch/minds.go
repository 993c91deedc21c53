package launch

import (
	"cmp"
	"errors"
	"sync/atomic"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/load/fleet"
	"github.com/squadmate/squadmate/internal/load/mix"
)

const companionBrain = "medic"

// Bot is all that a bot's mind was made from, and the mind itself.
type Bot struct {
	Name  string
	Seed  uint64
	Brain *brain.Definition
	Skill brain.Skill
	Pair  string
	Mind  *brain.Mind
}

// Tap watches one bot. Any field may be nil. All are called on the goroutine
// that the bot thinks on, so they must not wait for anything.
type Tap struct {
	// Wrap returns a mind that passes each batch on to next.
	Wrap   func(next client.Mind) client.Mind
	OnNote func(brain.Note)
	// Close is called when the bot is done. An error is logged.
	Close func() error
}

// minds makes each bot's mind.
type minds struct {
	brains    []*brain.Definition // one round of the mix
	skills    []brain.Skill       // likewise
	companion *brain.Definition
	pair      string
	tappers   []func(Bot) Tap

	accompanied *atomic.Bool // a companion has played
}

func loadMinds(settings *config.Bots, registry *brain.Registry) (minds, error) {
	brains, brainErr := deal(settings.Brain, registry.Load)
	skills, skillErr := loadSkills(settings.Skill)
	return minds{brains: brains, skills: skills, pair: string(settings.Pair), accompanied: new(atomic.Bool)},
		errors.Join(config.Blame("BOT_BRAIN", brainErr), config.Blame("BOT_SKILL", skillErr))
}

func loadSkills(setting string) ([]brain.Skill, error) {
	if only, err := brain.LoadSkill(setting); err == nil { // a file's name may look like a mix
		return []brain.Skill{only}, nil
	}
	var skills mix.Mix
	if err := skills.UnmarshalText([]byte(setting)); err != nil {
		return nil, err
	}
	return deal(skills, brain.LoadSkill)
}

// deal loads what a mix names, and returns one round of it.
func deal[T any](shares mix.Mix, load func(name string) (T, error)) (round []T, err error) {
	loaded, problems := make([]T, len(shares)), make([]error, len(shares))
	for i, share := range shares {
		loaded[i], problems[i] = load(share.Name)
	}
	for _, i := range shares.Deal() {
		round = append(round, loaded[i])
	}
	return round, errors.Join(problems...)
}

func (m *minds) brainOf(number int) *brain.Definition { return m.brains[number%len(m.brains)] }

// skillOf moves on by one each time that both rounds end together, so that every
// brain comes to play at every skill.
func (m *minds) skillOf(number int) brain.Skill {
	together := len(m.brains)
	for together%len(m.skills) != 0 {
		together += len(m.brains)
	}
	return m.skills[(number+number/together)%len(m.skills)]
}

func (m *minds) seeksPartner(number int) bool {
	return cmp.Or(m.pair, m.brainOf(number).Pair()) == "auto"
}

func (m *minds) newMind(identity fleet.Identity) client.Mind {
	bot := Bot{Name: identity.Name, Seed: identity.Seed, Brain: m.brainOf(identity.Number), Skill: m.skillOf(identity.Number), Pair: m.pair}
	if identity.Partner != "" {
		bot.Brain, bot.Pair = m.companion, identity.Partner
		m.accompanied.Store(true)
	}
	tapped := &tappedMind{}
	bot.Mind = brain.NewMind(bot.Brain, brain.MindOptions{Skill: bot.Skill, Seed: bot.Seed, Pair: bot.Pair, OnNote: func(note brain.Note) {
		identity.OnNote(note)
		tapped.noted(note)
	}})
	tapped.Mind = bot.Mind
	for _, tapper := range m.tappers {
		tap := tapper(bot)
		if tap.Wrap != nil {
			tapped.Mind = tap.Wrap(tapped.Mind)
		}
		tapped.taps = append(tapped.taps, tap)
	}
	return tapped
}

type tappedMind struct {
	client.Mind
	taps []Tap
}

func (t *tappedMind) noted(note brain.Note) {
	for _, tap := range t.taps {
		if tap.OnNote != nil {
			tap.OnNote(note)
		}
	}
}

func (t *tappedMind) Close() error {
	var problems []error
	for _, tap := range t.taps {
		if tap.Close != nil {
			problems = append(problems, tap.Close())
		}
	}
	return errors.Join(problems...)
}
