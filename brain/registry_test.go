package brain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain/task"
)

func TestFaultyPartsAreRefusedAndNothingIsAdded(t *testing.T) {
	type clashing struct {
		On bool `yaml:"on"`
	}
	for want, parts := range map[string]Parts{
		`condition "enemy": the name is already`: {Conditions: stageFacts("enemy")},
		`action "shoot": the name is already`:    {Actions: loggedActions("shoot")},
		`scheme "camp": the name is already`:     {Schemes: []Scheme{{Name: "camp"}}},
		"one evaluator":                          {Conditions: []Condition{{Name: "x"}}},
		"their own meaning":                      {Conditions: stageFacts("done")},
		"one word":                               {Actions: loggedActions("two words")},
		"no task":                                {Actions: []Action{{Name: "x"}}},
		"pointer to a struct, not int":           {Schemes: []Scheme{{Name: "x", New: func() any { return 1 }}}},
		"each needs its own":                     {Schemes: []Scheme{{Name: "x", New: func() any { return &stage{} }}}},
		`the key "on"`:                           {Schemes: []Scheme{{Name: "x", New: func() any { return &clashing{} }}}},
		"the plan of scheme x:1:":                {Schemes: []Scheme{{Name: "x", Plan: "a: [b"}}},
		"nor list other schemes":                 {Schemes: []Scheme{{Name: "x", Plan: "schemes: {camp: {}}"}}},
	} {
		r := stageRegistry(t)
		before := r.Reference()
		parts.Actions = append(parts.Actions, loggedActions("sound")...)
		if err := r.Add(parts); !strings.Contains(fmt.Sprint(err), want) || r.Reference() != before {
			t.Errorf("got %v, want %q and no change", err, want)
		}
	}
}

func TestTwoSchemesCannotPlanTheSameAction(t *testing.T) {
	r := stageRegistry(t)
	if err := r.Add(Parts{Schemes: []Scheme{{Name: "picnic", Plan: campPlan}}}); err != nil {
		t.Fatal(err)
	}
	_, err := r.Parse("test.yaml", []byte("schemes: {camp: {}, picnic: {}}"))
	if !strings.Contains(fmt.Sprint(err), `already has "sit" among its actions, from the plan of scheme camp`) {
		t.Errorf("got %v", err)
	}
}

func TestAFunctionIsAnActionAndABotsTaskSharesNothingButParameters(t *testing.T) {
	type embedded struct {
		Limit int `help:"Steps."`
	}
	type counter struct {
		task.Func[*Bot] `yaml:"-"`
		embedded
	}
	r := stageRegistry(t)
	err := r.Add(Parts{Actions: []Action{{Name: "count", New: func() Task {
		c, seen := &counter{}, map[int]bool{}
		c.Func = func(b *Bot) task.Status {
			seen[len(seen)] = true
			Storage[stage](b).call(fmt.Sprintf("%d/%d", len(seen), c.Limit))
			return task.Running
		}
		return c
	}}}})
	if err != nil {
		t.Fatal(err)
	}
	def, err := r.Parse("test.yaml", []byte("start: count\nactions: {count: {limit: 7}}"))
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		rig := newDeciderRig(t, def)
		rig.expect("1/7")
		rig.expect("2/7")
	}
}

func TestReferenceListsEveryKindOfPart(t *testing.T) {
	page := stageRegistry(t).Reference()
	for _, want := range []string{
		"| `enemy` | Is enemy. |", "| Measure | Meaning |\n|---|---|\n| `health` | Share of health. |",
		"`speed: 1` (number, from 0 to 1): Share of full speed.", "## Scheme `camp`\n\nSits by a fire.",
		"| `radius` | `3` | number, above 0 | Metres from the fire. |", "sit: {gives: seated}", "## Tuning\n\n| Number |",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in\n%s", want, page)
		}
	}
}
