package mapfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// Summary says what was read, for a person to check: the size, the share of
// each kind of cell, the regions, the objects, and what made the walls.
// Every line ends in a line feed.
func (m *Map) Summary() string {
	var out strings.Builder
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&out, "%-8s %s\n", label+":", textfile.OneLine(text))
		}
	}
	t := m.Terrain
	line("format", string(m.format))
	line("size", fmt.Sprintf("%d by %d cells of %g m (%g by %g m)",
		t.Width(), t.Height(), t.CellSize(), float64(t.Width())*t.CellSize(), float64(t.Height())*t.CellSize()))
	if m.Origin != (grid.Vec{}) {
		line("origin", fmt.Sprintf("%g, %g", m.Origin.X, m.Origin.Y))
	}
	line("walls", m.walls)
	line("cells", m.describeCells())
	line("regions", m.describeRegions())
	line("objects", m.describeObjects())
	for _, note := range slices.Concat(m.notes, m.misplacedObjects()) {
		line("note", note)
	}
	return out.String()
}

func (m *Map) describeCells() string {
	var parts []string
	letters := strings.Join(m.Terrain.Rows(), "")
	for i, terrain := range terrains {
		count := strings.Count(letters, terrain.String())
		parts = append(parts, fmt.Sprintf("%d %s (%s)", count, terrainWords[i], percent(count, len(letters))))
	}
	return strings.Join(parts, ", ")
}

func (m *Map) describeRegions() string {
	regions := m.regions()
	open := 0
	if len(regions) == 0 {
		return "0; a body can stand nowhere"
	}
	for _, region := range regions {
		open += region.cells
	}
	return fmt.Sprintf("%d; the largest has %d cells (%s of the open ones)", len(regions), regions[0].cells, percent(regions[0].cells, open))
}

func (m *Map) describeObjects() string {
	if len(m.Objects) == 0 {
		return "none"
	}
	counts := map[string]int{}
	for _, o := range m.Objects {
		counts[o.Name]++
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[name], name))
	}
	return strings.Join(parts, ", ")
}

// misplacedObjects names the first few objects that nobody in the largest region can walk to.
// A turret may well stand out of reach.
func (m *Map) misplacedObjects() []string {
	const maxNamed = 5
	if len(m.Objects) == 0 {
		return nil
	}
	f := newFlood(m.Terrain)
	if regions := m.regions(); len(regions) > 0 {
		f.fill(regions[0].first)
	}
	var notes []string
	for _, o := range m.Objects {
		c := m.Terrain.CellAt(o.Pos)
		if o.Name != "turret" && (!m.Terrain.Contains(c) || !f.reached[c.Y*m.Terrain.Width()+c.X]) {
			notes = append(notes, fmt.Sprintf("%s: the %s is outside the largest region", o.Source, o.Name))
		}
	}
	if len(notes) > maxNamed {
		notes = append(notes[:maxNamed], fmt.Sprintf("and so are %d more objects", len(notes)-maxNamed))
	}
	return notes
}

func percent(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole)) }
