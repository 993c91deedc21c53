package behavior_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// stockNames returns all that a user's program or file can refer to or clash with,
// each after its owner.
func stockNames(t *testing.T, brains ...string) (names []string) {
	registry := behavior.Registry()
	parts := regexp.MustCompile("(?m)^## Scheme `(.+)`|^\\| (?:Condition|Measure|Action) \\|.*\n.*\n((?:\\|.*\n)+)")
	for _, match := range parts.FindAllStringSubmatch(registry.Reference(), -1) {
		for _, row := range regexp.MustCompile("(?m)^\\| `(.+?)`").FindAllStringSubmatch(match[2], -1) {
			names = append(names, "part "+row[1])
		}
		if match[1] != "" {
			names = append(names, "scheme "+match[1])
		}
	}
	for _, name := range brains {
		root, _, err := yamlfile.Load(configs.Brains, name, "")
		if err != nil {
			t.Fatal(err)
		}
		add := func(section *yamlfile.Node, owner string) {
			for _, key := range section.Keys() {
				names = append(names, owner+" "+key)
			}
		}
		for _, section := range []string{"conditions", "actions", "planners", "machines"} {
			add(root.Get(section), name+" "+section)
		}
		for _, planner := range slices.DeleteFunc(root.Get("planners").Keys(), hasDot) {
			add(root.Get("planners").Get(planner).Get("goals"), name+" "+planner+" goals")
			add(root.Get("planners").Get(planner).Get("actions"), name+" "+planner+" actions")
		}
	}
	return names
}

func hasDot(name string) bool { return strings.Contains(name, ".") }

func TestReleasedNamesStayAndNewOnesHaveADot(t *testing.T) {
	text, err := os.ReadFile("testdata/released-names.txt")
	if err != nil {
		t.Fatal(err)
	}
	released := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n")
	today := stockNames(t, "soldier", "medic", "hunter", "sentry", "ghost", "worker")
	for _, name := range released {
		if !slices.Contains(today, name) {
			t.Errorf("%s is gone, and users' files may name it", name)
		}
	}
	for _, name := range today {
		words := strings.Fields(name)
		setsParameters := len(words) == 3 && words[1] == "actions" && slices.Contains(released, "part "+words[2])
		if !hasDot(name) && !slices.Contains(released, name) && !setsParameters {
			t.Errorf("%s is new and has no dot, so it may clash with a user's name", name)
		}
	}
}
