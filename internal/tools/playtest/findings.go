package playtest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/protocol"
)

const (
	maxPerKind        = 3  // findings of one kind on one map
	maxItemFindings   = 8  // the other items that nobody took are only drawn
	minMissedArea     = 12 // square metres; every map has smaller corners
	itemMatchDistance = 2  // metres by which a game may have moved a pickup of the map's file
)

// findingKind is also a finding's class in the style sheet.
type findingKind string

const (
	kindTrap      findingKind = "trap"
	kindShutIn    findingKind = "shut-in"
	kindStuck     findingKind = "stuck"
	kindWalledOff findingKind = "walled-off"
	kindDeaths    findingKind = "deaths"
	kindMissed    findingKind = "missed"
	kindItem      findingKind = "item"
)

// finding is a place on a map that deserves a look.
type finding struct {
	kind          findingKind
	pos           grid.Vec
	title, detail string
	name          string     // the server's name for an item
	example       occurrence // empty unless the finding is about bots
}

// analysis is a map's data with all that is derived from it. No bot may be playing on it.
type analysis struct {
	*mapData
	file    *mapfile.Map // nil if the map is unknown
	guessed bool         // the file was chosen only for its walls
	reach   []reach
	items   []*item // in reading order
}

// analyses returns the maps that were played: known ones by name, then the others.
func (s *Survey) analyses() (analyses []*analysis) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, data := range s.played {
		one := &analysis{mapData: data, file: s.files[data.terrain], guessed: s.guessed[data.terrain], reach: data.reachOfCells()}
		one.listItems()
		if slices.Contains(one.reach, reached) {
			analyses = append(analyses, one)
		}
	}
	slices.SortStableFunc(analyses, func(a, b *analysis) int {
		switch {
		case a.file != nil && b.file != nil:
			return cmp.Compare(a.file.Name, b.file.Name)
		case a.file != nil:
			return -1
		case b.file != nil:
			return 1
		}
		return 0
	})
	return analyses
}

// listItems joins the pickups that the server showed with those of the file that it did not.
func (s *analysis) listItems() {
	shown := slices.Collect(maps.Values(*s.mapData.items.Load()))
	s.items = shown
	if s.file != nil {
		for _, object := range s.file.Objects {
			name := strings.TrimSpace(object.Properties["item"])
			same := func(it *item) bool {
				return it.pos.Dist(object.Pos) <= itemMatchDistance && (name == "" || strings.EqualFold(it.name, name))
			}
			if object.Name == string(protocol.KindPickup) && len(s.items) < maxItems && !slices.ContainsFunc(shown, same) {
				s.items = append(s.items, &item{name: name, pos: object.Pos})
			}
		}
	}
	slices.SortFunc(s.items, func(a, b *item) int {
		return cmp.Or(cmp.Compare(a.pos.Y, b.pos.Y), cmp.Compare(a.pos.X, b.pos.X), cmp.Compare(a.name, b.name))
	})
}

// findings lists the likely faults of the map first.
func (s *analysis) findings() []finding {
	walledOff, untaken := s.itemFindings()
	return slices.Concat(s.traps(), s.shutIn(), s.stuckSpots(), walledOff, s.walledOffAreas(), s.carrierDeathSpots(), s.deadliest(), s.missedAreas(), untaken)
}

func (s *analysis) traps() (found []finding) {
	for _, killer := range []protocol.Kind{protocol.KindHazard, protocol.KindTurret, protocol.KindMonster} {
		for _, spot := range s.hotspots(s.deaths.byBin(string(killer)), 2) {
			found = append(found, finding{
				kind: kindTrap, pos: spot.pos, example: spot.example, title: fmt.Sprintf("A %s kills here", killer),
				detail: fmt.Sprintf("%d of %d deaths.", spot.count, s.deaths.total()),
			})
		}
	}
	return found
}

