package launch

import (
	"errors"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/load/fleet"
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
	dealt     []*brain.Definition // bot i plays dealt[i%len(dealt)]
	companion *brain.Definition
	skill     brain.Skill
	pair      string
	tappers   []func(Bot) Tap
}

func loadMinds(settings *config.Bots, registry *brain.Registry) (m minds, err error) {
	var problems []error
	definitions := make([]*brain.Definition, len(settings.Brain))
	for i, share := range settings.Brain {
		definitions[i], err = registry.Load(share.Brain)
		problems = append(problems, config.Blame("BOT_BRAIN", err))
	}
	for _, i := range settings.Brain.Deal() {
		m.dealt = append(m.dealt, definitions[i])
	}
	m.skill, err = brain.LoadSkill(settings.Skill)
	m.pair = string(settings.Pair)
	return m, errors.Join(append(problems, config.Blame("BOT_SKILL", err))...)
}

func (m *minds) newMind(identity fleet.Identity) client.Mind {
	bot := Bot{Name: identity.Name, Seed: identity.Seed, Brain: m.dealt[identity.Index%len(m.dealt)], Skill: m.skill, Pair: m.pair}
	if identity.Partner != "" {
		bot.Brain, bot.Pair = m.companion, identity.Partner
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
