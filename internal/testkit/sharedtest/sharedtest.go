// Package sharedtest finds what tests need from outside the repository.
package sharedtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Full reports whether SQUADMATE_FULL=1 asks for whole scenario sets, soaks and
// ladders, of which tests otherwise run a sample.
func Full() bool { return os.Getenv("SQUADMATE_FULL") == "1" }

// Size returns sample, or whole in a [Full] run.
func Size(sample, whole int) int {
	if Full() {
		return whole
	}
	return sample
}

// Path returns a path inside the folder of public test data and black-box
// checks that SQUADMATE_SHARED names. Without the variable the test is skipped.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	root := os.Getenv("SQUADMATE_SHARED")
	if root == "" {
		t.Skip("SQUADMATE_SHARED is not set")
	}
	return filepath.Join(root, filepath.Join(elements...))
}

// Tool returns the path of the first of names that is installed.
// If none is, the tool is [Missing].
func Tool(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0])
	return ""
}

// BuildBot builds the bot command, and returns the path of a binary that lasts as long as the test.
func BuildBot(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bot.exe") // Windows needs the extension, and other systems ignore it
	if output, err := exec.Command("go", "build", "-o", path, "github.com/squadmate/squadmate/cmd/bot").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

// Missing skips a test because what is not installed, or fails it when CI is true.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", what)
	}
	t.Skipf("%s is not installed", what)
}
