// Package playtest watches where bots go, die and get stuck, and makes one
// self-contained HTML page of that and of the run's verdict.
//
// A [Survey] holds what all bots found, in memory that depends on the maps and
// not on the number of bots or the length of the run. Each bot has a [Tracker].
package playtest

import (
	"math"
	"slices"
	"sync"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/protocol"
)

// maxMaps is how many maps a survey takes. Play on any later one is left out.
const maxMaps = 16

// Survey is what the bots of a run found on each map. Its zero value is ready,
// and any goroutine may use it.
type Survey struct {
	// Redact, if set, removes secrets from text that came from a server.
	Redact func(string) string

	mu       sync.Mutex
	files    map[*grid.Map]*mapfile.Map // by interned terrain
	guessed  map[*grid.Map]bool         // likewise: the file only may be the server's
	played   []*mapData                 // in the order of first play
	overflow bool
}

// Describe registers a map's file. If that terrain is played, the report has its
// name and origin, and also the pickups that no bot was told of.
func (s *Survey) Describe(file *mapfile.Map) { s.describe(file, false) }

// Recognize is Describe for a file that nobody has named as the server's, and
// which is taken for it if their walls are the same.
func (s *Survey) Recognize(file *mapfile.Map) { s.describe(file, true) }

func (s *Survey) describe(file *mapfile.Map, guessed bool) {
	terrain := grid.Intern(file.Terrain)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files == nil {
		s.files = map[*grid.Map]*mapfile.Map{}
		s.guessed = map[*grid.Map]bool{}
	}
	s.files[terrain] = file
	s.guessed[terrain] = guessed
}

// mapKey tells maps apart, since a welcome does not name its own.
type mapKey struct {
	terrain       *grid.Map // nil for a map that bots must learn
	width, height int
	cell          float64 // metres
	landmarkHash  uint64  // for a map without terrain, a hash of the landmarks that never change
}

func keyOf(world *protocol.WorldMap) mapKey {
	if m := world.Terrain; m != nil {
		return mapKey{terrain: m, width: m.Width(), height: m.Height(), cell: m.CellSize()}
	}
	key := mapKey{width: world.Width, height: world.Height, cell: world.Cell}
	for i := range world.Landmarks {
		if e := &world.Landmarks[i]; e.Kind == protocol.KindWaypoint || e.Kind == protocol.KindCampfire || e.Kind == protocol.KindDepot {
			key.landmarkHash += math.Float64bits(e.Pos.X*math.Pi + e.Pos.Y*math.E) // a sum, so that their order does not matter
		}
	}
	return key
}

// dataFor returns the data of a world's map, or nil if it can have none.
func (s *Survey) dataFor(world *protocol.WorldMap) *mapData {
	key := keyOf(world)
	if min(key.width, key.height) < 1 || max(key.width, key.height) > grid.MaxSide || !(key.cell > 0) {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	find := func() int {
		return slices.IndexFunc(s.played, func(other *mapData) bool { return other.mapKey == key })
	}
	i := find()
	if i < 0 && key.terrain != nil {
		key.terrain = grid.Intern(key.terrain) // this reads the whole map, so it is tried second
		i = find()
	}
	switch {
	case i >= 0:
		return s.played[i]
	case len(s.played) == maxMaps:
		s.overflow = true
		return nil
	}
	s.played = append(s.played, newMapData(key))
	return s.played[len(s.played)-1]
}

func (s *Survey) redact(text string) string {
	if s.Redact == nil {
		return text
	}
	return s.Redact(text)
}
