package arena

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/protocol"
)

// maxObjects is the most spawns and fixtures that a map may define.
const maxObjects = 1024

// Maps names the maps that ship, for [LoadLevel].
var Maps = []string{"crossing", "foundry", "grove"}

// Level is a map made ready to play on. It never changes, so any number of
// games may share one.
type Level struct {
	terrain          *grid.Map
	spawns           [2][]grid.Vec
	fixtures         []protocol.Entity // the id of each is its index plus one
	ice              []protocol.Entity // for Options.Extras
	pickups, turrets []int             // indices into fixtures

	// Laid out when first needed, so that neither their cost nor their faults touch another mode.
	flags, zones func() ([]protocol.Entity, error)
}

// LoadLevel reads one of [Maps], or a map file, and makes a level of it.
func LoadLevel(nameOrPath string, seed uint64) (*Level, error) {
	m, err := mapfile.Load(nameOrPath)
	if err != nil {
		return nil, err
	}
	return NewLevel(m, seed)
}

// NewLevel turns a map's objects into spawns and entities. The seed places
// whatever a game needs and the map lacks.
func NewLevel(m *mapfile.Map, seed uint64) (*Level, error) {
	level, err := readLevel(m)
	if err != nil {
		return nil, err
	}
	if err := level.placeMissing(seed); err != nil {
		return nil, fmt.Errorf("%s: %w", m.Name, err)
	}
	level.index()
	return level, nil
}

// readLevel returns a level with nothing but the map's own objects.
func readLevel(m *mapfile.Map) (*Level, error) {
	level := &Level{terrain: m.Terrain}
	level.flags = sync.OnceValues(func() ([]protocol.Entity, error) { return level.layOutFlags(m.Objects) })
	level.zones = sync.OnceValues(func() ([]protocol.Entity, error) { return level.layOutZones(m.Objects) })
	var teamless []grid.Vec
	count := 0
	for _, object := range m.Objects {
		defaults := newEntity(protocol.Kind(object.Name), normalise(object.Properties["item"]))
		if defaults.Kind == "" {
			continue
		}
		entity, err := readObject(m.Terrain, object, defaults)
		if err != nil {
			return nil, err
		}
		count++
		if count > maxObjects {
			return nil, fmt.Errorf("%s: the limit is %d spawns, pickups and other things", object.Source, maxObjects)
		}
		switch side := slices.Index(Teams[:], entity.Team); {
		case entity.Kind != kindSpawn:
			level.fixtures = append(level.fixtures, entity)
		case side >= 0:
			level.spawns[side] = append(level.spawns[side], entity.Pos)
		default:
			teamless = append(teamless, entity.Pos)
		}
	}
	level.assignSpawns(teamless)
	return level, nil
}

// index gives the fixtures their ids, once all are placed.
func (l *Level) index() {
	for i := range l.fixtures {
		l.fixtures[i].ID = protocol.ID(i + 1)
		switch l.fixtures[i].Kind {
		case protocol.KindPickup:
			l.pickups = append(l.pickups, i)
		case protocol.KindTurret:
			l.turrets = append(l.turrets, i)
		}
	}
}

// assignSpawns gives spawns of no team to the one team that has none, or else
// half to each, split across the direction in which they are most spread.
func (l *Level) assignSpawns(spawns []grid.Vec) {
	if len(spawns) == 0 {
		return
	}
	for side := range Teams {
		if len(l.spawns[side]) == 0 && len(l.spawns[1-side]) > 0 {
			l.spawns[side] = spawns
			return
		}
	}
	furthest := func(from grid.Vec) grid.Vec {
		return slices.MaxFunc(spawns, func(a, b grid.Vec) int { return cmp.Compare(a.Dist(from), b.Dist(from)) })
	}
	end := furthest(spawns[0])
	axis := end.Sub(furthest(end))
	slices.SortStableFunc(spawns, func(a, b grid.Vec) int { return cmp.Compare(a.Dot(axis), b.Dot(axis)) })
	half := (len(spawns) + 1) / 2
	l.spawns[0] = append(l.spawns[0], spawns[:half]...)
	l.spawns[1] = append(l.spawns[1], spawns[half:]...)
}