// deadliest finds where most bots were killed by players or by unknown causes. traps covers the other causes.
func (s *analysis) deadliest() []finding {
	spots := s.hotspots(s.deaths.byBin(string(protocol.KindPlayer), ""), 3)
	if len(spots) == 0 {
		return nil
	}
	return []finding{{
		kind: kindDeaths, pos: spots[0].pos, example: spots[0].example, title: "Many bots fall here",
		detail: fmt.Sprintf("%d of %d deaths.", spots[0].count, s.deaths.total()),
	}}
}

func (s *analysis) stuckSpots() (found []finding) {
	for _, spot := range s.hotspots(s.stuck.byBin(), 2) {
		found = append(found, finding{
			kind: kindStuck, pos: spot.pos, example: spot.example, title: "Bots get stuck here",
			detail: fmt.Sprintf("%d of %d times.", spot.count, s.stuck.total()),
		})
	}
	return found
}

// shutIn finds the regions that bots were in, other than the largest.
func (s *analysis) shutIn() (found []finding) {
	areas := s.largestAreas(1+maxPerKind, func(cell int32) bool { return s.reach[cell] == reached || s.reach[cell] == missed })
	for _, a := range areas[1:] {
		found = append(found, finding{
			kind: kindShutIn, pos: a.pos, title: "Bots were shut in", detail: formatArea(a.squareMetres) + " with no way to the rest of the map.",
		})
	}
	return found
}

func (s *analysis) walledOffAreas() (found []finding) {
	if s.terrain == nil { // on a learned map, such ground may be the inside of a wall
		return nil
	}
	holdsItem := func(a area) bool { // and so has a finding already
		return slices.ContainsFunc(s.items, func(it *item) bool { return s.walledOff(it) && it.pos.Dist(a.pos) <= reachMetres })
	}
	for _, a := range s.largestAreas(maxPerKind, func(cell int32) bool { return s.reach[cell] == cutOff }) {
		if a.squareMetres >= minMissedArea/3 && !holdsItem(a) {
			found = append(found, finding{kind: kindMissed, pos: a.pos, title: "Walled-off ground", detail: formatArea(a.squareMetres) + " with no way in."})
		}
	}
	return found
}

func (s *analysis) missedAreas() (found []finding) {
	for _, a := range s.largestAreas(maxPerKind, func(cell int32) bool { return s.reach[cell] == missed }) {
		if a.squareMetres >= minMissedArea {
			found = append(found, finding{kind: kindMissed, pos: a.pos, title: "Never reached", detail: formatArea(a.squareMetres) + " that no bot went near."})
		}
	}
	return found
}

// walledOff reports whether an item is off the map, or in ground with no way in
// or in a wall, and too far from open ground to be touched from there.
func (s *analysis) walledOff(it *item) bool {
	cell, onMap := s.cellAt(it.pos)
	if !onMap || s.reach[cell] != blocked {
		return !onMap || s.reach[cell] == cutOff
	}
	beside := s.neighbours(int32(cell))
	return s.terrainAt(cell) == grid.Solid || !slices.ContainsFunc(beside[:], func(next int32) bool {
		return (s.reach[next] == reached || s.reach[next] == missed) && s.cell <= 2*itemRadius
	})
}

func (s *analysis) itemFindings() (walledOff, untaken []finding) {
	for _, it := range s.items {
		if it.taken.Load() {
			continue
		}
		f := finding{kind: kindItem, pos: it.pos, title: "Never picked up", name: cmp.Or(it.name, "pickup")}
		switch cell, _ := s.cellAt(it.pos); {
		case s.walledOff(it):
			f.kind = kindWalledOff
			f.title = "Walled-off pickup"
			f.detail = "No way leads to it from where the bots were."
			walledOff = append(walledOff, f)
			continue
		case s.reach[cell] == reached:
			f.detail = "Bots came near and left it."
		default:
			f.detail = "No bot went near."
		}
		untaken = append(untaken, f)
	}
	walledOff = walledOff[:min(len(walledOff), maxItemFindings)]
	return walledOff, untaken[:min(len(untaken), maxItemFindings-len(walledOff))]
}

func formatArea(squareMetres float64) string {
	if squareMetres < 1 {
		return fmt.Sprintf("%.2g m²", squareMetres)
	}
	return fmt.Sprintf("%.0f m²", squareMetres)
}
