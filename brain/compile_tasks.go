package brain

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// Limits of one brain.
const (
	maxNesting = 8    // planners and machines inside each other
	maxTasks   = 4096 // tasks that one bot may come to hold
)

// wholeBrain stands for `start` among the names of planners and machines.
const wholeBrain = "the brain"

// boundAction is a registered action with a brain's parameters.
type boundAction struct {
	owned[Action]
	name       string // the brain's, which differs for a variant
	parameters parameters
	given      *yamlfile.Node // the parameters as the file has them
}

// bindActions fills the namespace that `do`, `fallback` and `start` draw on.
func (c *compiler) bindActions() {
	for _, registered := range c.registry.actions {
		c.actions[registered.part.Name] = &boundAction{owned: registered, name: registered.part.Name}
	}
	for _, entry := range c.file.Actions {
		c.bindAction(entry.name, entry.value)
	}
	for name, action := range c.actions {
		c.makers[name] = func(*Bot) Task { return &guardedAction{boundAction: action} }
	}
	for _, planner := range c.file.Planners {
		c.claimName(planner.name)
	}
	for _, machine := range c.file.Machines {
		c.claimName(machine.name)
	}
}

func (c *compiler) bindAction(name word, e actionEntry) {
	bound := &boundAction{name: name.text}
	c.actions[name.text] = bound
	use := cmp.Or(e.Use, name)
	i := c.registry.actionIndex(use.text)
	if i < 0 {
		valid := c.registry.actionNames()
		if !e.Use.given() { // it may have meant to change a variant
			valid = slices.DeleteFunc(append(valid, c.file.Actions.names()...), func(other string) bool { return other == name.text })
		}
		c.unknown("action", use, valid)
		return
	}
	var inherited *yamlfile.Node
	if base := c.file.Actions.find(use.text); base != nil && !base.value.Use.given() {
		inherited = base.value.Parameters
	}
	var err error
	bound.owned, bound.given = c.registry.actions[i], yamlfile.Merge(inherited, e.Parameters)
	bound.parameters, err = decodeParameters("action "+use.text, bound.part.New(), []string{"use"}, inherited, e.Parameters)
	c.errs.Add(err)
}

// claimName enters a planner or a machine, whose maker is built later.
func (c *compiler) claimName(name word) {
	if c.actions[name.text] != nil {
		c.errs.Addf(name.pos, "%s is already the name of an action", name.text)
	} else if c.makers[name.text] != nil {
		c.errs.Addf(name.pos, "%s is already the name of a planner, at %s", name.text, c.file.Planners.find(name.text).name.pos)
	}
	c.makers[name.text] = func(*Bot) Task { return nil }
}

func (c *compiler) checkTasks(names []word) {
	for _, name := range names {
		if c.makers[name.text] == nil {
			c.unknown("action, planner or machine", name, slices.Collect(maps.Keys(c.makers)))
		} else if action := c.actions[name.text]; action != nil && action.part.New != nil {
			c.checkPhraseKeys(action, name)
		}
	}
}

// checkPhraseKeys finds the parameters of an action that should name a phrase and do not.
func (c *compiler) checkPhraseKeys(action *boundAction, mention word) {
	made := action.part.New()
	if !structOf(made).IsValid() {
		return
	}
	for _, field := range taggedFields(structOf(made).Type()) {
		value := structOf(made).FieldByIndex(field.Index)
		if field.Type != reflect.TypeFor[PhraseKey]() {
			continue
		}
		parameter := describeField(field, value)[0].Name
		key := word{text: value.String(), pos: mention.pos}
		if node := action.given.Get(parameter); !node.IsNull() {
			key = word{text: node.Text, pos: node.Pos}
		}
		if key.text == "" {
			c.errs.Addf(key.pos, "%s needs a key of phrases; give it one under actions, as in %s: {%s: hello}", action.name, action.name, parameter)
		} else if c.phrases[key.text] == nil {
			c.unknown("phrase", key, slices.Collect(maps.Keys(c.phrases)))
		}
	}
}

// together returns a maker of the named tasks side by side, or nil for none.
func (c *compiler) together(names []word) maker {
	if len(names) == 0 {
		return nil
	}
	makers := c.makers // looked up late: a nested planner may not be built yet
	return func(b *Bot) Task {
		tasks := mapped(names, func(name word) Task { return makers[name.text](b) })
		return task.Together(tasks[0], tasks[1:]...)
	}
}

// tasksIn returns every mention of a task in the planner or machine of that name.
func (f *brainFile) tasksIn(name string) (mentions []word) {
	if name == wholeBrain {
		return f.Start
	}
	if planner := f.Planners.find(name); planner != nil {
		for _, step := range planner.value.Actions {
			mentions = append(mentions, tasksOfStep(step)...)
		}
		return append(mentions, planner.value.Fallback...)
	}
	if machine := f.Machines.find(name); machine != nil {
		for _, state := range machine.value.States {
			mentions = append(mentions, state.value.tasks()...)
		}
	}
	return mentions
}

func (c *compiler) checkNesting() {
	names := slices.Concat(c.file.Planners.names(), c.file.Machines.names(), []string{wholeBrain})
	if c.findCircles("planners and machines", names, c.file.tasksIn) {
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
		for _, mention := range c.file.tasksIn(name) {
			inner := measure(mention.text)
			if inner.depth == maxNesting && name != wholeBrain {
				c.errs.Addf(mention.pos, "planners and machines are nested deeper than the limit of %d", maxNesting)
			}
			total := s.tasks + inner.tasks + 1
			if total > maxTasks && max(s.tasks, inner.tasks) <= maxTasks {
				c.errs.Addf(mention.pos, "%s holds more than the limit of %d actions, counting each use of a nested planner or machine", name, maxTasks)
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

// findCircles records a fault at each mention that closes a circle, and
// reports whether there was one.
func (c *compiler) findCircles(what string, names []string, mentionsIn func(string) []word) (found bool) {
	cleared := map[string]bool{}
	var visit func(path []string)
	visit = func(path []string) {
		name := path[len(path)-1]
		if cleared[name] {
			return
		}
		for _, mention := range mentionsIn(name) {
			if i := slices.Index(path, mention.text); i >= 0 {
				found = true
				c.errs.Addf(mention.pos, "%s use each other in a circle: %s -> %s", what, strings.Join(path[i:], " -> "), mention.text)
			} else {
				visit(append(path, mention.text))
			}
		}
		cleared[name] = true
	}
	for _, name := range names {
		visit([]string{name})
	}
	return found
}
