package fleet

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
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

func (n namer) name(number int) string {
	switch {
	case n.prefix == "":
		return n.callSign(number)
	case n.single:
		return n.prefix
	}
	return n.prefix + "-" + strconv.Itoa(number+1)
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

// pool deals out names or tokens. A slot keeps its own, unless bots have
// sessions: each then takes the one that has been free longest.
type pool struct {
	items   []string
	rotates bool
}

func newPool(items []string, options Options) pool {
	return pool{slices.Clone(items), options.hasSessions() && len(items) > options.Count}
}

// take returns "" from an empty pool.
func (p *pool) take(index int) (item string) {
	switch {
	case p.rotates:
		item, p.items = p.items[0], p.items[1:]
	case len(p.items) > 0:
		item = p.items[index%len(p.items)]
	}
	return item
}

func (p *pool) giveBack(item string) {
	if p.rotates {
		p.items = append(p.items, item)
	}
}

// seedFor derives a bot's seed. It has 53 bits, so that it survives JSON logs.
func seedFor(fleetSeed uint64, name string) uint64 {
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint64(nil, fleetSeed), name...))
	return binary.BigEndian.Uint64(sum[:]) >> 11
}
