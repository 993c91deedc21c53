package brain

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/brain/task"
)

// writeBrains returns the files' folder, with a separator at its end.
func writeBrains(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir() + string(filepath.Separator)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(dir+name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(dir+name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func numbered(n int, format string) string {
	var lines strings.Builder
	for i := range n {
		lines.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(format))
	}
	return lines.String()
}

// In each source, ^ marks the place that the only error must name.
var faultyBrains = []struct{ source, want string }{
	{"^about: nothing", `nowhere to start`},
	{"version: ^2", "reads up to version 1"},
	{"start: roam\n^plannrs: {}", `did you mean "planners"?`},
	{"start: ^raom", `unknown action, planner or machine "raom"; did you mean "roam"?`},
	{"start: roam\npair: ^always", "auto"},
	{"start: roam\norders: [goto, x-dance, ^folow]", `did you mean "follow"?`},
	{"start: roam\ntuning: {^nonsense: 1}", "unknown key"},
	{"start: roam\nphrases: {accept: [^" + strings.Repeat("é", 257) + "]}", "514 bytes; the limit is 512"},
	{"start: roam\nextends: ^[a, b]", "one name or path"},
	{"start: roam\nextends: ^missing.yaml", "missing.yaml"},
	{"start: roam\nschemes: {^combta: {}}", `did you mean "combat"?`},
	{"start: roam\nschemes: ^[combat]", "as in {name: {}}"},
	{"start: roam\nschemes:\n  ^combat:", "write {}"},
	{"schemes: {camp: {^raduis: 1}}", `scheme camp has no setting "raduis"; did you mean "radius"?`},
	{"schemes: {camp: {radius: ^0}}", "above 0"},
	{"schemes: {camp: {common: ^not clam}}", `did you mean "calm"?`},
	{"schemes: {camp: {requires: {^sitt: calm}}}", `did you mean "sit"?`},
	{"start: roam\nactions: {^stroll: {speed: 1}}", `unknown action "stroll"`},
	{"start: roam\nactions: {roam: {^steps: 1}}", `no setting "steps"`},
	{"start: roam\nactions: {roam: {speed: ^2}}", "from 0 to 1"},
	{"start: roam\nactions: {^my walk: {use: roam}}", "one word"},
	{"start: roam\nconditions: {^x: {}}", "no evaluator"},
	{"start: roam\nconditions: {^done: {constant: true}}", "their own meaning"},
	{"start: roam\nconditions: {^x: {all: calm, any: calm}}", "only one of"},
	{"start: roam\nconditions: {x: {use: ^helth, below: 1}}", `did you mean "health"?`},
	{"start: roam\nconditions: {x: {use: ^health}}", "needs below or above"},
	{"start: roam\nconditions: {x: {use: ^calm, below: 1}}", "takes no threshold"},
	{"start: roam\nconditions: {^x: {use: health, until: 1}}", "exactly one of below and above"},
	{"start: roam\nconditions: {^x: {use: health, below: 2, until: 1}}", "at least that"},
	{"start: roam\nconditions: {^x: {use: health, above: 1, until: 2}}", "at most that"},
	{"start: roam\nconditions: {x: {all: ^health}}", "give it a threshold"},
	{"start: roam\nconditions:\n  x:\n    all: ^calm, armed", "as a list"},
	{"start: roam\nconditions: {x: {all: [calm, ^not calm]}}", "both true and false"},
	{"start: roam\nconditions: {x: {all: y}, y: {any: [calm, ^not x]}}", "circle: x -> y -> x"},
	{"start: roam\nconditions:\n" + numbered(512, "  c#: {constant: true}\n") + "  ^x: {constant: true}", "limit of 512"},
	{"start: roam\nconditions: {x: {all: [" + numbered(128, "calm, ") + "^calm]}}", "limit of 128 facts"},
	{"planners: {^main: {}}", "neither goals nor a fallback"},
	{"start: roam\nplanners: {^roam: {fallback: wait}}", "already the name of an action"},
	{"planners: {main: {fallback: wait}}\nmachines: {^main: {states: {a: {}}}}", "already the name of a planner, at test.yaml:1:12"},
	{"planners: {main: {goals: {^g: {when: calm}}}}", `no "want"`},
	{"planners: {main: {goals: {g: {want: ^not enemy}}, actions: {wait: {gives: enemy}}}}", `no action of planner main brings about "not enemy"`},
	{"planners: {main: {goals: {g: {want: ^calm}}, actions: {wait: {needs: calm, gives: calm}}}}", "cannot be reached"},
	{"planners: {main: {goals: {^g: {when: calm, want: calm}}, actions: {wait: {gives: calm}}}}", "never be pursued"},
	{"planners: {main: {goals: {g: {want: calm}}, actions: {wait: {gives: ^clam}}}}", `did you mean "calm"?`},
	{"planners: {main: {goals: {g: {want: calm, scheme: ^cmap}}, actions: {wait: {gives: calm}}}}", `did you mean "camp"?`},
	{"planners: {main: {fallback: roam, actions: {^wiat: {gives: calm}}}}", `did you mean "wait"?`},
	{"planners: {main: {fallback: roam, actions: {^wait: {}}}}", `no "gives"`},
	{"planners: {main: {fallback: roam, actions: {wait: {gives: calm, cost: ^0}}}}", "above 0"},
	{"planners: {main: {fallback: roam, actions: {wait: {gives: ^done}}}}", `only in a transition's "if"`},
	{"planners:\n main:\n  fallback: roam\n  actions:\n" + numbered(64, "   a#: {do: wait, gives: calm}\n") + "   ^wait: {gives: calm}", "limit of 64 actions"},
	{
		"conditions:\n" + numbered(65, " c#: {constant: true}\n") + "planners: {^main: {fallback: roam, actions: {wait: {gives: [" + numbered(65, "c#, ") + "]}}}}",
		"more than 64 conditions",
	},
	{"planners: {main: {fallback: m}}\nmachines: {m: {states: {a: {exit: ^main}}}}", "circle: main -> m -> main"},
	{"start: top\nplanners:\n top: {fallback: ^p0}\n" + numbered(7, " p#: {fallback: p@}\n") + " p7: {fallback: roam}", "limit of 8"},
	{
		"start: top\nplanners:\n top: {fallback: [p0, ^p0]}\n" + numbered(4, " p#: {fallback: [p@, p@, p@, p@, p@, p@]}\n") + " p4: {fallback: roam}",
		"limit of 4096",
	},
	{"machines: {^main: {}}", "no states"},
	{"machines: {main: {start: ^idel, states: {idle: {}}}}", `did you mean "idle"?`},
	{"machines: {main: {states: {^finish: {}}}}", "their own meaning"},
	{"machines: {main: {states: {a: {}, ^b: {transitions: {then: a}}}}}", "state b cannot be reached"},
	{"machines: {main: {states: {a: {transitions: {if: calm, else: ^finnish}}}}}", `did you mean "finish"?`},
	{"machines: {main: {states: {a: {transitions: {if: ^done, then: a}}}}}", "never done"},
	{"machines: {main: {states: {a: {do: wait, transitions: {if: [done, ^failed], then: a}}}}}", "either done or failed"},
	{"machines: {main: {states: {a: {transitions: [^{if: calm}]}}}}", "leads nowhere"},
}

func TestAFaultIsNamedWithItsPlace(t *testing.T) {
	r := stageRegistry(t)
	for _, test := range faultyBrains {
		before, after, _ := strings.Cut(test.source, "^")
		place := fmt.Sprintf("test.yaml:%d:%d: ", strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n"))
		_, err := r.Parse("test.yaml", []byte(before+after))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, place) || !strings.Contains(got, test.want) || strings.Contains(got, "\n") {
			t.Errorf("%.200s\n got: %s\nwant: %s…%s", test.source, got, place, test.want)
		}
	}
}

func TestSeveralFaultsAreReportedTogether(t *testing.T) {
	_, err := stageRegistry(t).Parse("test.yaml", []byte("orders: got\nschemes: {cmap: {}}\nstart: raom"))
	if lines := strings.Split(fmt.Sprint(err), "\n"); len(lines) != 3 {
		t.Errorf("got %v", err)
	}
}

func TestExtendsMergesMapsReplacesListsAndRemovesNulls(t *testing.T) {
	dir := writeBrains(t, map[string]string{
		"base.yaml":       stagedSoldier + "orders: [goto, hold]\nphrases: {accept: [Yes.], refuse: No.}",
		"sub/middle.yaml": "extends: ../base.yaml\nconditions: {hurt: {below: 0.6}}\nplanners: {main: {goals: {kill: null}}}",
		"top.yaml":        "extends: sub\\middle.yaml\norders: camp\npair: Auto\nphrases: {accept: [Да.]}",
	})
	def, err := stageRegistry(t).Load(dir + "top.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%s %s %v %v", def.Name(), def.pair, def.orders, def.phrases); got != "top auto [camp] map[accept:[Да.] refuse:[No.]]" {
		t.Errorf("got %s", got)
	}
	r := newDeciderRig(t, def)
	r.facts["enemy"], r.facts["medkit"] = true, true
	r.expect("+roam roam")
	r.health = 0.55
	r.expect("-roam +heal heal")
	r.health = 0.65
	r.expect("heal")
}

func TestFaultsAcrossFiles(t *testing.T) {
	files := map[string]string{
		"base.yaml": stagedSoldier, "typo.yaml": "extends: base.yaml\nconditions: {hrut: null}",
		"bad.yaml": "\nstart: raom", "child.yaml": "extends: bad.yaml", "empty.yaml": "# nothing",
		"a.yaml": "extends: b.yaml", "b.yaml": "extends: ./a.yaml", "self.yaml": "extends: self.yaml",
	}
	for i := range brainfile.MaxExtends + 1 {
		files[fmt.Sprintf("%d.yaml", i)] = fmt.Sprintf("extends: %d.yaml", i+1)
	}
	dir := writeBrains(t, files)
	for file, want := range map[string]string{
		"typo.yaml":  `typo.yaml:2:14: "hrut" has no value, and nothing of that name is inherited for it to remove; did you mean "hurt"?`,
		"child.yaml": `bad.yaml:2:8: unknown action, planner or machine "raom"; did you mean "roam"?`,
		"empty.yaml": "empty.yaml: the file is empty",
		"a.yaml":     "b.yaml:1:10: files extend each other in a circle: a.yaml -> b.yaml -> a.yaml",
		"self.yaml":  "self.yaml:1:10: files extend each other in a circle: self.yaml -> self.yaml",
		"0.yaml":     "15.yaml:1:10: more than the limit of 16 files extend each other",
	} {
		_, err := stageRegistry(t).Load(dir + file)
		if got := strings.ReplaceAll(fmt.Sprint(err), dir, ""); got != want {
			t.Errorf("%s:\n got: %s\nwant: %s", file, got, want)
		}
	}
}

func TestAMistypedNameInAnExtensionGetsTheInheritedOne(t *testing.T) {
	for change, want := range map[string]string{
		"conditions: {hrut: {below: 0.5}}":                 "hurt",
		"actions: {peak: {speed: 0.5}}":                    "peek",
		"planners: {main: {goals: {kil: {priority: 1}}}}":  "kill",
		"planners: {main: {actions: {fihgt: {cost: 2}}}}":  "fight",
		"planners: {mian: {actions: {fight: {cost: 2}}}}":  "main",
		"machines: {duel: {states: {fier: {do: [wait]}}}}": "fire",
	} {
		dir := writeBrains(t, map[string]string{"base.yaml": stagedSoldier, "top.yaml": "extends: base.yaml\n" + change})
		_, err := stageRegistry(t).Load(dir + "top.yaml")
		if got := fmt.Sprint(err); !strings.HasPrefix(got, dir+"top.yaml:2:") || !strings.HasSuffix(got, `did you mean "`+want+`"?`) {
			t.Errorf("%s: got %s", change, got)
		}
	}
}

func TestSummaryNamesWhatNeverRuns(t *testing.T) {
	const want = `start:     duel
machine:   duel with the states aim, fire
never run: main
schemes:   combat, camp (off)
pair:      off
`
	if got := parseStaged(t, stagedSoldier+"start: duel").Summary(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestABrainTooBigToReadBackIsRefused(t *testing.T) {
	for limit, many := range map[string]string{"values": strings.Repeat("a, ", 6000), "bytes": strings.Repeat(strings.Repeat("a", 500)+", ", 300)} {
		dir := writeBrains(t, map[string]string{"a.yaml": "start: roam\nphrases: {a: [" + many + "]}", "b.yaml": "extends: a.yaml\nphrases: {b: [" + many + "]}"})
		if _, err := stageRegistry(t).Load(dir + "b.yaml"); err == nil || !strings.Contains(err.Error(), "b.yaml: with all that it extends") {
			t.Errorf("too many %s: got %v", limit, err)
		}
	}
}

func TestSourceKeepsWhatAFileRemovedFromASchemesPlan(t *testing.T) {
	dir := writeBrains(t, map[string]string{
		"base.yaml":   stagedSoldier,
		"middle.yaml": "extends: base.yaml\nplanners: {main: {goals: {relax: {priority: 6}}}}",
		"top.yaml":    "extends: middle.yaml\nplanners: {main: {goals: {relax: null}}}",
	})
	def, err := stageRegistry(t).Load(dir + "top.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range []*Definition{def, parseStaged(t, string(def.Source()))} {
		if goals := d.file.Planners.Find("main").Value.Goals.Names(); !slices.Equal(goals, []string{"survive", "kill"}) {
			t.Errorf("got goals %v from\n%s", goals, d.Source())
		}
	}
}

func TestAFileAsWindowsSavesItIsTheSameBrain(t *testing.T) {
	saved := "\ufeff" + strings.ReplaceAll(stagedSoldier, "\n", " \r\n")
	if got, want := parseStaged(t, saved).source, parseStaged(t, stagedSoldier).source; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// FuzzParse checks that a brain that loads also draws, runs with every Start
// matched by a Stop, and reads back from its Source as the same brain.
func FuzzParse(f *testing.F) {
	f.Add(stagedSoldier)
	f.Add("sets: {a: {kind: player, where: it.hp > 1, score: -it.cost}}\nconditions: {c: {test: 'any(a.all, .pos.x > self.pos.x)'}}\n" +
		"machines: {main: {states: {s: {transitions: [{if: c, then: finish}]}}}}")
	for _, test := range faultyBrains {
		if len(test.source) < 300 {
			f.Add(strings.ReplaceAll(test.source, "^", ""))
		}
	}
	registry := stageRegistry(f)
	name := filepath.Join(f.TempDir(), "fuzz.yaml")
	f.Fuzz(func(t *testing.T, source string) {
		if strings.Contains(source, "extends") {
			t.Skip("it would read other files")
		}
		def, err := registry.Parse(name, []byte(source))
		if err != nil {
			if text := err.Error(); !strings.HasPrefix(text, name) && !strings.HasPrefix(text, "the plan of scheme") {
				t.Fatalf("the error names no place: %v", err)
			}
			return
		}
		again, err := registry.Parse(name, def.Source())
		if err != nil || again.Mermaid() != def.Mermaid() {
			t.Fatalf("reading back gave another brain (error: %v):\n%s", err, def.Source())
		}
		r := newDeciderRig(t, def)
		for i := range 24 {
			r.health = float64(i%5) / 4
			for bit, fact := range []string{"enemy", "medkit", "fire", "calm"} {
				r.facts[fact] = i>>bit&1 != 0
			}
			for j, action := range []string{"roam", "look", "shoot", "heal", "wait"} {
				r.results[action] = task.Status((i/2 + j) % 3)
			}
			r.tick()
			r.bot.Decisions()
		}
		r.bot.decider.interrupt("the end")
		if running := r.starts - r.stops; running != 0 || len(r.noted(NotePanic)) > 0 {
			t.Fatalf("%d actions were left running; panics: %v", running, r.noted(NotePanic))
		}
	})
}
