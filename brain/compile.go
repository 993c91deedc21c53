package brain

import (
	"maps"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/brain/internal/params"
	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

// compiler turns a brain file into a Definition. It first checks every name,
// collecting the errors with their places, and builds only if there is none.
type compiler struct {
	*Definition
	errs    yamlfile.Errors
	actions map[string]*boundAction
	makers  map[string]maker // of every action, planner and machine

	sources     map[string]string      // each file's text, to place errors in expressions
	scope       formula.Scope          // the variables of expressions
	expressions map[string]*expression // by condition
}

func compile(r *Registry, root *yamlfile.Node, sources map[string]string) (*Definition, error) {
	file := &brainfile.File{Pair: "off", Tuning: brainfile.DefaultTuning()}
	if err := yamlfile.Decode(root, file); err != nil {
		return nil, err
	}
	c := compiler{
		Definition: &Definition{file: file, registry: *r, tuning: file.Tuning, pair: file.Pair},
		actions:    map[string]*boundAction{}, makers: map[string]maker{},
		sources: sources, expressions: map[string]*expression{},
	}
	for _, stage := range [][]func(){
		{c.readOrders, c.readPhrases, c.readSets, c.nameConditions, c.bindActions, c.readSchemes, c.checkConditions, c.checkPlanners, c.checkMachines, c.checkStart},
		{c.checkNesting, c.buildConditions},
		{c.buildPlanners, c.buildMachines},
	} {
		for _, step := range stage {
			step()
		}
		if err := c.errs.Err(); err != nil {
			return nil, err
		}
	}
	c.start = c.together(file.Start)
	return c.Definition, nil
}

// unknown records that w is none of valid.
func (c *compiler) unknown(what string, w brainfile.Word, valid []string) {
	if len(c.errs) >= brainfile.MaxFaults {
		return
	}
	hint := suggest.Hint(w.Text, valid)
	if strings.Contains(w.Text, ",") || strings.Contains(w.Text, " and ") {
		hint = "; write several as a list, as in [a, b]"
	}
	c.errs.Addf(w.Pos, "unknown %s %s%s", what, textfile.Quote(w.Text), hint)
}

var standardOrders = protocol.OrderWords()

func (c *compiler) readOrders() {
	for _, w := range c.file.Orders {
		order := protocol.OrderWord(w.Text)
		if !slices.Contains(standardOrders, order) && !strings.HasPrefix(w.Text, "x-") {
			c.unknown("order", w, mapped(standardOrders, func(o protocol.OrderWord) string { return string(o) }))
		}
		c.orders = append(c.orders, order)
	}
}

func (c *compiler) readPhrases() {
	c.phrases = map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(c.file.Phrases)) {
		for _, phrase := range c.file.Phrases[key] {
			if len(phrase.Text) > protocol.MaxText {
				c.errs.Addf(phrase.Pos, "this phrase has %d bytes; the limit is %d", len(phrase.Text), protocol.MaxText)
			}
			c.phrases[key] = append(c.phrases[key], phrase.Text)
		}
	}
}

func (c *compiler) readSchemes() {
	c.schemes = make([]schemeUse, len(c.registry.schemes))
	var steps []string
	for _, planner := range c.file.Planners {
		for _, step := range planner.Value.Actions {
			steps = append(steps, c.namesOfStep(step)...)
		}
	}
	for _, entry := range c.file.Schemes {
		c.checkFacts(entry.Value.Common)
		for _, required := range entry.Value.Requires {
			if !slices.Contains(steps, required.Name.Text) && c.actions[required.Name.Text] == nil {
				c.unknown("action", required.Name, steps)
			}
			c.checkFacts(required.Value)
		}
		i := c.checkScheme(entry.Name)
		if i == noScheme {
			continue
		}
		var defaults any
		if newStorage := c.registry.schemes[i].New; newStorage != nil {
			defaults = newStorage()
		}
		settings, err := params.Decode("scheme "+entry.Name.Text, defaults, []string{"on", "common", "requires"}, entry.Value.Settings)
		c.errs.Add(err)
		c.schemes[i] = schemeUse{listed: true, on: entry.Value.On == nil || *entry.Value.On, settings: settings}
	}
}

// checkScheme returns the index of the scheme that w names, or noScheme.
func (c *compiler) checkScheme(w brainfile.Word) int {
	i := c.registry.schemeIndex(w.Text)
	if i == noScheme && w.Given() {
		c.unknown("scheme", w, c.registry.schemeNames())
	}
	return i
}

func (c *compiler) checkStart() {
	switch {
	case len(c.file.Start) > 0:
		c.checkTasks(c.file.Start)
	case c.makers["main"] == nil:
		c.errs.Addf(c.file.Pos, `the brain has nowhere to start: name a planner or machine "main", or give "start"%s`,
			suggest.Hint("main", slices.Concat(c.file.Planners.Names(), c.file.Machines.Names())))
	default:
		c.file.Start = []brainfile.Word{{Text: "main", Pos: c.file.Pos}}
	}
}
