package formula

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func randomExpression(random *rand.Rand, depth int) string {
	forms := []string{"0", "2", "0.5", "m.n", "m.n", "m.list[1]", "units.a.hp", "true", "false", "nil", `"a"`, "m.absent", "m.list"}
	if depth > 0 && random.IntN(5) > 0 {
		forms = []string{
			"@ + @", "@ - @", "@ * @", "@ / @", "@ % @", "-@", "abs(@)", "round(@)", "floor(@)", "ceil(@)", "max(@, @)", "atan2(@, @)",
			"@ < @", "@ >= @", "@ <= @ > @", "@ == @", "@ != nil", "not @", "@ and @", "@ or @", "@ ?? @", "@ ?: @", "@ ? @ : @",
			"(@ < @ ? @ : @)", "m.list[@]", "@.x", "len(@)", "@ in m.list",
		}
	}
	text := forms[random.IntN(len(forms))]
	for strings.Contains(text, "@") {
		text = strings.Replace(text, "@", "("+randomExpression(random, depth-1)+")", 1)
	}
	return text
}

// outcomeOf spells all that a caller can tell of an evaluation, the sign of a zero included.
func outcomeOf(f *Formula) string {
	m := testMachine()
	value, err := m.Eval(f)
	return fmt.Sprintf("%T %[1]v; %v; %v", value, err, m.Absence())
}

func TestClosuresAgreeWithTheVirtualMachine(t *testing.T) {
	const expressions = 1500
	random, answered := rand.New(rand.NewPCG(1, 2)), 0
	for range expressions {
		text := randomExpression(random, 3)
		f, err := compile("f: >\n  " + text)
		if err != nil {
			continue
		}
		if _, ok := f.closure(testMachine()); ok {
			answered++
		}
		got := outcomeOf(f)
		f.closure = nil
		if want := outcomeOf(f); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
	if answered < expressions/4 {
		t.Errorf("closures answered only %d of %d", answered, expressions)
	}
}

func TestEvaluationsShareAnAllowanceOfSteps(t *testing.T) {
	loop, _ := compile("f: count(many, true)")
	path, _ := compile("f: m.n")
	m := testMachine()
	for range 2 {
		m.Allow(5000)
		for i := range 3 {
			if _, err := m.Eval(loop); errors.Is(err, ErrAbsent) != (i == 2) {
				t.Errorf("loop %d gave %v", i, err)
			}
		}
		if value, err := m.Eval(path); value != 7.5 {
			t.Errorf("a path gave %v, %v", value, err)
		}
	}
}
