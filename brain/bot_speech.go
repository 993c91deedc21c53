package brain

import (
	"slices"
	"strings"

	"github.com/squadmate/squadmate/protocol"
)

// maxWaitingSays bounds the lines that wait for a command to carry them, one
// each. Beyond it the oldest is dropped.
const maxWaitingSays = 32

// PhraseKey is a key under `phrases` in a brain file. A parameter of an action
// that has this type must name one that is there, or the file does not load.
type PhraseKey string

// Phrase returns one of the brain file's phrases for the first of keys that
// has any, or "" if none has. It draws from [Bot.Rand].
func (b *Bot) Phrase(keys ...string) string {
	for _, key := range keys {
		if phrases := b.def.phrases[key]; len(phrases) > 0 {
			return phrases[b.random.IntN(len(phrases))]
		}
	}
	return ""
}

// Say queues a line of speech; each command carries one. An empty line is not
// said, and a long one is cut to [protocol.MaxText] bytes. With 32 lines
// waiting, the oldest is dropped.
func (b *Bot) Say(say protocol.Say) {
	say.Text = cut(say.Text, protocol.MaxText)
	if say.Text == "" {
		return
	}
	if len(b.speech) == maxWaitingSays {
		b.nextSay()
	}
	b.speech = append(b.speech, say)
}

// cut returns the whole letters in the first bytes of text.
func cut(text string, bytes int) string { return strings.ToValidUTF8(text[:min(len(text), bytes)], "") }

// Signal sends data to the team's other bots, if the game has [protocol.Rules.Signals].
// The last call in a tick counts. Data must hold at most [protocol.MaxSignalValues]
// values, and must not change afterwards.
func (b *Bot) Signal(data protocol.Data) {
	if b.Rules().Signals {
		b.signal = data
	}
}

// Notify tells a player something, with the brain file's phrase for key.
// With no phrase for that or for "notice", it says the key's own words.
func (b *Bot) Notify(to protocol.ID, key string) { b.answer(to, protocol.IntentNotice, key) }

// answer is never silent: a brain with no phrase for the key falls back on one
// for the intent, and then on the key's own words.
func (b *Bot) answer(to protocol.ID, intent protocol.Intent, key string) {
	text := b.Phrase(key, string(intent))
	if text == "" {
		text = strings.ReplaceAll(key, "_", " ")
	}
	b.Say(protocol.Say{Text: text, To: to, Intent: intent})
}

func (b *Bot) nextSay() protocol.Say {
	if len(b.speech) == 0 {
		return protocol.Say{}
	}
	next := b.speech[0]
	b.speech = slices.Delete(b.speech, 0, 1)
	return next
}
