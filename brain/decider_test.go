package brain

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/brain/task"
)

const stagedSoldier = `
version: 1
schemes: {combat: {}, camp: {on: false, radius: 2}}
conditions:
  hurt: {use: health, below: 0.4, until: 0.7}
  dying: {use: health, below: 0.1}
  warm: {use: warmth, above: 1}
  cosy: {all: [warm, fire]}
actions:
  roam: {speed: 0.5}
  peek: {use: look, label: peek}
planners:
  main:
    goals:
      survive: {priority: 90, when: [hurt], want: [not hurt]}
      kill: {priority: 50, want: not enemy, scheme: combat}
    actions:
      heal: {needs: medkit, gives: not hurt, retry_after: 0.2}
      fight: {do: [duel, peek], gives: not enemy}
      draw: {gives: armed}
    fallback: roam
machines:
  duel:
    states:
      aim: {do: look, transitions: [{if: done, then: fire}, {if: dying, then: fail}]}
      fire: {do: shoot, exit: wait, transitions: [{after: 0.1, then: aim}, {if: failed, then: fail}]}
`

func stagedRig(t *testing.T, more string) *deciderRig {
	t.Helper()
	dir := writeBrains(t, map[string]string{"base.yaml": stagedSoldier, "more.yaml": "extends: base.yaml\n" + more})
	def, err := stageRegistry(t).Load(dir + "more.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return newDeciderRig(t, def)
}

func TestDeciderRunsAMachineInsideAPlannerAndNotesWhy(t *testing.T) {
	r := stagedRig(t, "")
	r.expect("+roam roam")
	r.facts["enemy"] = true
	r.expect("-roam +look look +peek peek")
	r.results["look"] = task.Done
	r.expect("look -look +shoot shoot peek")
	r.results["look"], r.results["peek"] = task.Running, task.Done
	r.expect("shoot peek -peek")
	r.health = 0.3
	r.expect("-shoot +wait wait -wait +look look +peek peek -peek")
	r.health, r.facts["medkit"] = 0.5, true
	r.expect("-look +heal heal")

	r.expectNotes(NoteGoal, "kill: wants not enemy", "survive: hurt, so it wants not hurt")
	r.expectNotes(NoteAction, "roam: there is no goal to pursue", "fight: for kill", "heal: for survive")
	r.expectNotes(NoteState, "aim: start", "fire: done", "aim: after 0.1 s")
	r.expectNotes(NoteNoPlan, "survive: heal needs medkit, which no action can bring about")
}

func TestDeciderTracksHysteresisInAMachineThatDoesNotAsk(t *testing.T) {
	r := stagedRig(t, "start: duel")
	for _, r.health = range []float64{1, 0.3, 0.6} {
		r.tick()
	}
	if !r.bot.Holds("hurt") {
		t.Error("the dip under the threshold was missed")
	}
}

func TestDeciderRestartsWhatItStartsWith(t *testing.T) {
	r := stagedRig(t, "start: wait")
	r.results["wait"] = task.Done
	r.expect("+wait wait -wait")
	r.expect("+wait wait -wait")
}

func TestAListAtTheStartRunsSideBySide(t *testing.T) {
	r := stagedRig(t, "start: [main, wait]")
	r.expect("+roam roam +wait wait")
	r.health, r.facts["medkit"] = 0.3, true
	r.expect("-roam +heal heal wait")
}

func TestInterruptStopsEverythingAndForgivesFailures(t *testing.T) {
	r := stagedRig(t, "")
	r.health, r.facts["medkit"], r.facts["enemy"], r.results["heal"] = 0.3, true, true, task.Failed
	r.expect("+heal heal -heal +look look +peek peek")
	r.bot.decider.interrupt("died")
	r.bot.decider.interrupt("died")
	r.called("-look -peek")
	r.results["heal"] = task.Running
	r.expect("+heal heal")

	r.during = func() { r.bot.decider.interrupt("new order") }
	r.expect("heal -heal")
	r.during = nil
	r.expect("+heal heal")
	r.expect("heal")
}

func TestSchemesSwitchWhileTheBotRuns(t *testing.T) {
	r := stagedRig(t, "")
	r.facts["fire"] = true
	r.expect("+roam roam")
	if r.bot.Holds("fire") || r.bot.Holds("warm") || r.bot.Holds("cosy") || r.asked["fire"] > 0 {
		t.Fatal("the conditions of a scheme that is off must read false unasked")
	}
	if r.switchScheme("camp", true); !r.bot.Holds("cosy") {
		t.Fatal("the switch did not apply within the tick")
	}
	r.expect("-roam +sit sit")
	r.switchScheme("camp", false)
	r.expect("-sit +roam roam")

	if err := r.bot.SwitchScheme("stage", true); err == nil || !strings.Contains(err.Error(), "does not list") {
		t.Errorf("switching an unlisted scheme gave %v", err)
	}
}

func TestAnActionOfASchemeThatGoesOffFails(t *testing.T) {
	r := stagedRig(t, "start: duel")
	r.results["look"] = task.Done
	r.expect("+look look -look +shoot shoot")
	r.switchScheme("combat", false)
	r.expect("-shoot +wait wait -wait")
	r.expect("+look look -look")
	r.expectNotes(NoteState, "aim: start", "fire: done", "fail: failed", "aim: start", "fire: done")
}

func TestACommonPreconditionGivesASchemePriority(t *testing.T) {
	r := stagedRig(t, "schemes: {camp: {common: not fire}}")
	r.facts["enemy"], r.facts["fire"] = true, true
	r.expect("+look look +peek peek")
	r.switchScheme("camp", true)
	r.expect("-look -peek +sit sit")
	r.facts["fire"] = false
	r.expect("-sit +look look +peek peek")
}

func TestASchemesRequirementIsPlannedFor(t *testing.T) {
	for _, name := range []string{"fight", "duel"} {
		r := stagedRig(t, "schemes: {camp: {on: true, requires: {"+name+": armed}}}")
		r.facts["enemy"] = true
		r.expect("+draw draw")
		r.switchScheme("camp", false)
		r.expect("-draw +look look +peek peek")
	}
}

func TestEachBotHasItsOwnStorageWithTheFilesSettings(t *testing.T) {
	def := parseStaged(t, stagedSoldier)
	first, second := newDeciderRig(t, def), newDeciderRig(t, def)
	visit := func(storage any) { storage.(TickHandler).OnTick(first.bot) }
	first.bot.decider.eachHandler(onTick, visit)
	first.switchScheme("camp", true)
	first.bot.decider.eachHandler(onTick, visit)
	if a, b := *Storage[campSettings](first.bot), *Storage[campSettings](second.bot); a != (campSettings{2, 1}) || b != (campSettings{2, 0}) {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestAVariantStartsFromTheBrainsParameters(t *testing.T) {
	def := parseStaged(t, "actions: {stroll: {use: roam, label: stroll}, roam: {speed: 0.5}}\nstart: stroll")
	r := newDeciderRig(t, def)
	r.expect("+stroll stroll")
	if got := *r.bot.decider.root.Task.(*guardedAction).task.(*loggedAction); got != (loggedAction{Label: "stroll", Speed: 0.5}) {
		t.Errorf("got %+v", got)
	}
}

func TestConditionsCanBeReplaced(t *testing.T) {
	r := stagedRig(t, "conditions: {medkit: {constant: true}, hurt: {constant: true}}")
	r.expect("+heal heal")
	for name, value := range map[string]bool{"hurt": false, "fire": true} {
		if err := r.bot.ReplaceCondition(name, func(*Bot) bool { return value }); err != nil {
			t.Fatal(err)
		}
	}
	r.expect("-heal +roam roam")
	if r.bot.Holds("fire") {
		t.Error("a replaced condition must still follow its scheme")
	}
	if err := r.bot.ReplaceCondition("hrut", nil); err == nil || !strings.Contains(err.Error(), `did you mean "hurt"`) {
		t.Errorf("got %v", err)
	}
}

func TestAnUnknownConditionIsFalseAndNotedOnce(t *testing.T) {
	r := stagedRig(t, "")
	for range 3 {
		if r.bot.Holds("enmy") {
			t.Fatal("it holds")
		}
	}
	r.expectNotes(NoteWarning, `enmy: the brain has no such condition; did you mean "enemy"?`)
}

func TestAPanicStopsOneActionAndIsNotedOnce(t *testing.T) {
	for call, want := range map[string]string{
		"+heal":  "+heal -heal +roam roam",
		"heal":   "+heal heal -heal +roam roam",
		"-heal":  "+heal heal -heal +roam roam",
		"medkit": "+roam roam",
		"health": "+roam roam",
	} {
		t.Run(call, func(t *testing.T) {
			r := stagedRig(t, "")
			r.health, r.facts["medkit"], r.panics = 0.3, true, call
			if call == "-heal" {
				r.results["heal"] = task.Failed
			}
			r.expect(want)
			for range 100 {
				r.tick()
			}
			pattern := regexp.MustCompile(`^\w+: the (action|condition) panicked at decider_rig_test.go:\d+: boom$`)
			if notes := r.noted(NotePanic); len(notes) != 1 || !pattern.MatchString(notes[0]) {
				t.Errorf("got notes %q", notes)
			}
			r.panics, r.results["heal"] = "", task.Running
			for range 5 {
				r.tick()
			}
			if last := r.calls[len(r.calls)-1]; last != "heal" {
				t.Errorf("once mended, it runs %s", last)
			}
		})
	}
}

func TestAPanicInASchemesHandlerSparesTheOthers(t *testing.T) {
	r := stagedRig(t, "schemes: {stage: {}, camp: {on: true}}")
	r.bot.decider.eachHandler(onTick, func(storage any) { storage.(*campSettings).visits++ })
	if notes := r.noted(NotePanic); len(notes) != 1 || !strings.HasPrefix(notes[0], "stage: ") || Storage[campSettings](r.bot).visits != 1 {
		t.Errorf("got notes %q", notes)
	}
}

func TestDecisionsDescribeTheBotAndAskNothing(t *testing.T) {
	r := stagedRig(t, "")
	r.health, r.facts["enemy"] = 0.3, true
	r.tick()
	clear(r.asked)
	d := r.bot.Decisions()
	got := []string{fmt.Sprint(d.Machines, d.Schemes, d.Planners[0].Plan), fmt.Sprint(d.Conditions[:3])}
	for _, g := range d.Planners[0].Goals {
		got = append(got, fmt.Sprintf("%s %v %s", g.Name, g.Status, g.Reason))
	}
	want := []string{
		"[{duel aim}] [combat] [fight]", "[{hurt true true} {dying true false} {warm false false}]",
		"survive out of reach heal needs medkit, which no action can bring about", "kill pursued ", "relax waiting ",
	}
	if diff := cmp.Diff(want, got); diff != "" || len(r.asked) > 0 {
		t.Errorf("asked %v; difference:\n%s", r.asked, diff)
	}
}

// busyRig returns a function that takes a bot through changes of goal, action
// and state, with actions that allocate nothing themselves.
func busyRig(t testing.TB) (run func(), ticks int) {
	registry := stageRegistry(t)
	for i := range registry.actions {
		a := &registry.actions[i].part
		a.New = func() Task { return &quietAction{} }
	}
	def, err := registry.Parse("test.yaml", []byte(strings.Replace(stagedSoldier, ", label: peek", "", 1)))
	if err != nil {
		t.Fatal(err)
	}
	r := newDeciderRig(t, def)
	return func() {
		for i := range 40 {
			r.facts["enemy"], r.facts["medkit"], r.health = i >= 5, true, []float64{1, 0.3}[i/30]
			r.notes = r.notes[:0]
			r.beginTick()
			r.bot.decider.eachHandler(onTick, func(any) {})
			r.bot.decider.step()
		}
	}, 40
}

// quietAction is done after every fourth step.
type quietAction struct {
	Speed float64 `yaml:"speed"`
	steps int
}

func (*quietAction) Start(*Bot) {}
func (*quietAction) Stop(*Bot)  {}
func (a *quietAction) Step(*Bot) task.Status {
	if a.steps++; a.steps%4 == 0 {
		return task.Done
	}
	return task.Running
}

func TestDecidingAllocatesNothingOnceWarm(t *testing.T) {
	run, _ := busyRig(t)
	if allocations := testing.AllocsPerRun(20, run); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkDecider(b *testing.B) {
	run, ticks := busyRig(b)
	for b.Loop() {
		run()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*ticks), "ns/tick")
}
