package inspect

import (
	"sync"

	"github.com/squadmate/squadmate/brain"
)

const (
	maxInterned      = 4096
	maxInternedBytes = 512
	// notInterned is the number of a text that is too long, or came when the table was full.
	notInterned = -1
)

// noteText is the text of a note.
type noteText struct {
	kind                   brain.NoteKind
	owner, subject, reason string
}

// internTable numbers the texts that bots repeat, so that all their timelines
// share one copy. Its zero value is empty, and any goroutine may use it.
type internTable struct {
	mu      sync.Mutex
	numbers map[noteText]int
	texts   []noteText
}

func (t *internTable) intern(text noteText) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if number, listed := t.numbers[text]; listed {
		return number
	}
	if len(t.texts) == maxInterned || len(text.subject)+len(text.reason) > maxInternedBytes {
		return notInterned
	}
	if t.numbers == nil {
		t.numbers = map[noteText]int{}
	}
	t.numbers[text] = len(t.texts)
	t.texts = append(t.texts, text)
	return len(t.texts) - 1
}

func (t *internTable) lookUp(number int) noteText {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.texts[number]
}
