package draft

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Limits on the inputs that are tried.
const (
	maxChannels = 48
	maxChoices  = 20 // values of a field that names a key or a direction
	maxVariants = 48 // of messages that may press or release a key
)

// channel is one field of a kind of message that the browser sends.
type channel struct {
	kind   *kind
	at     path
	values []any // in each message
	held   []any // in force at each step
}

func (c *channel) String() string {
	if c.at.is(path{0}) {
		return c.kind.String()
	}
	return fmt.Sprintf("%s of %s", c.at.label(), c.kind)
}

func newChannel(k *kind, at path, steps int) *channel {
	c := &channel{kind: k, at: at, values: k.values(at), held: make([]any, steps)}
	// A client that never says "off" says it by leaving the field out. Others leave out what is unchanged.
	saysOff := slices.Contains(c.values, any(false)) || len(numbers(c.values)) > 0 && len(distinct(c.values)) > 2
	var value any
	next := 0
	for step := range steps {
		tapped := false // a press and its release within a step still count
		for ; next < len(k.messages) && k.messages[next].time <= timeOf(step); next++ {
			if given, ok := at.find(k.messages[next].args); (ok || !saysOff) && !isContainer(given) {
				value = given
				tapped = tapped || given == true
			}
		}
		c.held[step] = value
		if tapped {
			c.held[step] = true
		}
	}
	return c
}

// counts reports whether the channel only ever rises, as a sequence number or a clock does.
func (c *channel) counts() bool { return rises(numbers(c.values)) }

func rises(values []float64) bool {
	steps := differences(values)
	return len(steps) >= 2 && slices.Min(steps) >= 0 && share(steps, func(step float64) bool { return step > 0 }) > 0.7
}

// isChoice reports whether the channel keeps coming back to a few values.
func (c *channel) isChoice() bool {
	different := len(distinct(c.values))
	return different <= maxChoices && 3*different <= 2*len(c.values)+1 && !slices.ContainsFunc(numbers(c.values), func(n float64) bool { return !isWhole(n) })
}

// button is anything in the messages sent that is either down or up.
type button struct {
	label    string
	kinds    []*kind
	field    *channel // in which it is, or nil
	isMember bool     // it is a word in a list of the keys that are down
	down     []bool   // at each step
	// plainness, up to 1, decides between buttons that fit equally.
	plainness float64
	// bind has the bot hold the button while a condition is true.
	bind func(out *outbox, condition string)
}

// isMessage reports whether whole messages press the button, and not something in them.
func (b *button) isMessage() bool { return b.field == nil && !b.isMember }

func (b *button) presses() []int {
	var steps []int
	for i, down := range b.down {
		if down && (i == 0 || !b.down[i-1]) {
			steps = append(steps, i)
		}
	}
	return steps
}

// inputs is every reading of the messages sent that may be a control.
type inputs struct {
	steps    int
	channels []*channel
	buttons  []*button
	pointers []*pointer
}

func readInputs(tables []*table, steps int) *inputs {
	in := &inputs{steps: steps}
	var variants []*kind
	for _, t := range tables {
		if t.isCollection() {
			in.addMembers(t)
			continue
		}
		var own []*channel
		for _, field := range t.fields {
			if c := newChannel(t.kind, field, steps); !c.counts() && len(distinct(c.values)) > 1 && len(in.channels) < maxChannels {
				in.channels = append(in.channels, c)
				own = append(own, c)
				in.addFlags(c)
			}
		}
		in.addPointers(t, own)
		variants = append(variants, in.addMessages(t.kind, own)...)
	}
	in.addPairs(variants[:min(len(variants), maxVariants)])
	return in
}

// addFlags adds the buttons in a field: a boolean, the sign of a number that rests at 0, or its bits.
func (in *inputs) addFlags(c *channel) {
	add := func(label string, plainness float64, down func(any) bool, bind func(*outgoing, string)) {
		in.buttons = append(in.buttons, &button{
			label: label, kinds: []*kind{c.kind}, field: c, down: mapped(c.held, down), plainness: plainness,
			bind: func(out *outbox, condition string) { bind(out.entry(c.kind), condition) },
		})
	}
	addTerm := func(label string, plainness, value float64, down func(float64) bool) {
		isDown := func(held any) bool {
			n, _ := held.(float64)
			return down(n)
		}
		add(label, plainness, isDown, func(o *outgoing, condition string) { o.addTerm(c.at, condition, value) })
	}
	if slices.Contains(c.values, any(true)) {
		add(c.String(), 1, func(held any) bool { return held == true }, func(o *outgoing, condition string) { o.set(c.at, condition) })
	}
	values := numbers(c.values)
	if len(values) == 0 {
		return
	}
	least, most := slices.Min(values), slices.Max(values)
	rests := share(c.held, func(held any) bool { return held == nil || held == 0.0 }) > 0.05
	if rests && most > 0 {
		addTerm(c.String(), 0.98, rounded(most), func(n float64) bool { return n > 0 })
	}
	if rests && least < 0 {
		addTerm("minus "+c.String(), 0.98, rounded(least), func(n float64) bool { return n < 0 })
	}
	if least >= 0 && most > 1 && most < 1<<16 && all(values, isWhole) && len(distinct(c.values)) <= 128 {
		for bit := 1; bit <= int(most); bit *= 2 {
			addTerm(fmt.Sprintf("bit %d in %s", bit, c), 0.99, float64(bit), func(n float64) bool { return int(n)&bit != 0 })
		}
	}
}

