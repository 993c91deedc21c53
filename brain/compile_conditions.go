package brain

import (
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/internal/brainfile"
)

// maxFacts is how many facts one list may have.
const maxFacts = 128

// schemeFact names the condition that is true while a scheme is on. It has
// spaces, so it cannot clash with a user's name.
func schemeFact(scheme string) string { return "scheme " + scheme + " is on" }

func (c *compiler) nameConditions() {
	c.conditionNames = c.file.Conditions.Names()
	for _, registered := range c.registry.conditions {
		if registered.part.Test != nil && c.file.Conditions.Find(registered.part.Name) == nil {
			c.conditionNames = append(c.conditionNames, registered.part.Name)
		}
	}
}

func (c *compiler) isMeasure(name string) bool {
	i := c.registry.conditionIndex(name)
	return i >= 0 && c.registry.conditions[i].part.Measure != nil
}

// checkFacts checks a list of facts that must hold together.
func (c *compiler) checkFacts(facts []brainfile.Word) {
	if len(facts) > maxFacts {
		c.errs.Addf(facts[maxFacts].Pos, "this list has more than the limit of %d facts", maxFacts)
		return
	}
	negations := map[string]bool{}
	for _, fact := range facts {
		condition, negated := c.checkFact(fact)
		if before, seen := negations[condition]; seen && before != negated {
			c.errs.Addf(fact.Pos, "%q is listed as both true and false", condition)
		}
		negations[condition] = negated
	}
}

func (c *compiler) checkFact(fact brainfile.Word) (condition string, negated bool) {
	condition, negated = brainfile.SplitFact(fact.Text)
	switch {
	case slices.Contains(c.conditionNames, condition):
	case c.isMeasure(condition):
		c.errs.Addf(fact.Pos, "%s is a number, not a condition; give it a threshold under conditions, as in low_%[1]s: {use: %[1]s, below: 1}", condition)
	case condition == brainfile.IfDone || condition == brainfile.IfFailed:
		c.errs.Addf(fact.Pos, `%q can stand only in a transition's "if", and not after "not"`, condition)
	default:
		c.unknown("condition", brainfile.Word{Text: condition, Pos: fact.Pos}, c.conditionNames)
	}
	return condition, negated
}

func (c *compiler) checkConditions() {
	for _, entry := range c.file.Conditions {
		if err := brainfile.CheckName(entry.Name.Text, brainfile.ReservedConditions...); err != nil {
			c.errs.Addf(entry.Name.Pos, "%w", err)
		}
		c.checkCondition(entry.Name, entry.Value)
	}
	c.findCycles("conditions", c.file.Conditions.Names(), func(name string) []brainfile.Word {
		entry := c.file.Conditions.Find(name)
		if entry == nil {
			return nil
		}
		return mapped(entry.Value.Parts(), func(w brainfile.Word) brainfile.Word {
			w.Text, _ = brainfile.SplitFact(w.Text)
			return w
		})
	})
}

func (c *compiler) checkCondition(name brainfile.Word, e brainfile.Condition) {
	forms := 0
	for _, given := range []bool{e.Use.Given() || e.HasThreshold() && e.Measure == nil, e.Test != nil, e.Measure != nil, len(e.All) > 0, len(e.Any) > 0} {
		if given {
			forms++
		}
	}
	switch {
	case e.Constant != nil: // it wins, so that one key can override an inherited condition
	case forms == 0:
		c.errs.Addf(name.Pos, "condition %s has no evaluator; give it use, all, any, test, measure or constant", name.Text)
	case forms > 1:
		c.errs.Addf(name.Pos, "condition %s can have only one of use, all, any, test and measure; remove an inherited key with null", name.Text)
	case e.Test != nil:
		c.expressions[name.Text] = c.readExpression(e.Test, name.Text, c.scope)
	case e.Measure != nil:
		c.expressions[name.Text] = c.readExpression(e.Measure, name.Text, c.scope)
		c.checkLimits(name, e)
	case e.HasThreshold():
		c.checkThreshold(name, e)
	case len(e.All) > 0:
		c.checkFacts(e.All)
	case c.isMeasure(e.Use.Text):
		c.errs.Addf(e.Use.Pos, "%s is a number, so condition %s needs below or above", e.Use.Text, name.Text)
	default:
		for _, part := range e.Parts() {
			c.checkFact(part)
		}
	}
}

func (c *compiler) checkThreshold(name brainfile.Word, e brainfile.Condition) {
	switch measure := cmp.Or(e.Use, name); {
	case c.isMeasure(measure.Text):
	case c.registry.conditionIndex(measure.Text) >= 0:
		c.errs.Addf(measure.Pos, "%s is true or false, not a number, so it takes no threshold", measure.Text)
	case !e.Use.Given():
		c.errs.Addf(name.Pos, `condition %s has a threshold but no "use"%s`, name.Text, c.file.Conditions.HintAt(name))
		return
	default:
		measures := mapped(c.registry.conditions, func(r owned[Condition]) string { return r.part.Name })
		c.unknown("measure", measure, slices.DeleteFunc(measures, func(name string) bool { return !c.isMeasure(name) }))
	}
	c.checkLimits(name, e)
}

func (c *compiler) checkLimits(name brainfile.Word, e brainfile.Condition) {
	switch {
	case (e.Below == nil) == (e.Above == nil):
		c.errs.Addf(name.Pos, "condition %s needs exactly one of below and above", name.Text)
	case e.Until == nil:
	case e.Below != nil && *e.Until < *e.Below:
		c.errs.Addf(name.Pos, "condition %s turns true below %v, so its until must be at least that, not %v", name.Text, *e.Below, *e.Until)
	case e.Above != nil && *e.Until > *e.Above:
		c.errs.Addf(name.Pos, "condition %s turns true above %v, so its until must be at most that, not %v", name.Text, *e.Above, *e.Until)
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
	entry := c.file.Conditions.Find(name)
	if entry == nil {
		registered := c.registry.conditions[c.evaluatorOf(name, name)]
		return goap.Test(name, guardTest(name, registered.scheme, registered.part.Test))
	}
	e, written := entry.Value, c.expressions[name]
	switch {
	case e.Constant != nil:
		return goap.Constant[*Bot](name, *e.Constant)
	case e.Test != nil:
		return goap.Test(name, func(b *Bot) bool { return b.test(written, nil) })
	case len(e.Any) > 0:
		return goap.Any[*Bot](name, brainfile.Facts(e.Any)...)
	case !e.HasThreshold():
		return goap.All[*Bot](name, brainfile.Facts(e.Parts())...)
	}
	measure := func(b *Bot) float64 { return b.calculate(written, nil) }
	if e.Measure == nil {
		i := c.evaluatorOf(name, cmp.Or(e.Use.Text, name))
		measure = func(b *Bot) float64 { return b.decider.measure(i) }
	}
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
