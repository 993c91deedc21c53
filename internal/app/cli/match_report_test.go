package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var shortMatch = []string{"match", "--blue=sentry", "--red=sentry", "--size=1", "--rounds=1", "--seed=1", "--json"}

func TestMatchSavesTheReportThatTheFlagOrElseTheVariableNames(t *testing.T) {
	folder := t.TempDir()
	page, result := filepath.Join(folder, "Match.HTML"), filepath.Join(folder, "match.json")
	environ := []string{"BOT_REPORT=" + result}

	watched := runBot(t.Context(), environ, append(shortMatch, "--report", page)...)
	if html, _ := os.ReadFile(page); watched.status != 0 || !strings.Contains(string(html), "Where bots went") {
		t.Errorf("no page from %+v", watched)
	}
	if _, err := os.Stat(result); err == nil {
		t.Error("BOT_REPORT was written although --report was given")
	}
	plain := runBot(t.Context(), environ, shortMatch...)
	if saved, _ := os.ReadFile(result); string(saved) != plain.stdout || plain.stdout != watched.stdout {
		t.Errorf("saved %s\nprinted %s\nand with a page %s", saved, plain.stdout, watched.stdout)
	}
}

func TestMatchRefusesABadReportPathBeforeItPlays(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing", "x.html")
	for _, c := range []struct{ variable, flag, want string }{
		{"BOT_REPORT=" + missing, "", "BOT_REPORT: cannot write " + missing + ": there is no folder"},
		{"BOT_REPROT=x.html", "", "did you mean BOT_REPORT?"},
		{"BOT_REPORT=off", "x.pdf", "--report: x.pdf: the name must end in .json or .html"},
	} {
		got := runBot(t.Context(), []string{c.variable}, "match", "--report="+c.flag)
		if got.status != 2 || got.stdout != "" || !strings.Contains(got.stderr, c.want) {
			t.Errorf("no %q in %+v", c.want, got)
		}
	}
}