// addMembers adds a button for each word in a list of the keys that are down.
func (in *inputs) addMembers(t *table) {
	members := distinct(t.values(itemField))
	for _, member := range members[:min(len(members), maxChoices)] {
		down := make([]bool, in.steps)
		for step := range down {
			if i := t.kind.latest(timeOf(step)); i >= 0 {
				list, _ := t.at.in(t.kind.messages[i].args).([]any)
				down[step] = slices.Contains(list, member)
			}
		}
		if isPublic(member) {
			in.buttons = append(in.buttons, &button{
				label: fmt.Sprintf("%#v in %s", member, t), kinds: []*kind{t.kind}, isMember: true, down: down, plainness: 1,
				bind: func(out *outbox, condition string) { out.entry(t.kind).addMember(t.at, condition, member) },
			})
		}
	}
}

// addMessages adds buttons that are down while a kind, or one variant of it, keeps being sent. It returns the variants.
func (in *inputs) addMessages(k *kind, own []*channel) []*kind {
	choices := filter(own, (*channel).isChoice)
	variants := k.divided(func(m message) string {
		return fmt.Sprint(mapped(choices, func(c *channel) any { return c.at.in(m.args) })...)
	})
	// Fields that are only on or off are buttons themselves.
	onlyFlags := all(choices, func(c *channel) bool { return slices.ContainsFunc(c.values, isBool) })
	if len(variants) == 1 || len(variants) > maxChoices || onlyFlags {
		variants = nil
	}
	in.addRepeated(k)
	for _, variant := range variants {
		variant.whole = k
		in.addRepeated(variant)
	}
	return append(variants, k)
}

func (in *inputs) addRepeated(k *kind) {
	lasts := stepSeconds
	if rate := k.rate(); rate > 2 {
		lasts = max(lasts, 1.8/rate)
	}
	down := make([]bool, in.steps)
	for step := range down {
		i := k.latest(timeOf(step))
		down[step] = i >= 0 && timeOf(step)-k.messages[i].time <= lasts
	}
	in.buttons = append(in.buttons, &button{
		label: variantLabel(k), kinds: []*kind{k}, down: down, plainness: 0.85 * in.plainnessOf(k),
		bind: func(out *outbox, condition string) { out.entry(k).repeatWhile(condition) },
	})
}

// plainnessOf is lower for a message that carries a measure, such as an angle: it is likelier sent for that.
func (in *inputs) plainnessOf(k *kind) float64 {
	if slices.ContainsFunc(in.channels, func(c *channel) bool { return c.kind == k.root() && !c.isChoice() }) {
		return 0.7
	}
	return 1
}

func (k *kind) root() *kind {
	if k.whole != nil {
		return k.whole
	}
	return k
}

func variantLabel(k *kind) string {
	parts := []string{k.String()}
	if k.whole != nil {
		eachLeaf(k.messages[0].args, nil, func(at path, leaf any) {
			if len(distinct(k.values(at))) == 1 && len(distinct(k.whole.values(at))) > 1 && isPublic(leaf) {
				parts = append(parts, literal(leaf))
			}
		})
	}
	return strings.Join(parts, " ")
}

// addPairs adds a button for each two variants that take turns, as a key's press and release do.
func (in *inputs) addPairs(variants []*kind) {
	for _, press := range variants {
		for _, release := range variants {
			if press == release || press.whole == release || release.whole == press || !takeTurns(press, release) {
				continue
			}
			down := make([]bool, in.steps)
			for step := range down {
				down[step] = lastTime(press, timeOf(step)) > lastTime(release, timeOf(step)-stepSeconds)
			}
			balance := min(1, ratio(len(release.messages), len(press.messages)))
			in.buttons = append(in.buttons, &button{
				label: variantLabel(press), kinds: []*kind{press, release}, down: down,
				plainness: (0.75+0.15*balance)*in.plainnessOf(press)*in.plainnessOf(release) + 0.05*likeness(press, release),
				bind: func(out *outbox, condition string) {
					out.entry(press).onceWhen(condition)
					out.entry(release).onceWhen("not (" + condition + ")")
					out.entry(release).releases = true
				},
			})
		}
	}
}

// lastTime returns when a kind last came up to a time, or minus infinity.
func lastTime(k *kind, time float64) float64 {
	if i := k.latest(time); i >= 0 {
		return k.messages[i].time
	}
	return math.Inf(-1)
}

// takeTurns allows a press to repeat, as a key that is held does.
func takeTurns(press, release *kind) bool {
	before, answered := math.Inf(-1), 0
	for _, time := range release.times() {
		answered += int(weight(lastTime(press, time) > before))
		before = time
	}
	return ratio(answered, len(release.messages)) >= 0.8
}

// likeness is the share of their type and values that two variants have in common.
func likeness(a, b *kind) float64 {
	same, total := weight(a.name == b.name), 1.0
	eachLeaf(a.messages[0].args, nil, func(at path, leaf any) {
		same += weight(leaf == at.in(b.messages[0].args))
		total++
	})
	return same / total
}
