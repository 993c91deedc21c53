package brain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/goap"
)

// maxFacts is how many facts one list may have.
const maxFacts = 128

// splitFact reads "hurt" or "not hurt".
func splitFact(text string) (condition string, negated bool) {
	if words := strings.Fields(text); len(words) == 2 && strings.EqualFold(words[0], "not") {
		return words[1], true
	}
	return text, false
}

// factsOf spells facts as package goap wants them.
func factsOf(words []word) []string {
	return mapped(words, func(w word) string {
		if condition, negated := splitFact(w.text); negated {
			return "not " + condition
		}
		return w.text
	})
}

// schemeFact names the condition that is true while a scheme is on. With its
// spaces, it can be no user's name.
func schemeFact(scheme string) string { return "scheme " + scheme + " is on" }

func (c *compiler) nameConditions() {
	c.conditionNames = c.file.Conditions.names()
	for _, registered := range c.registry.conditions {
		if registered.part.Test != nil && c.file.Conditions.find(registered.part.Name) == nil {
			c.conditionNames = append(c.conditionNames, registered.part.Name)
		}
	}
}

func (c *compiler) isMeasure(name string) bool {
	i := c.registry.conditionIndex(name)
	return i >= 0 && c.registry.conditions[i].part.Measure != nil
}

// checkFacts checks a list of facts that must hold together.
func (c *compiler) checkFacts(facts []word) {
	if len(facts) > maxFacts {
		c.errs.Addf(facts[maxFacts].pos, "this list has more than the limit of %d facts", maxFacts)
		return
	}
	negations := map[string]bool{}
	for _, fact := range facts {
		condition, negated := c.checkFact(fact)
		if before, seen := negations[condition]; seen && before != negated {
			c.errs.Addf(fact.pos, "%q is listed as both true and false", condition)
		}
		negations[condition] = negated
	}
}

func (c *compiler) checkFact(fact word) (condition string, negated bool) {
	condition, negated = splitFact(fact.text)
	switch {
	case slices.Contains(c.conditionNames, condition):
	case c.isMeasure(condition):
		c.errs.Addf(fact.pos, "%s is a number, not a condition; give it a threshold under conditions, as in low_%[1]s: {use: %[1]s, below: 1}", condition)
	case condition == ifDone || condition == ifFailed:
		c.errs.Addf(fact.pos, `%q can stand only in a transition's "if", and not after "not"`, condition)
	default:
		c.unknown("condition", word{condition, fact.pos}, c.conditionNames)
	}
	return condition, negated
}

func (c *compiler) checkConditions() {
	for _, entry := range c.file.Conditions {
		if err := checkName(entry.name.text, reservedConditions...); err != nil {
			c.errs.Addf(entry.name.pos, "%w", err)
		}
		c.checkCondition(entry.name, entry.value)
	}
	c.findCircles("conditions", c.file.Conditions.names(), func(name string) []word {
		entry := c.file.Conditions.find(name)
		if entry == nil {
			return nil
		}
		return mapped(entry.value.parts(), func(w word) word {
			w.text, _ = splitFact(w.text)
			return w
		})
	})
}

func (e conditionEntry) hasThreshold() bool {
	return e.Below != nil || e.Above != nil || e.Until != nil
}

// parts returns the other conditions that this one is made of.
func (e conditionEntry) parts() []word {
	switch {
	case e.Constant != nil || e.hasThreshold():
		return nil
	case e.Use.given():
		return []word{e.Use}
	}
	return slices.Concat(e.All, e.Any)
}

