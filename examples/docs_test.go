package examples_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain/behavior"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// Each block is either quoted from an example, or a valid change to the soldier.
func TestTheCodeInTheBrainsPageWorks(t *testing.T) {
	var examples strings.Builder
	for _, path := range []string{"brains/careful.yaml", "brains/ambusher.yaml", "avenger/avenger.yaml", "avenger/main.go"} {
		examples.WriteString(read(t, path))
	}
	blocks := regexp.MustCompile("(?s)```(?:yaml|go)\n(.*?)```").FindAllStringSubmatch(read(t, "../docs/brains.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no code")
	}
	for _, block := range blocks {
		if strings.Contains(examples.String(), block[1]) {
			continue
		}
		if _, err := behavior.Registry().Parse("block.yaml", []byte("extends: soldier\n"+block[1])); err != nil {
			t.Errorf("%v in:\n%s", err, block[1])
		}
	}
}
