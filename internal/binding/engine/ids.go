package engine

import (
	"math"

	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/protocol"
)

// gameKey is the game's id for something: text, a number, or both in a row. It
// keeps the number apart, since formatting it in every tick would allocate.
type gameKey struct {
	text     string
	number   float64
	numbered bool
}

// keyOf returns the zero key for a value that is no text, number or boolean.
func keyOf(value any) gameKey {
	if n, ok := formula.Number(value); ok && !math.IsNaN(n) {
		return gameKey{number: n, numbered: true}
	}
	return gameKey{text: formula.Text(value)}
}

// naturalKey is an item's id when the binding gives none. It must outlast
// changes to the items around it.
func naturalKey(place formula.Key, item any) gameKey {
	if place.Named {
		return gameKey{text: place.Name}
	}
	object, isObject := item.(tree.Object)
	if !isObject {
		return gameKey{number: float64(place.Index), numbered: true}
	}
	key, id := object.Identity()
	if key != "" {
		return gameKey{text: key}
	}
	return gameKey{text: "#", number: float64(id), numbered: true}
}

func (k gameKey) appendText(to []byte) []byte {
	to = append(to, k.text...)
	if k.numbered {
		return formula.AppendNumber(to, k.number)
	}
	return to
}

func (k gameKey) String() string { return string(k.appendText(nil)) }

// assignTo sets a variable to k, as a number if the game has it as one.
func (k gameKey) assignTo(m *formula.Machine, variable string) {
	switch {
	case !k.numbered:
		m.SetText(variable, k.text)
	case k.text == "":
		m.SetNumber(variable, k.number)
	default:
		m.SetText(variable, k.String())
	}
}

// entityID hashes k as text, so that every bot of every process agrees on
// it, and the number 7 is the same as the text "7". Players are group 0.
func (k gameKey) entityID(group int) protocol.ID {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	hash := (offset ^ uint64(group)) * prime
	for _, b := range k.appendText(make([]byte, 0, 128)) {
		hash = (hash ^ uint64(b)) * prime
	}
	return protocol.ID((hash^hash>>44)&(1<<44-1) + 1)
}

// playerID returns the id of the player whose game id is value, or 0 for none.
func playerID(value any) protocol.ID {
	key := keyOf(value)
	if key == (gameKey{}) {
		return 0
	}
	return key.entityID(0)
}

// unseenID returns the nth id for a player of whom nothing is known.
func unseenID(n int) protocol.ID { return gameKey{number: float64(n), numbered: true}.entityID(-1) }
