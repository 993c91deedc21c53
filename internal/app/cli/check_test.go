package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

func TestWhatShowPrintsPassesCheckAsItsOwnKind(t *testing.T) {
	list := runBot(t.Context(), nil, "show")
	for _, kind := range configs.Kinds() {
		for _, name := range kind.Names() {
			if kinds := builtInKinds(name); len(kinds) != 1 || !strings.Contains(list.stdout, name) {
				t.Errorf("%s is the name of %v, and the list is:\n%s", name, kinds, list.stdout)
			}
			text := runBot(t.Context(), nil, "show", name).stdout
			for _, file := range []string{name, saveText(t, "mine.yaml", text), saveText(t, "mine.txt", text)} {
				if got := runBot(t.Context(), nil, "check", file); got.status != 0 || !strings.Contains(got.stdout, "a valid "+textfile.Noun(kind)) {
					t.Errorf("%s as %s: got %+v", name, file, got)
				}
			}
		}
	}
}

func TestCheckReportsEveryFileAndEachFaultsPlace(t *testing.T) {
	got := runBot(t.Context(), nil, "check",
		saveText(t, "a,b.yaml", "extends: soldier\nstart: mian\n"),
		saveText(t, "torn.txt", "extends: soldier\nplanners: {main: [\n"),
		saveText(t, "game.yaml", "colyseus: 0.99\njoin: {room: a}\n"),
		saveText(t, "skill.yaml", "reaction: soon\n"),
		"soldeir", "missing.yaml", "prod.env", "hunter",
	)
	for _, want := range []string{
		`a,b.yaml:2:8: unknown action, planner or machine "mian"; did you mean "main"?`, "torn.txt:2:", "not valid YAML", "game.yaml:1:11:",
		"skill.yaml:1:11:", `did you mean "soldier"?`, "missing.yaml", "--env-file prod.env",
	} {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("no %q in:\n%s", want, got.stderr)
		}
	}
	if got.status != 2 || !strings.HasPrefix(got.stdout, "hunter: a valid brain") {
		t.Errorf("got %+v", got)
	}
}

func TestCheckWithNoFileChecksTheSettings(t *testing.T) {
	if got := runBot(t.Context(), []string{"BOT_BRAIN=soldier:3,medic:1"}, "check"); got.status != 0 || !strings.Contains(got.stdout, "valid") {
		t.Errorf("got %+v", got)
	}
	got := runBot(t.Context(), []string{"BOT_COUNT=many", "BOT_BRAIN=soldeir", "ARENA_MAP=nowhere", "BOT_RECORD_DIR=check.go"}, "check")
	for _, want := range []string{"BOT_COUNT", "BOT_BRAIN", "ARENA_MAP", "BOT_RECORD_DIR"} {
		if got.status != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("no %s in %+v", want, got)
		}
	}
}

func TestEverySettingThatNamesAFileKnowsTheHomeFolder(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, name := range []string{"medic", "hard", "grove"} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(runBot(t.Context(), nil, "show", name).stdout), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runBot(t.Context(), []string{"BOT_BRAIN=soldier:3,~/medic", "BOT_SKILL=~/hard", "BOT_MAP=~/grove", "BOT_REPORT=~/r.json"}, "check").expect(t, 0, "valid")
	got := runBot(t.Context(), nil, "match", "--blue=~/medic", "--red-skill=~/hard", "--map=~/grove", "--report=~/r.json", "--rounds=0")
	if want := "--rounds is 0; it must be from 1 to 100000\n"; got.stderr != want {
		t.Errorf("got %+v", got)
	}
}

func TestGraphPrintsOnlyMermaid(t *testing.T) {
	for name, want := range map[string]string{"soldier": `["planner main"]`, "hunter": `["machine `} {
		if got := runBot(t.Context(), nil, "check", "--graph", name); got.status != 0 || !strings.HasPrefix(got.stdout, "flowchart") || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for _, files := range [][]string{nil, {"soldier", "hunter"}, {"hard"}} {
		if got := runBot(t.Context(), nil, slices.Concat([]string{"check", "--graph"}, files)...); got.status != 2 || got.stdout != "" {
			t.Errorf("%v: got %+v", files, got)
		}
	}
}

func TestShowSuggestsAName(t *testing.T) {
	if got := runBot(t.Context(), nil, "show", "medik"); got.status != 2 || !strings.Contains(got.stderr, `did you mean "medic"?`) {
		t.Errorf("got %+v", got)
	}
}

func TestTheBrainReferenceIsUpToDate(t *testing.T) {
	page, err := os.ReadFile("../../../docs/brain-reference.md")
	if got := runBot(t.Context(), nil, "show", "--reference"); err != nil || got.stdout != strings.ReplaceAll(string(page), "\r\n", "\n") {
		t.Errorf("run: go run ./cmd/bot show --reference > docs/brain-reference.md (%v)", err)
	}
}
