package squadmate_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/squadmate/squadmate"

// rows is the table in docs/architecture.md, from the top. A package belongs to
// the entry that is the longest prefix of its path.
var rows = [][]string{
	{"internal/testkit"},
	{"cmd", "examples"},
	{".", "replaytest"},
	{"internal/app"},
	{"internal/tools"},
	{"internal/load", "internal/arena"},
	{"brain/behavior"},
	{"brain"},
	{"client"},
	{"internal/binding"},
	{"internal/transport"},
	{"internal/formula"},
	{"perception"},
	{"nav", "influence"},
	{"brain/goap", "brain/fsm", "brain/task", "internal/plansearch"},
	{"protocol"},
	{"grid"},
	{"configs", "internal/files", "internal/build", "internal/prefetch"},
}

// bottom is what any package may import.
var bottom = rows[len(rows)-1]

// only lists all that some packages may import of this module, beside themselves.
var only = map[string][]string{
	"internal/arena":   slices.Concat([]string{"protocol", "grid"}, bottom),
	"internal/formula": bottom,
	"nav":              {"grid", "internal/prefetch"},
	"influence":        {"grid", "internal/prefetch"},
	"brain/goap":       {"brain/task", "internal/plansearch", "internal/prefetch"},
	"brain/fsm":        {"brain/task"},
}

// mind is what must be a pure function of its input, and impure what would break that.
var (
	mind   = []string{"brain", "internal/plansearch", "perception", "nav", "influence"}
	impure = []string{"time", "net", "os", "crypto/rand", "hash/maphash", "log", "client", "internal/transport"}
)

func within(pkg string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return pkg == p || strings.HasPrefix(pkg, p+"/") })
}

func rowOf(pkg string) int {
	for prefix := pkg; ; prefix = path.Dir(prefix) {
		if i := slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, prefix) }); i >= 0 {
			return i
		}
		if !strings.Contains(prefix, "/") {
			return -1
		}
	}
}

// eachImport visits the imports of this module's source. Those of its own
// packages are given relative to its root.
func eachImport(t *testing.T, visit func(file, pkg, imported string, own bool)) {
	t.Helper()
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (strings.ContainsAny(entry.Name()[:1], "._") ||
			slices.Contains([]string{"bench", "deploy", "node_modules", "testdata"}, entry.Name())):
			return filepath.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			rest, own := strings.CutPrefix(imported, module)
			if own {
				imported = path.Clean("." + rest)
			}
			visit(name, filepath.ToSlash(filepath.Dir(name)), imported, own)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestPackagesImportOnlyFromTheirOwnRowOrBelow(t *testing.T) {
	seen := 0
	eachImport(t, func(file, pkg, imported string, own bool) {
		if rowOf(pkg) < 0 {
			t.Fatalf("%s is in no row", pkg)
		}
		if !own {
			return
		}
		seen++
		if rowOf(imported) < rowOf(pkg) {
			t.Errorf("%s imports %s, which is above it", file, imported)
		}
		for limited, allowed := range only {
			if within(pkg, limited) && !within(imported, limited) && !within(imported, allowed...) {
				t.Errorf("%s imports %s; %s may import only %v", file, imported, limited, allowed)
			}
		}
		if within(imported, "internal/arena") && within(pkg, "internal/load", "internal/app/launch", "internal/tools/record") {
			t.Errorf("%s imports the arena, of which bots know nothing", file)
		}
	})
	if seen == 0 {
		t.Error("found no imports")
	}
}

func TestAMindImportsNoClockOrSocket(t *testing.T) {
	eachImport(t, func(file, pkg, imported string, _ bool) {
		if within(pkg, mind...) && within(imported, impure...) {
			t.Errorf("%s imports %s", file, imported)
		}
	})
}
