package inspect

import (
	"sync"

	"github.com/squadmate/squadmate/brain"
)

// timelineLength is how many entries a bot keeps. The oldest makes way.
const timelineLength = 64

// The kinds of entry that are not the mind's own notes.
const (
	noteJoin brain.NoteKind = "join"
	noteChat brain.NoteKind = "chat"
)

// entry is a line of the timeline.
type entry struct {
	Serial  int            `json:"serial"` // counts a bot's entries from 0
	Step    int            `json:"step"`   // counts its thoughts from 0; ticks may skip or start again
	Tick    int64          `json:"tick"`
	Kind    brain.NoteKind `json:"kind"`
	Subject string         `json:"subject"`
	Reason  string         `json:"reason"`
	Pos     point          `json:"pos"`
}

// timeline is a ring of a bot's latest decisions, for any goroutine.
type timeline struct {
	mu    sync.Mutex // never held for longer than a copy
	ring  [timelineLength]entry
	added int
}

func (t *timeline) add(note brain.Note, step int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ring[t.added%timelineLength] = entry{t.added, step, note.Tick, note.Kind, note.Subject, note.Reason, pointOf(note.Pos)}
	t.added++
}

func (t *timeline) newestFirst() []entry {
	entries := make([]entry, 0, timelineLength)
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := t.added - 1; i >= max(t.added-timelineLength, 0); i-- {
		entries = append(entries, t.ring[i%timelineLength])
	}
	return entries
}