func (c *compiler) checkCondition(name word, e conditionEntry) {
	forms := 0
	for _, given := range []bool{e.Use.given() || e.hasThreshold(), len(e.All) > 0, len(e.Any) > 0} {
		if given {
			forms++
		}
	}
	switch {
	case e.Constant != nil: // it wins, so that one key pins an inherited condition
	case forms == 0:
		c.errs.Addf(name.pos, "condition %s has no evaluator; give it use, all, any or constant", name.text)
	case forms > 1:
		c.errs.Addf(name.pos, "condition %s can have only one of use, all and any; remove an inherited key with null", name.text)
	case e.hasThreshold():
		c.checkThreshold(name, e)
	case len(e.All) > 0:
		c.checkFacts(e.All)
	case c.isMeasure(e.Use.text):
		c.errs.Addf(e.Use.pos, "%s is a number, so condition %s needs below or above", e.Use.text, name.text)
	default:
		for _, part := range e.parts() {
			c.checkFact(part)
		}
	}
}

func (c *compiler) checkThreshold(name word, e conditionEntry) {
	switch measure := cmp.Or(e.Use, name); {
	case c.isMeasure(measure.text):
	case c.registry.conditionIndex(measure.text) >= 0:
		c.errs.Addf(measure.pos, "%s is true or false, not a number, so it takes no threshold", measure.text)
	case !e.Use.given():
		c.errs.Addf(name.pos, `condition %s has a threshold but no "use"%s`, name.text, c.file.Conditions.hintAt(name))
		return
	default:
		measures := mapped(c.registry.conditions, func(r owned[Condition]) string { return r.part.Name })
		c.unknown("measure", measure, slices.DeleteFunc(measures, func(name string) bool { return !c.isMeasure(name) }))
	}
	switch {
	case (e.Below == nil) == (e.Above == nil):
		c.errs.Addf(name.pos, "condition %s needs exactly one of below and above", name.text)
	case e.Until == nil:
	case e.Below != nil && *e.Until < *e.Below:
		c.errs.Addf(name.pos, "condition %s turns true below %v, so its until must be at least that, not %v", name.text, *e.Below, *e.Until)
	case e.Above != nil && *e.Until > *e.Above:
		c.errs.Addf(name.pos, "condition %s turns true above %v, so its until must be at most that, not %v", name.text, *e.Above, *e.Until)
	}
}

func (c *compiler) buildConditions() {
	var list []goap.Condition[*Bot]
	for i, s := range c.registry.schemes {
		list = append(list, goap.Test(schemeFact(s.Name), func(b *Bot) bool { return b.decider.schemeOn[i] }))
		c.schemes[i].conditions = []string{schemeFact(s.Name)}
	}
	for _, name := range c.conditionNames {
		list = append(list, c.buildCondition(name))
	}
	var err error
	if c.conditions, err = goap.NewConditions(list...); err != nil {
		c.errs.Addf(c.file.Pos, "%w", err)
	}
}

func (c *compiler) buildCondition(name string) goap.Condition[*Bot] {
	entry := c.file.Conditions.find(name)
	if entry == nil {
		registered := c.registry.conditions[c.evaluatorOf(name, name)]
		return goap.Test(name, guardTest(name, registered.scheme, registered.part.Test))
	}
	e := entry.value
	switch {
	case e.Constant != nil:
		return goap.Constant[*Bot](name, *e.Constant)
	case len(e.Any) > 0:
		return goap.Any[*Bot](name, factsOf(e.Any)...)
	case !e.hasThreshold():
		return goap.All[*Bot](name, factsOf(e.parts())...)
	}
	i := c.evaluatorOf(name, cmp.Or(e.Use.text, name))
	measure := func(b *Bot) float64 { return b.decider.measure(i) }
	if e.Below != nil {
		return goap.Below(name, measure, *e.Below, *cmp.Or(e.Until, e.Below))
	}
	return goap.Above(name, measure, *e.Above, *cmp.Or(e.Until, e.Above))
}

// evaluatorOf returns the index of a registered condition, and records that the
// brain's condition called name follows that one's scheme.
func (c *compiler) evaluatorOf(name, registered string) int {
	i := c.registry.conditionIndex(registered)
	if scheme := c.registry.conditions[i].scheme; scheme != noScheme {
		c.schemes[scheme].conditions = append(c.schemes[scheme].conditions, name)
	}
	return i
}
