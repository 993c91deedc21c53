package binding

import (
	"math"

	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/transport/colyseus/schema"
	"github.com/squadmate/squadmate/protocol"
)

// gameKey is the game's id for something: text, a number, or both in a row. It
// keeps the number apart, since to spell it in every tick would allocate.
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
	switch o, isObject := item.(*schema.Object); {
	case place.Named:
		return gameKey{text: place.Name}
	case !isObject:
		return gameKey{number: float64(place.Index), numbered: true}
	case o.Key() != "":
		return gameKey{text: o.Key()}
	default:
		return gameKey{text: "#", number: float64(o.ID()), numbered: true}
	}
}

func (k gameKey) appendText(to []byte) []byte {
	if to = append(to, k.text...); k.numbered {
		return formula.AppendNumber(to, k.number)
	}
	return to
}

func (k gameKey) String() string { return string(k.appendText(nil)) }

// show sets a variable to k, as a number if the game has it as one.
func (k gameKey) show(m *formula.Machine, variable string) {
	switch {
	case !k.numbered:
		m.SetText(variable, k.text)
	case k.text == "":
		m.SetNumber(variable, k.number)
	default:
		m.SetText(variable, k.String())
	}
}

// entityID hashes k's spelling, so that every bot of every process agrees on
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
