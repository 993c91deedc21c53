package brain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// Summary says what was read, for a person to check. Every line ends in a line feed.
func (d *Definition) Summary() string {
	var out strings.Builder
	line := func(label string, items ...string) {
		if text := strings.Join(strings.Fields(strings.Join(items, ", ")), " "); text != "" {
			fmt.Fprintf(&out, "%-10s %s\n", label+":", textfile.Printable(text))
		}
	}
	line("about", d.file.About)
	line("start", brainfile.Texts(d.file.Start)...)
	unused := slices.Concat(d.file.Planners.Names(), d.file.Machines.Names())
	for _, diagram := range d.Diagrams() {
		unused = slices.DeleteFunc(unused, func(name string) bool { return name == diagram.Name })
		if !diagram.Machine {
			line("planner", diagram.Name+" with the goals "+cmp.Or(strings.Join(diagram.namesOf(DiagramGoal), ", "), "(none)"))
		} else {
			line("machine", diagram.Name+" with the states "+strings.Join(diagram.namesOf(DiagramState), ", "))
		}
	}
	line("never run", unused...)
	line("schemes", mapped(d.file.Schemes, func(s brainfile.Named[brainfile.Scheme]) string {
		if d.schemes[d.registry.schemeIndex(s.Name.Text)].on {
			return s.Name.Text
		}
		return s.Name.Text + " (off)"
	})...)
	line("sets", d.file.Sets.Names()...)
	line("orders", brainfile.Texts(d.file.Orders)...)
	line("pair", d.pair)
	return out.String()
}
