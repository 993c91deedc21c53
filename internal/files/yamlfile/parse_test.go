package yamlfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustParse(t *testing.T, name, text string) *Node {
	t.Helper()
	root, err := Parse(name, text)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

const sample = `# a comment
version: 1
base: &base {hp: 10, name: "7"}
list:
  - one   # why
  - two: 2.5
    three:
  - [a, 'b c']
copy:
  <<: *base
  hp: 20
text: |
  first
  	second
~: low
`

func TestParseKeepsValuesOrderAndPlaces(t *testing.T) {
	root := mustParse(t, "a.yaml", sample)
	want := map[string]any{
		"version": 1, "base": map[string]any{"hp": 10, "name": "7"},
		"list": []any{"one", map[string]any{"two": 2.5, "three": nil}, []any{"a", "b c"}},
		"copy": map[string]any{"hp": 20, "name": "7"}, "text": "first\n\tsecond\n", "~": "low",
	}
	if diff := cmp.Diff(want, root.Value()); diff != "" {
		t.Error(diff)
	}
	if got := strings.Join(root.Keys(), " "); got != "version base list copy text ~" {
		t.Errorf("keys are %s", got)
	}
	items := root.Get("list").Items
	for place, node := range map[string]*Node{
		"2:1": root, "2:10": root.Get("version"), "3:28": root.Get("copy").Get("name"), "5:5": items[0],
		"6:5": items[1], "6:10": items[1].Get("two"), "7:5": items[1].Get("three"), "8:9": items[2].Items[1],
	} {
		if got := node.Pos.String(); got != "a.yaml:"+place {
			t.Errorf("%s is at %s, want %s", node.Describe(), got, place)
		}
	}
}

func TestFilesAsEditorsSaveThemParseAlike(t *testing.T) {
	want := mustParse(t, "a.yaml", sample)
	for name, text := range map[string]string{
		"BOM":             "\ufeff" + sample,
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(sample, "\n", "\r"),
		"trailing blanks": strings.ReplaceAll(sample, "\n", " \t\n") + "\n\t\n  \n",
		"no-break spaces": strings.NewReplacer("\n  -", "\n\u00a0\u00a0-", "- ", "-\u00a0", "version: ", "version:\u00a0", "two: ", "two:\u00a0").Replace(sample),
		"no final LF":     strings.TrimSuffix(sample, "\n"),
		"document marks":  strings.Replace(sample, "# a comment", "---", 1) + "...\n",
	} {
		if diff := cmp.Diff(want, mustParse(t, "a.yaml", text)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestParseRefusals(t *testing.T) {
	aliases := func(width int) string {
		lines := []string{"a0: &a0 [x]"}
		for i := 1; i < 40; i++ {
			lines = append(lines, fmt.Sprintf("a%d: &a%d [%s x]", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), width)))
		}
		return strings.Join(lines, "\n")
	}
	bomb, tower, keys := aliases(9), aliases(1), strings.Repeat("k: 1\n", 30000)
	for _, c := range []struct{ text, want string }{
		{"a: 1\nb: 2\na: 3", `a.yaml:3:1: duplicate key "a"; it is first given on line 1`},
		{"a: {b: 1, 'b': 2}", `a.yaml:1:11: duplicate key "b"`},
		{"a:\n\tb: 1", "a.yaml:2:1: this line is indented with a tab"},
		{"a:\n  b: 1\n  \tc: 2", "a.yaml:3:3: this line is indented with a tab"},
		{"a:\n\t- 1", "a.yaml:2:1: this line is indented with a tab"},
		{"a: 1\n---\nb: 2", "a.yaml:3:2: this is a second document"},
		{strings.Repeat("---\na: 1\n", 9000), "a.yaml:9:1: this is a second document"},
		{"a: [1, 2", "a.yaml:1:4: this is not valid YAML"},
		{"a: b ? c : d", "in quotes"},
		{"when: !armed\nb: 1", `put text that begins with "!" in quotes`},
		{"a: &first 1\nb: *frist", `a.yaml:2:4: no anchor "frist" is complete before this alias; did you mean "first"?`},
		{"a: &a [*a]", `no anchor "a"`},
		{"a: caf\xe9", "a.yaml:1:7: the text is not valid UTF-8"},
		{bomb, "limit of 10000 values"},
		{keys, "limit of 10000 values"},
		{tower, "deeper than the limit of 32"},
		{strings.Repeat("[", 50000), "deeper than the limit of 32"},
		{strings.Repeat("- ", 50000), "deeper than the limit of 32"},
		{strings.Repeat("#", MaxBytes+1), "a.yaml: the file is larger than the limit of 256 KiB"},
	} {
		if _, err := Parse("a.yaml", c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q gives %.200v, want %s", c.text, err, c.want)
		}
	}
}

func TestMergeKeepsPlacesAndItsInputs(t *testing.T) {
	const baseText = "a:\n  x: 1\n  z: 2\nlist:\n- 1\n- 2\ngone: 1\n"
	base := mustParse(t, "base.yaml", baseText)
	merged := Merge(base, mustParse(t, "over.yaml", "new: 1\na: {z: 3}\nlist: [9]\ngone: null\ntypo: null"))
	if got, want := Write(merged), "a:\n  x: 1\n  z: 3\nlist:\n- 9\nnew: 1\ntypo: null\n"; got != want {
		t.Errorf("merged to\n%swant\n%s", got, want)
	}
	if x, z := merged.Get("a").Get("x").Pos.String(), merged.Get("a").Get("z").Pos.String(); x != "base.yaml:2:6" || z != "over.yaml:2:8" {
		t.Errorf("x is at %s and z at %s", x, z)
	}
	if got := Write(base); got != baseText {
		t.Errorf("the base became\n%s", got)
	}
}

func TestCheckVersion(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1": "<nil>", "version: '2'": "<nil>", "other: 1": "<nil>",
		"version: 3":   "a.yaml:1:10: the file is version 3, but this program reads up to version 2; upgrade it",
		"version: 1.5": `a.yaml:1:10: version must be a whole number such as 2, not "1.5"`,
		"# nothing\n":  "a.yaml:1:1: the file is empty",
		"- 1":          `a.yaml:1:1: the file must hold keys and values, such as "version: 2", not a list`,
	} {
		if got := fmt.Sprint(CheckVersion(mustParse(t, "a.yaml", text), 2)); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

// Whatever parses can be written, and then parses to the same values.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		sample, "", "0\f", "- - [1, {a: b}]\n- {}\n- []", "a: 'x: #y'\n? b\n: !!str 1", `a: "\e\u00e9"`, "a: -1e3\nb: .5",
		`{"<<": a, "? b": "c\nd ", "e\tf": 'tRuE', "": '1e3', "g\nh": 007}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse("a.yaml", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.yaml:") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		if diff := cmp.Diff(root.Value(), mustParse(t, "written.yaml", Write(root)).Value()); diff != "" {
			t.Fatalf("written as\n%s\n%s", Write(root), diff)
		}
	})
}
