package brain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/protocol"
)

// Definition is a loaded brain. It is immutable, so all bots can share one.
type Definition struct {
	name, source string
	file         *brainFile
	registry     Registry // as it was at load

	tuning  tuning
	phrases map[string][]string
	orders  []protocol.OrderWord
	pair    string

	schemes        []schemeUse // one for each registered scheme
	conditions     *goap.Conditions[*Bot]
	conditionNames []string // those that users can name
	start          maker
}

// maker makes one bot's own task for one place in its brain.
type maker = func(*Bot) Task

// schemeUse is what a brain says about a registered scheme.
type schemeUse struct {
	listed, on bool
	settings   parameters
	conditions []string // those that change when the scheme is switched
}

// Name returns the name of the brain's file, without folder or extension.
func (d *Definition) Name() string { return d.name }

// Summary says what was read, for a person to check. Every line ends in a line feed.
func (d *Definition) Summary() string {
	var out strings.Builder
	line := func(label string, items ...string) {
		if text := strings.Join(strings.Fields(strings.Join(items, ", ")), " "); text != "" {
			fmt.Fprintf(&out, "%-10s %s\n", label+":", textfile.Printable(text))
		}
	}
	line("about", d.file.About)
	line("start", textsOf(d.file.Start)...)
	unused := slices.Concat(d.file.Planners.names(), d.file.Machines.names())
	for _, diagram := range d.Diagrams() {
		unused = slices.DeleteFunc(unused, func(name string) bool { return name == diagram.Name })
		if !diagram.Machine {
			line("planner", diagram.Name+" with the goals "+cmp.Or(strings.Join(diagram.namesOf(DiagramGoal), ", "), "(none)"))
		} else {
			line("machine", diagram.Name+" with the states "+strings.Join(diagram.namesOf(DiagramState), ", "))
		}
	}
	line("never run", unused...)
	line("schemes", mapped(d.file.Schemes, func(s named[schemeEntry]) string {
		if d.schemes[d.registry.schemeIndex(s.name.text)].on {
			return s.name.text
		}
		return s.name.text + " (off)"
	})...)
	line("orders", textsOf(d.file.Orders)...)
	line("pair", d.pair)
	return out.String()
}

// Source returns the brain as one YAML text that needs no other file.
// [Registry.Parse] reads it back as the same brain.
func (d *Definition) Source() []byte { return []byte(d.source) }
