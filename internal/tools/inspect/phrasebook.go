package inspect

import (
	"sync"

	"github.com/squadmate/squadmate/brain"
)

const (
	maxPhrases     = 4096
	maxPhraseBytes = 512
	// unlisted is the number of a phrase that is too long, or came when the book was full.
	unlisted = -1
)

// phrase is the words of a note.
type phrase struct {
	kind            brain.NoteKind
	subject, reason string
}

// phrasebook numbers the phrases that bots repeat, so that all their timelines
// share one copy. Its zero value is empty, and any goroutine may use it.
type phrasebook struct {
	mu      sync.Mutex
	numbers map[phrase]int
	phrases []phrase
}

func (b *phrasebook) number(p phrase) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if number, listed := b.numbers[p]; listed {
		return number
	}
	if len(b.phrases) == maxPhrases || len(p.subject)+len(p.reason) > maxPhraseBytes {
		return unlisted
	}
	if b.numbers == nil {
		b.numbers = map[phrase]int{}
	}
	b.numbers[p], b.phrases = len(b.phrases), append(b.phrases, p)
	return len(b.phrases) - 1
}

func (b *phrasebook) phrase(number int) phrase {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.phrases[number]
}
