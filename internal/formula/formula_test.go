package formula

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula/tree"
)

type degrees struct{}

func (degrees) AngleOf(x, y float64) float64 { return math.Atan2(y, x) * 180 / math.Pi }
func (degrees) FullTurn() float64            { return 360 }
func (degrees) DirectionOf(angle float64) (x, y float64) {
	return math.Cos(angle * math.Pi / 180), math.Sin(angle * math.Pi / 180)
}

var unit = tree.NewStruct(tree.Field{Name: "hp", Shape: &tree.Shape{}}, tree.Field{Name: "team"})

var testScope = Scope{"m": nil, "many": nil, "units": {Kind: tree.Map, Item: unit}}

// compile reads the value of the key f in a file.
func compile(source string) (*Formula, error) {
	root, err := yamlfile.Parse("f.yaml", source)
	if err != nil || root.Get("f") == nil {
		return nil, errors.Join(err, errors.New("no formula"))
	}
	f := &Formula{node: root.Get("f")}
	if err = f.Compile(source); err == nil {
		_, err = f.Check(testScope)
	}
	return f, err
}

func testMachine() *Machine {
	m := NewMachine(degrees{}, nil)
	m.Set("m", map[string]any{"n": 7.5, "list": []any{1.0, 2.0}, "3": "three"})
	m.Set("many", make([]any, 1000))
	m.Set("units", map[string]any{"b": map[string]any{"hp": 2.0}, "a": map[string]any{"hp": 1.0}})
	return m
}

func evaluate(source string) (any, error) {
	f, err := compile(source)
	if err != nil {
		return nil, err
	}
	value, err := testMachine().Eval(f)
	if err != nil {
		return nil, err
	}
	return Plain(value)
}

func TestValues(t *testing.T) {
	for expression, want := range map[string]any{
		`split("a: b", ": ")[-1]`:                               "b",
		"m.n":                                                   7.5,
		"-m.n % 2":                                              0.5,
		"m.list[m.list[0]] + m.list[-2]":                        3.0,
		"m[3] + string(3.0) + string(m.absent)":                 "three3",
		"m.absent.deeper[4] ?? m.list[9] ?? 1":                  1.0,
		"m?.absent?.deeper == nil":                              true,
		"map(units, .hp)":                                       []any{1.0, 2.0},
		"keys(units)":                                           []any{"a", "b"},
		"count(units, .hp > 1) + len(units)":                    3.0,
		"find(units, .hp == 2).hp":                              2.0,
		"first(sortBy(units, -.hp)).hp":                         2.0,
		"any(m.absent, true)":                                   false,
		`"a" in units and 3 not in m.list`:                      true,
		"flatten([m.list, [3], nil])":                           []any{1.0, 2.0, 3.0},
		"let d = direction(90); round(d.y)":                     1.0,
		"[angle(0, 1), wrap(350), sign(-2)]":                    []any{90.0, -10.0, -1.0},
		"[bit(5, 2), bit(5, 1)]":                                []any{true, false},
		"[0 < abs(m.n) < 20, 0 < m.n % 2 < 1, 0 < len(m) <= 3]": []any{true, false, true},
		"1 < count(units, .hp > 0) < 3":                         true,
		`[units["a"].team ?: "x", m[3] ?: "x", m.n - 7.5 ?: 2, false ?: m.n]`: []any{"x", "three", 2.0, 7.5},
		"m.n > 1 ? m.n : 0": 7.5,
		"[max([1, 4]), min(map(units, .hp)), max([]) ?? 9, max(3)]": []any{4.0, 1.0, 9.0, 3.0},
		"map(units, ({life: .hp}))[1]":                              map[string]any{"life": 2.0},
		"bytes([0, 255])":                                           []byte{0, 255},
		"clamp(max(1, 9, 3), 0, min(5, 6))":                         5.0,
	} {
		got, err := evaluate("f: >\n  " + expression)
		if err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %#v, %v; want %v", expression, got, err, want)
		}
	}
}

