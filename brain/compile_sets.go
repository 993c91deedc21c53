package brain

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

const maxSets = 32

var standardKinds = protocol.Kinds()

var (
	variablePattern = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	reservedSets    = []string{selfVariable, itemVariable, nowVariable, rulesVariable, "nil", "true", "false", "let", "if", "else", "in", "and", "or", "not"}
)

// set is an entry under `sets`, ready to fill.
type set struct {
	name                         string
	kinds, classes, items, teams []string
	within                       float64
	where, score                 *expression // either may be nil
}

// readSets lets each set read only those before it, so there is no circle.
func (c *compiler) readSets() {
	c.scope = formula.Scope{selfVariable: selfFields.shape, rulesVariable: rulesFields.shape, nowVariable: nil}
	if len(c.file.Sets) > maxSets {
		c.errs.Addf(c.file.Sets[maxSets].Name.Pos, "there are more than the limit of %d sets", maxSets)
		return
	}
	for _, entry := range c.file.Sets {
		name, given := entry.Name.Text, &entry.Value
		if !variablePattern.MatchString(name) || slices.Contains(reservedSets, name) {
			c.errs.Addf(entry.Name.Pos, "%q cannot stand in an expression as a set's name; choose another, of letters, digits and _", name)
		}
		scope := c.scope.With(formula.Scope{itemVariable: memoryFields.shape})
		c.sets = append(c.sets, set{
			name: name, kinds: c.readKinds(given.Kind), within: cmp.Or(given.Within, math.Inf(1)),
			classes: brainfile.Texts(given.Class), items: brainfile.Texts(given.Item), teams: brainfile.Texts(given.Team),
			where: c.readExpression(given.Where, name, scope), score: c.readExpression(given.Score, name, scope),
		})
		c.scope[name] = setFields.shape
	}
}

func (c *compiler) readKinds(kinds []brainfile.Word) []string {
	for _, kind := range kinds {
		if !slices.Contains(standardKinds, protocol.Kind(kind.Text)) && !strings.HasPrefix(kind.Text, "x-") {
			c.unknown("kind", kind, mapped(standardKinds, func(k protocol.Kind) string { return string(k) }))
		}
	}
	return brainfile.Texts(kinds)
}

// readExpression returns nil for none, and for one that is wrong.
func (c *compiler) readExpression(f *formula.Formula, owner string, scope formula.Scope) *expression {
	if f == nil {
		return nil
	}
	err := f.Compile(c.sources[f.Pos().File])
	if err == nil {
		_, err = f.Check(scope)
	}
	if err != nil {
		c.errs.Add(err)
		return nil
	}
	reads := formula.Names{}
	reads.Add(f)
	e := &expression{Formula: f, owner: owner}
	for i := range c.sets {
		if reads[c.sets[i].name] {
			e.sets = append(e.sets, i)
		}
	}
	return e
}

func (c *compiler) checkSetName(action *boundAction, parameter string, name brainfile.Word) {
	if name.Text == "" {
		c.errs.Addf(name.Pos, "%s needs one of sets; give it one under actions, as in eat: {use: %s, %s: food}", action.name, action.part.Name, parameter)
	} else if c.setIndex(name.Text) < 0 {
		c.unknown("set", name, c.file.Sets.Names())
	}
}

func (d *Definition) setIndex(name string) int {
	return slices.IndexFunc(d.sets, func(s set) bool { return s.name == name })
}
