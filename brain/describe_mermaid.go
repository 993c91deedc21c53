package brain

import (
	"fmt"
	"slices"
	"strings"
)

var mermaidShapes = map[DiagramNodeKind]string{
	DiagramGoal: `{{"%s"}}`, DiagramAction: `["%s"]`, DiagramFallback: `[/"%s"/]`, DiagramState: `("%s")`, DiagramEnd: `(("%s"))`,
}

// Mermaid draws [Definition.Diagrams] as a Mermaid flowchart, with a box for
// each planner and machine. A dotted arrow leads to a nested one.
func (d *Definition) Mermaid() string {
	var out, nesting strings.Builder
	out.WriteString("flowchart LR\n")
	diagrams := d.Diagrams()
	if start := d.file.Start; len(start) > 1 || len(diagrams) == 0 {
		fmt.Fprintf(&out, "  top([\"<b>start</b><br>%s\"])\n", detail("do", start)[0])
		for i := range d.file.Nested(start) { // these diagrams come first
			fmt.Fprintf(&nesting, "  top -.-> g%d\n", i)
		}
	}
	// Names go only into quoted labels, since "end" and others are keywords.
	// They need no escaping: brainfile.CheckName allows nothing that Mermaid reads.
	for i, diagram := range diagrams {
		kind := "planner"
		if diagram.Machine {
			kind = "machine"
		}
		fmt.Fprintf(&out, "  subgraph g%d[\"%s %s\"]\n    direction LR\n", i, kind, diagram.Name)
		for j, node := range diagram.Nodes {
			label := strings.Join(slices.Concat([]string{"<b>" + node.Name + "</b>"}, node.Details), "<br>")
			fmt.Fprintf(&out, "    g%dn%d%s\n", i, j, fmt.Sprintf(mermaidShapes[node.Kind], label))
			for _, name := range node.Runs {
				fmt.Fprintf(&nesting, "  g%dn%d -.-> g%d\n", i, j, slices.IndexFunc(diagrams, func(g Diagram) bool { return g.Name == name }))
			}
		}
		for _, edge := range diagram.Edges {
			arrow := "-->"
			if edge.Label != "" {
				arrow += `|"` + edge.Label + `"|`
			}
			fmt.Fprintf(&out, "    g%dn%d %s g%dn%d\n", i, edge.From, arrow, i, edge.To)
		}
		out.WriteString("  end\n")
	}
	return out.String() + nesting.String()
}
