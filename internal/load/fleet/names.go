package fleet

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"
)

// tagLength is in letters of five bits.
const tagLength = 6

// callSigns are short, because some games cut names at 16 characters.
var callSigns = strings.Fields(`Ash Birch Cedar Dune Ember Flint Gale Hawk Iris Jade Kite Lark Moss Nova Onyx Pike
	Quill Reed Sage Thorn Umber Vale Wren Yew Zinc Bolt Cove Drift Echo Fern Grit Haze`)

// namer names the bots of one process.
type namer struct {
	prefix string // the user's; "" for call signs
	single bool   // there is one bot, and prefix is its name
	tag    string // ends each call sign, so that processes differ; may be empty
}

func (n namer) name(s seat) string {
	switch {
	case s.partner != "":
		return "Doc-" + n.callSign(s.index)
	case n.prefix == "":
		return n.callSign(s.index)
	case n.single:
		return n.prefix
	}
	return n.prefix + "-" + strconv.Itoa(s.index+1)
}

func (n namer) callSign(index int) string {
	name := callSigns[index%len(callSigns)]
	if round := index / len(callSigns); round > 0 {
		name += strconv.Itoa(round + 1)
	}
	if n.tag == "" {
		return name
	}
	return name + "-" + n.tag
}

// seedFor derives a bot's seed. It has 53 bits, so that it survives JSON logs.
func seedFor(fleetSeed uint64, name string) uint64 {
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint64(nil, fleetSeed), name...))
	return binary.BigEndian.Uint64(sum[:]) >> 11
}
