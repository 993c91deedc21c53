package brain

import (
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// stage is the world of the decider's tests. It is the storage of a scheme,
// which is how the test's parts find it.
type stage struct {
	facts         map[string]bool
	health        float64
	asked         map[string]int
	results       map[string]task.Status // what each action's Step returns
	panics        string                 // the call or condition that panics
	calls         []string               // "+a" for Start, "a" for Step, "-a" for Stop
	starts, stops int
	during        func() // runs inside each Step
}

func (*stage) OnTick(*Bot) {}

func (s *stage) call(name string) {
	s.calls = append(s.calls, name)
	if s.panics == name {
		panic("boom")
	}
}

type loggedAction struct {
	Label string  `yaml:"label" help:"What the log calls it."`
	Speed float64 `yaml:"speed" min:"0" max:"1" help:"Share of full speed."`
	Steps int     // exported, but no parameter
}

func (a *loggedAction) Start(b *Bot) {
	Storage[stage](b).starts++
	Storage[stage](b).call("+" + a.Label)
}

func (a *loggedAction) Stop(b *Bot) {
	Storage[stage](b).stops++
	Storage[stage](b).call("-" + a.Label)
}

func (a *loggedAction) Step(b *Bot) task.Status {
	s := Storage[stage](b)
	if s.call(a.Label); s.during != nil {
		s.during()
	}
	return s.results[a.Label]
}

type campSettings struct {
	Radius float64 `yaml:"radius" above:"0" help:"Metres from the fire."`
	visits int
}

func (c *campSettings) OnTick(*Bot) { c.visits++ }

func loggedActions(names ...string) []Action {
	return mapped(names, func(name string) Action {
		return Action{Name: name, Doc: "Does " + name + ".", New: func() Task { return &loggedAction{Label: name, Speed: 1} }}
	})
}

func stageFacts(names ...string) []Condition {
	return mapped(names, func(name string) Condition {
		return Condition{Name: name, Doc: "Is " + name + ".", Test: func(b *Bot) bool {
			s := Storage[stage](b)
			if s.asked[name]++; s.panics == name {
				panic("boom")
			}
			return s.facts[name]
		}}
	})
}

func stageHealth(b *Bot) float64 {
	s := Storage[stage](b)
	if s.asked["health"]++; s.panics == "health" {
		panic("boom")
	}
	return s.health
}

const campPlan = `
planners:
  main:
    goals:
      relax: {priority: 5, when: fire, want: seated}
    actions:
      sit: {gives: seated}
`

func stageRegistry(t testing.TB) *Registry {
	t.Helper()
	r := NewRegistry()
	err := r.Add(Parts{
		Conditions: append(stageFacts("enemy", "medkit", "armed", "calm"), Condition{Name: "health", Doc: "Share of health.", Measure: stageHealth}),
		Actions:    loggedActions("roam", "heal", "look", "draw", "wait"),
		Schemes: []Scheme{
			{Name: "stage", New: func() any {
				return &stage{health: 1, facts: map[string]bool{}, asked: map[string]int{}, results: map[string]task.Status{}}
			}},
			{Name: "combat", Doc: "Fights.", Actions: loggedActions("shoot")},
			{
				Name: "camp", Doc: "Sits by a fire.", Plan: campPlan, Actions: loggedActions("sit"),
				Conditions: append(stageFacts("fire", "seated"), Condition{Name: "warmth", Measure: func(*Bot) float64 { return 5 }}),
				New:        func() any { return &campSettings{Radius: 3} },
			},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// deciderRig runs one bot's decider alone.
type deciderRig struct {
	*stage
	t     testing.TB
	bot   *Bot
	ticks int
	notes []Note
}

func parseStaged(t testing.TB, source string) *Definition {
	t.Helper()
	def, err := stageRegistry(t).Parse("test.yaml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return def
}

func newDeciderRig(t testing.TB, def *Definition) *deciderRig {
	r := &deciderRig{t: t}
	world, err := perception.New(&protocol.Welcome{
		TickRate: 20, Rules: protocol.DefaultRules(), Map: protocol.WorldMap{Width: 4, Height: 4, Cell: 1},
	}, perception.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r.bot = &Bot{def: def, world: world, onNote: func(n Note) { r.notes = append(r.notes, n) }}
	r.bot.decider = def.newDecider(r.bot)
	r.stage = Storage[stage](r.bot)
	return r
}

func (r *deciderRig) beginTick() {
	r.ticks++
	r.bot.world.Update(&protocol.Perception{Tick: int64(r.ticks)})
	r.bot.decider.beginTick()
}

func (r *deciderRig) tick() {
	r.t.Helper()
	clear(r.asked)
	r.beginTick()
	r.bot.decider.step()
	for name, times := range r.asked {
		if times > 1 {
			r.t.Fatalf("tick %d: %s was asked %d times", r.ticks, name, times)
		}
	}
}

// expect runs a tick and compares the calls made since the last comparison.
func (r *deciderRig) expect(calls string) {
	r.t.Helper()
	r.tick()
	r.called(calls)
}

func (r *deciderRig) called(want string) {
	r.t.Helper()
	if got := strings.Join(r.calls, " "); got != want {
		r.t.Fatalf("tick %d: got calls %q, want %q", r.ticks, got, want)
	}
	r.calls = r.calls[:0]
}

func (r *deciderRig) noted(kind NoteKind) (notes []string) {
	for _, note := range r.notes {
		if note.Kind == kind {
			notes = append(notes, note.Subject+": "+note.Reason)
		}
	}
	return notes
}

func (r *deciderRig) expectNotes(kind NoteKind, want ...string) {
	r.t.Helper()
	if got := r.noted(kind); !slices.Equal(got, want) {
		r.t.Fatalf("got notes %q, want %q", got, want)
	}
}

func (r *deciderRig) switchScheme(name string, on bool) {
	r.t.Helper()
	if err := r.bot.SwitchScheme(name, on); err != nil {
		r.t.Fatal(err)
	}
}
