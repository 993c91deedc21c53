package brain

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/brain/internal/params"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// Limits of one brain.
const (
	maxNesting = 8    // planners and machines inside each other
	maxTasks   = 4096 // tasks that one bot may come to hold
)

// boundAction is a registered action with a brain's parameters.
type boundAction struct {
	owned[Action]
	name       string // the brain's, which differs for a variant
	parameters params.Values
	given      *yamlfile.Node // the parameters as the file has them
}

// bindActions fills the namespace that `do`, `fallback` and `start` draw on.
func (c *compiler) bindActions() {
	for _, registered := range c.registry.actions {
		c.actions[registered.part.Name] = &boundAction{owned: registered, name: registered.part.Name}
	}
	for _, entry := range c.file.Actions {
		c.bindAction(entry.Name, entry.Value)
	}
	for name, action := range c.actions {
		c.makers[name] = func(*Bot) Task { return &guardedAction{boundAction: action} }
	}
	for _, planner := range c.file.Planners {
		c.claimName(planner.Name)
	}
	for _, machine := range c.file.Machines {
		c.claimName(machine.Name)
	}
}

func (c *compiler) bindAction(name brainfile.Word, e brainfile.Action) {
	bound := &boundAction{name: name.Text}
	c.actions[name.Text] = bound
	use := cmp.Or(e.Use, name)
	i := c.registry.actionIndex(use.Text)
	if i < 0 {
		valid := c.registry.actionNames()
		if !e.Use.Given() { // it may have meant to change a variant
			valid = slices.DeleteFunc(append(valid, c.file.Actions.Names()...), func(other string) bool { return other == name.Text })
		}
		c.unknown("action", use, valid)
		return
	}
	var inherited *yamlfile.Node
	if base := c.file.Actions.Find(use.Text); base != nil && !base.Value.Use.Given() {
		inherited = base.Value.Parameters
	}
	var err error
	bound.owned, bound.given = c.registry.actions[i], yamlfile.Merge(inherited, e.Parameters)
	bound.parameters, err = params.Decode("action "+use.Text, bound.part.New(), []string{"use"}, inherited, e.Parameters)
	c.errs.Add(err)
}

// claimName reserves the name of a planner or a machine, whose maker is built later.
func (c *compiler) claimName(name brainfile.Word) {
	if c.actions[name.Text] != nil {
		c.errs.Addf(name.Pos, "%s is already the name of an action", name.Text)
	} else if c.makers[name.Text] != nil {
		c.errs.Addf(name.Pos, "%s is already the name of a planner, at %s", name.Text, c.file.Planners.Find(name.Text).Name.Pos)
	}
	c.makers[name.Text] = func(*Bot) Task { return nil }
}

func (c *compiler) checkTasks(names []brainfile.Word) {
	for _, name := range names {
		if c.makers[name.Text] == nil {
			c.unknown("action, planner or machine", name, slices.Collect(maps.Keys(c.makers)))
		} else if action := c.actions[name.Text]; action != nil && action.part.New != nil {
			c.checkReferences(action, name)
		}
	}
}

// checkReferences finds the parameters of an action that should name a phrase or a set, and do not.
func (c *compiler) checkReferences(action *boundAction, mention brainfile.Word) {
	made := action.part.New()
	if !params.Struct(made).IsValid() {
		return
	}
	for _, field := range params.Fields(params.Struct(made).Type()) {
		value := params.Struct(made).FieldByIndex(field.Index)
		isSet := field.Type == reflect.TypeFor[SetName]()
		if !isSet && field.Type != reflect.TypeFor[PhraseKey]() {
			continue
		}
		parameter := params.DescribeField(field, value)[0].Name
		key := brainfile.Word{Text: value.String(), Pos: mention.Pos}
		if node := action.given.Get(parameter); !node.IsNull() {
			key = brainfile.Word{Text: node.Text, Pos: node.Pos}
		}
		switch {
		case isSet:
			c.checkSetName(action, parameter, key)
		case key.Text == "":
			c.errs.Addf(key.Pos, "%s needs a key of phrases; give it one under actions, as in %s: {%s: hello}", action.name, action.name, parameter)
		case c.phrases[key.Text] == nil:
			c.unknown("phrase", key, slices.Collect(maps.Keys(c.phrases)))
		}
	}
}

// together returns a maker of the named tasks side by side, or nil for none.
func (c *compiler) together(names []brainfile.Word) maker {
	if len(names) == 0 {
		return nil
	}
	makers := c.makers // looked up late: a nested planner may not be built yet
	return func(b *Bot) Task {
		tasks := mapped(names, func(name brainfile.Word) Task { return makers[name.Text](b) })
		return task.Together(tasks[0], tasks[1:]...)
	}
}

func (c *compiler) checkNesting() {
	names := slices.Concat(c.file.Planners.Names(), c.file.Machines.Names(), []string{brainfile.WholeBrain})
	if c.findCycles("planners and machines", names, c.file.TasksIn) {
		return
	}
	type size struct{ depth, tasks int }
	sizes := map[string]size{}
	var measure func(name string) size
	measure = func(name string) size {
		if s, known := sizes[name]; known || c.actions[name] != nil {
			return s
		}
		s := size{depth: 1}
		for _, mention := range c.file.TasksIn(name) {
			inner := measure(mention.Text)
			if inner.depth == maxNesting && name != brainfile.WholeBrain {
				c.errs.Addf(mention.Pos, "planners and machines are nested deeper than the limit of %d", maxNesting)
			}
			total := s.tasks + inner.tasks + 1
			if total > maxTasks && max(s.tasks, inner.tasks) <= maxTasks {
				c.errs.Addf(mention.Pos, "%s holds more than the limit of %d actions, counting each use of a nested planner or machine", name, maxTasks)
			}
			s = size{max(s.depth, inner.depth+1), min(total, maxTasks+1)}
		}
		sizes[name] = s
		return s
	}
	for _, name := range names {
		measure(name)
	}
}

// findCycles records an error at each mention that closes a cycle, and
// reports whether there was one.
func (c *compiler) findCycles(what string, names []string, mentionsIn func(string) []brainfile.Word) (found bool) {
	finished := map[string]bool{}
	var visit func(path []string)
	visit = func(path []string) {
		name := path[len(path)-1]
		if finished[name] {
			return
		}
		for _, mention := range mentionsIn(name) {
			if i := slices.Index(path, mention.Text); i >= 0 {
				found = true
				c.errs.Addf(mention.Pos, "%s use each other in a circle: %s -> %s", what, strings.Join(path[i:], " -> "), mention.Text)
			} else {
				visit(append(path, mention.Text))
			}
		}
		finished[name] = true
	}
	for _, name := range names {
		visit([]string{name})
	}
	return found
}
