package inspect

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/squadmate/squadmate/brain"
)

// timelineLength is how many entries a bot keeps. The oldest is dropped first.
const timelineLength = 64

// The kinds of entry that are not the mind's own notes.
const (
	noteJoin brain.NoteKind = "join"
	noteChat brain.NoteKind = "chat"
	noteHit  brain.NoteKind = "hit"
)

// seldomRepeated are the kinds whose texts would fill the intern table.
var seldomRepeated = []brain.NoteKind{noteChat, noteHit, brain.NoteDeath}

// entry is a line of the timeline.
type entry struct {
	Serial  int            `json:"serial"` // counts a bot's entries from 0
	Step    int            `json:"step"`   // counts its calls of Think from 0; ticks may skip or start again
	Tick    int64          `json:"tick"`
	Kind    brain.NoteKind `json:"kind"`
	Owner   string         `json:"owner,omitempty"` // the planner or machine
	Subject string         `json:"subject"`
	Reason  string         `json:"reason"`
	Pos     point          `json:"pos"`
}

// timeline is a bot's latest decisions, for any goroutine. Every bot of a fleet
// has one, so it packs an entry into about a dozen bytes.
//
// An entry is a field that holds varints for the step, the tick minus the step, x
// and y in centimetres, and the number of an interned text. If that is [notInterned], the
// kind, owner, subject and reason follow as fields. A field is a length and that many bytes.
type timeline struct {
	texts *internTable

	mu     sync.Mutex // never held for longer than a copy
	packed []byte     // oldest first
	added  int
}

const centimetresPerMetre = 100

func (t *timeline) add(note brain.Note, step int) {
	number := notInterned
	if !slices.Contains(seldomRepeated, note.Kind) {
		number = t.texts.intern(noteText{note.Kind, note.Owner, note.Subject, note.Reason})
	}
	packed := make([]byte, 0, 256)
	for _, n := range [...]int64{int64(step), note.Tick - int64(step), centimetres(note.Pos.X), centimetres(note.Pos.Y), int64(number)} {
		packed = binary.AppendVarint(packed, n)
	}
	if number == notInterned {
		for _, field := range [...]string{string(note.Kind), note.Owner, note.Subject, note.Reason} {
			packed = appendField(packed, field)
		}
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.added >= timelineLength {
		rest := unpacker(t.packed)
		rest.field()
		t.packed = append(t.packed[:0], rest...)
	}
	t.packed = appendField(t.packed, packed)
	t.added++
}

func (t *timeline) newestFirst() []entry {
	t.mu.Lock()
	rest := unpacker(slices.Clone(t.packed))
	serial := max(t.added-timelineLength, 0)
	t.mu.Unlock()

	entries := make([]entry, 0, timelineLength)
	for ; len(rest) > 0; serial++ {
		packed := rest.field()
		step := packed.number()
		tick := step + packed.number()
		x, y := packed.number(), packed.number()
		number := int(packed.number())
		var text noteText
		if number == notInterned {
			text = noteText{brain.NoteKind(packed.field()), string(packed.field()), string(packed.field()), string(packed.field())}
		} else {
			text = t.texts.lookUp(number)
		}
		pos := point{decimal(x) / centimetresPerMetre, decimal(y) / centimetresPerMetre}
		entries = append(entries, entry{serial, int(step), tick, text.kind, text.owner, text.subject, text.reason, pos})
	}
	slices.Reverse(entries)
	return entries
}

func centimetres(metres float64) int64 { return int64(math.Round(metres * centimetresPerMetre)) }

func appendField[T ~string | ~[]byte](packed []byte, field T) []byte {
	return append(binary.AppendVarint(packed, int64(len(field))), field...)
}

// unpacker is the unread part of a packed timeline.
type unpacker []byte

func (u *unpacker) number() int64 {
	n, size := binary.Varint(*u)
	*u = (*u)[size:]
	return n
}

func (u *unpacker) field() unpacker {
	length := u.number()
	field := (*u)[:length]
	*u = (*u)[length:]
	return field
}
