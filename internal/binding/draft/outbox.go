package draft

import (
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/binding/file"
)

// outbox collects the entries of "send" as the controls are bound.
type outbox struct {
	units    convention
	move     [2]string // the expressions of the move's x and y
	moving   string    // the condition on which it moves
	heading  string    // the expression of its angle
	evidence string    // for the entries that are used from now on
	entries  []*outgoing
}

// outgoing is an entry of "send".
type outgoing struct {
	kind     *kind
	mode     string // "" to go by how the client sent it
	when     string
	rate     float64
	releases bool
	fields   []*assignment
	kept     object // of the bot's own player
	evidence []string
}

// assignment is what a bot sends in a field: the sum of some terms, or a list of those that are not nil.
type assignment struct {
	at     path
	terms  []string
	isList bool
}

func (a *assignment) expression() expr {
	if a.isList {
		return expr("filter([" + strings.Join(a.terms, ", ") + "], # != nil)")
	}
	return expr(strings.Join(a.terms, " + "))
}

func (out *outbox) entry(k *kind) *outgoing {
	i := slices.IndexFunc(out.entries, func(o *outgoing) bool { return o.kind == k })
	if i < 0 {
		i = len(out.entries)
		out.entries = append(out.entries, &outgoing{kind: k})
	}
	o := out.entries[i]
	if !slices.Contains(o.evidence, out.evidence) {
		o.evidence = append(o.evidence, out.evidence)
	}
	return o
}

func (o *outgoing) assigned(at path) *assignment {
	if i := slices.IndexFunc(o.fields, func(a *assignment) bool { return a.at.is(at) }); i >= 0 {
		return o.fields[i]
	}
	return nil
}

func (o *outgoing) has(at path) bool { return o.assigned(at) != nil }

func (o *outgoing) field(at path) *assignment {
	if !o.has(at) {
		o.fields = append(o.fields, &assignment{at: at})
	}
	return o.assigned(at)
}

func (o *outgoing) set(at path, expression string) { o.field(at).terms = []string{expression} }

func (o *outgoing) addTerm(at path, condition string, value float64) {
	a := o.field(at)
	a.terms = append(a.terms, "("+condition+" ? "+literal(value)+" : 0)")
}

func (o *outgoing) addMember(at path, condition string, member any) {
	a := o.field(at)
	a.terms = append(a.terms, condition+" ? "+literal(member)+" : nil")
	a.isList = true
}

// attacking is the condition of the attack button.
const attacking = "attack"

// repeatWhile has the message sent again and again while a condition is true.
func (o *outgoing) repeatWhile(condition string) {
	o.when = condition
	o.mode = file.ModeAct
	if condition != attacking {
		o.mode = file.ModeStepped
		o.rate = o.kind.repeatRate()
	}
}

// repeatRate returns how often a kind is sent while it is sent at all.
func (k *kind) repeatRate() float64 {
	rate := k.rate()
	if rate < 2 {
		rate = rounded(1 / max(quantile(differences(k.times()), 0.25), stepSeconds))
	}
	return min(max(rate, 2), maxRate)
}

const maxRate = 120 // of a binding's messages and ticks

// onceWhen has the message sent each time a condition becomes true, and when it changes.
func (o *outgoing) onceWhen(condition string) {
	o.mode = file.ModeHeld
	o.when = condition
}