func TestYAMLListsAndMapsHoldExpressions(t *testing.T) {
	got, err := evaluate("f:\n  at: [m.n, 1 + 1]\n  word: '\"go\"'\n  none: null")
	if want := map[string]any{"at": []any{7.5, 2.0}, "word": "go", "none": nil}; err != nil || !cmp.Equal(got, any(want)) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestErrorsPointAtTheCharacter(t *testing.T) {
	for source, want := range map[string]string{
		"f: 1 + * 2":                          "f.yaml:1:8: unexpected token",
		"f: 1 + unit":                         `f.yaml:1:8: there is no variable "unit" here; did you mean "units"?`,
		`f: '"é" + units.a.hpp'`:              `f.yaml:1:19: units.a has no field "hpp"; it has hp, team; did you mean "hp"?`,
		"f: >\n  any(units,\n     .life > 0)": `f.yaml:3:7: # has no field "life"; it has hp, team`,
		"f: first(filter(units, true)).z":     `f.yaml:1:31: first(filter(units, true)) has no field "z"`,
		"f: {a: [1, sqr(4)]}":                 `f.yaml:1:12: there is no function "sqr"; did you mean "sqrt"?`,
		"f: hypot(1)":                         "f.yaml:1:4: hypot takes 2 values, not 1",
		"f: m.nn + 1":                         `a value is absent: a map has no field "nn"; it has 3, list, n`,
		"f: 'map(units, {hp: .hp})'":          "put an object in parentheses",
		"f: bytes([256])":                     "256 is not a number from 0 to 255",
		"f: 1 / 0":                            "+Inf is not a finite number",
	} {
		if _, err := evaluate(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestAnExpressionCannotRunWithoutBoundOrReachOutside(t *testing.T) {
	doubled := func(first, twice string) string {
		lets := []string{"let v = " + first + "; "}
		for name := "v"; len(name) < 45; name += "v" {
			lets = append(lets, "let "+name+"v = "+strings.ReplaceAll(twice, "@", name)+"; ")
		}
		return strings.Join(lets, "")
	}
	huge := strings.Repeat("v", 45)
	for expression, want := range map[string]string{
		"all(many, all(many, all(many, true)))":                      "more than the limit of 100000 items",
		"count(many, 1 in many)":                                     "more than the limit of 100000 items",
		doubled(`"ab"`, "@ + @") + huge:                              "memory budget",
		doubled(`"aa"`, `replace(@, "a", "aa")`) + huge:              "memory budget",
		doubled("[1]", "flatten([@, @])") + huge:                     "more than the limit of 100000 items",
		doubled("[1]", "[@, @]") + huge:                              "more than 65536 parts or 16 levels",
		doubled("[1]", "[@, @]") + "max(" + huge + ")":               "a list is not a number",
		strings.Repeat("1 + ", 600) + "1":                            "exceeds maximum allowed nodes",
		strings.Repeat("(", 40) + "1" + strings.Repeat(" ?: 2)", 40): "more than the limit of 4000 parts",
		"1..1000000000":                `".." is not available`,
		`timezone("../../etc/passwd")`: `no function "timezone"`,
		`repeat("a", 1000000)`:         `no function "repeat"`,
		`::toJSON(m)`:                  `no function "toJSON"`,
		"m.Set()":                      "values have no methods",
		"$env":                         `no variable "$env"`,
		"$machine":                     `no variable "$machine"`,
		"let $machine = 1; m.n + 1":    "cannot start with $",
		"$get(m, 1)":                   `no function "$get"`,
	} {
		if _, err := evaluate("f: >\n  " + expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s\n got %.200v\nwant %s", expression, err, want)
		}
	}
	if got, err := evaluate("f: >\n  " + doubled("[1]", "[@, @]") + huge + " == " + huge); got != false || err != nil {
		t.Errorf("comparing a vast list gave %v, %v", got, err)
	}
}

func TestFieldsReadTellsFieldsFromAnyOtherUse(t *testing.T) {
	for expression, want := range map[string][]string{
		"m.a.b + len(m.c) + len(units)": {"a", "c"},
		"{x: m.a, y: [m?.b]}":           {"a", "b"},
		"any(many, m.a[#] > 0)":         {"a"},
		"m.a + len(m)":                  nil,
		"m[m.a]":                        nil,
		"let n = m; n.a":                nil,
	} {
		f, err := compile("f: " + expression)
		if err != nil {
			t.Fatal(err)
		}
		if got, only := f.FieldsRead("m"); only != (want != nil) || only && !cmp.Equal(got, want) {
			t.Errorf("%s: got %q, %v", expression, got, only)
		}
	}
}

func FuzzFormula(f *testing.F) {
	for _, seed := range []string{"m.list[0] % 2 ?? 1", "let a = map(units, .hp); a[1:] == a ? {x: -1} : sum(a)", `0 < (m.n ?: 1) < max([m.x != nil])`, `m.n | abs() | string() | split(".")`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if _, err := evaluate("f: >\n  " + expression); err != nil && err.Error() == "" {
			t.Error("an error says nothing")
		}
	})
}

func TestIsCopyAgreesWithComparingPlainCopies(t *testing.T) {
	values := []any{
		nil, false, true, 0.0, 1, 1.0, "", "1", "a", "a\xff", []any{}, []any{1}, []any{1.0, nil}, []any{[]any{1.0}},
		map[string]any{}, map[string]any(nil), map[string]any{"a": nil}, map[string]any{"b": nil}, map[string]any{"a": []any{1}},
	}
	for _, first := range values {
		for _, second := range values {
			a, errA := Plain(first)
			b, errB := Plain(second)
			if got, want := IsCopy(a, second), cmp.Equal(a, b); got != want || errA != nil || errB != nil {
				t.Errorf("%#v and %#v: got %v; errors %v, %v", first, second, got, errA, errB)
			}
		}
	}
}
