package record

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// These are limits of the format, which stay as they are if the protocol's change.
const (
	maxList      = 4096
	maxText      = 1 << 20 // bytes
	maxWords     = 255     // that a recording gives a number to
	maxWordBytes = 64
)

// The forms of a changed number.
const (
	formFull        = iota // the difference between the bits of two float64s
	formSingle             // the same, without the low bits that a float32 lacks
	formThousandths        // the difference in whole thousandths

	singleShift = 52 - 23
)

// set fills a value when reading. Writing must not store anything, since other
// bots may be reading the same memory.
func set[T any](c *coder, now *T, value T) {
	if c.reading {
		*now = value
	}
}

func (c *coder) flag(now *bool, was bool) { set(c, now, was != c.differs(*now != was)) }

func whole[T ~int | ~int64](c *coder, now *T, expected T) {
	if c.differs(*now != expected) {
		expected += T(c.signed(int64(*now - expected)))
	}
	set(c, now, expected)
}

func (c *coder) number(now *float64, was float64) { c.guessed(now, was, was) }

func same(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }

func sameVec(a, b grid.Vec) bool { return same(a.X, b.X) && same(a.Y, b.Y) }

func sameOptional(a, b protocol.Optional[float64]) bool {
	return a.Present == b.Present && same(a.Value, b.Value)
}

// guessed codes a number bit for bit, in less room the nearer it is to guess.
// A guess must come out the same on every processor: its products are wrapped
// in float64(), which forbids a fused multiply and add.
func (c *coder) guessed(now *float64, was, guess float64) {
	pattern := math.Float64bits(*now)
	if !c.differs(pattern != math.Float64bits(was)) {
		set(c, now, was)
		return
	}
	if math.IsNaN(guess) {
		guess = 0
	}
	form, count := uint64(formFull), thousandths(*now)
	if math.Float64bits(float64(count)/1000) == pattern {
		form = formThousandths
	} else if pattern&(1<<singleShift-1) == 0 {
		form = formSingle
	}
	switch form = c.raw(form, 2); form {
	case formThousandths:
		base := thousandths(guess)
		set(c, now, float64(base+c.signed(count-base))/1000)
	case formFull, formSingle:
		shift := form * singleShift
		base := math.Float64bits(guess) >> shift
		set(c, now, math.Float64frombits((base+uint64(c.signed(int64(pattern>>shift-base))))<<shift))
	default:
		c.fail("a number has an unknown form")
	}
}

func thousandths(x float64) int64 {
	if math.Abs(x) < 1e12 {
		return int64(math.RoundToEven(x * 1000))
	}
	return 0
}

func (c *coder) vec(now *grid.Vec, was, guess grid.Vec) {
	c.guessed(&now.X, was.X, guess.X)
	c.guessed(&now.Y, was.Y, guess.Y)
}

func (c *coder) optionalNumber(now *protocol.Optional[float64], was protocol.Optional[float64]) {
	c.flag(&now.Present, was.Present)
	c.number(&now.Value, was.Value)
}

func (c *coder) optionalVec(now *protocol.Optional[grid.Vec], was protocol.Optional[grid.Vec], guess grid.Vec) {
	c.flag(&now.Present, was.Present)
	c.vec(&now.Value, was.Value, guess)
}

// letters are the terrains by their numbers; a ray that hits nothing has the first.
var letters = [...]grid.Terrain{0, grid.Empty, grid.Solid, grid.Low, grid.Foliage}

func (c *coder) letter(now *grid.Terrain, was grid.Terrain) {
	if c.differs(*now != was) {
		was = letters[c.small(slices.Index(letters[:], *now), len(letters)-1)]
	}
	set(c, now, was)
}

func (c *coder) text(now *string, was string) {
	if c.differs(*now != was) {
		was = c.literal(*now)
	}
	c.spend(len(was) / textPerValue)
	set(c, now, was)
}

// word codes text that tends to come again, which is read out only once.
func word[T ~string](c *coder, now *T, was T) {
	if c.differs(*now != was) {
		was = T(c.numbered(string(*now)))
	}
	if len(was) >= textPerValue {
		c.spend(len(was) / textPerValue)
	}
	set(c, now, was)
}

// numbered codes a word by its number, or in full the first time.
func (c *coder) numbered(text string) string {
	if place := c.small(slices.Index(c.words, text)+1, len(c.words)); place > 0 {
		return c.words[place-1]
	}
	text = c.literal(text)
	if len(c.words) < maxWords && len(text) <= maxWordBytes {
		c.words = append(c.words, text)
	}
	return text
}

func (c *coder) literal(text string) string {
	length := c.small(len(text), maxText)
	if !c.reading {
		for i := range length {
			c.raw(uint64(text[i]), 8)
		}
		return text
	}
	var read []byte
	for len(read) < length && c.err == nil {
		read = append(read, byte(c.take(8)))
	}
	return string(read)
}

// length codes how many entries there are, and is 0 after an error.
func (c *coder) length(now, was int) int {
	if c.differs(now != was) {
		was = c.small(now, maxList)
	}
	if !c.spend(was) {
		return 0
	}
	return was
}

// list codes the length of a list, and returns the entries that are to be coded.
func list[S ~[]T, T any](c *coder, now *S, was int) S {
	n := c.length(len(*now), was)
	if c.reading && n > 0 {
		*now = make(S, n)
	}
	return (*now)[:n]
}

// entry returns list[i], or the zero value if there is none.
func entry[T any](list []T, i int) (value T) {
	if i >= 0 && i < len(list) {
		return list[i]
	}
	return value
}

func (c *coder) quantities(now *protocol.Quantities, was protocol.Quantities) {
	for i := range list(c, now, len(was)) {
		old := entry(was, i)
		word(c, &(*now)[i].Name, old.Name)
		c.number(&(*now)[i].Value, old.Value)
	}
}
