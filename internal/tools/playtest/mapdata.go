package playtest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// Limits of one map's data.
const (
	maxBinsAcross = 256
	maxItems      = 1024
	maxMarks      = 256
)

// mapData is what all bots found on one map. What a steady tick touches is
// atomic, so bots do not wait for each other.
type mapData struct {
	mapKey
	binCells            int // the side of a bin of the heat maps
	binColumns, binRows int

	millis        []atomic.Int64 // time spent in each bin
	carriedMillis []atomic.Int64 // of that, with a flag
	visited       cellSet
	solid, low    cellSet                           // as learned, on a map without terrain
	items         atomic.Pointer[map[itemKey]*item] // replaced, never changed

	mu                           sync.Mutex
	deaths, carrierDeaths, stuck incidents
	marks                        []mark
	sides                        map[string]*side // by team
}

// mark is a hazard, a turret or an objective that everyone knows from the start.
type mark struct {
	kind   protocol.Kind
	pos    grid.Vec
	radius float64
}

func newMapData(key mapKey) *mapData {
	s := &mapData{mapKey: key, deaths: incidents{}, carrierDeaths: incidents{}, stuck: incidents{}, sides: map[string]*side{}}
	side := max(key.width, key.height)
	cells := key.width * key.height
	s.binCells = max(divideUp(side, maxBinsAcross), min(int(1/key.cell), side)) // about a metre, or more
	s.binColumns, s.binRows = divideUp(key.width, s.binCells), divideUp(key.height, s.binCells)
	s.millis = make([]atomic.Int64, s.binColumns*s.binRows)
	s.carriedMillis = make([]atomic.Int64, len(s.millis))
	s.visited = newCellSet(cells)
	if key.terrain == nil {
		s.solid, s.low = newCellSet(cells), newCellSet(cells)
	}
	s.items.Store(&map[itemKey]*item{})
	return s
}

// markAll marks those of some entities that are of certain kinds.
func (s *mapData) markAll(entities []protocol.Entity, kinds ...protocol.Kind) {
	for i := range entities {
		if e := &entities[i]; slices.Contains(kinds, e.Kind) {
			s.mark(mark{e.Kind, e.Pos, e.Radius})
		}
	}
}

func (s *mapData) mark(m mark) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.marks) < maxMarks && !slices.Contains(s.marks, m) {
		s.marks = append(s.marks, m)
	}
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// cellAt returns the index of the cell that holds pos, or false off the map.
func (s *mapData) cellAt(pos grid.Vec) (int, bool) {
	x, y := pos.X/s.cell, pos.Y/s.cell
	if x >= 0 && y >= 0 && x < float64(s.width) && y < float64(s.height) {
		return int(y)*s.width + int(x), true
	}
	return 0, false
}

func (s *mapData) centre(cell int) grid.Vec {
	return grid.Vec{X: float64(cell%s.width) + 0.5, Y: float64(cell/s.width) + 0.5}.Scale(s.cell)
}

func (s *mapData) binOf(cell int) int {
	return cell/s.width/s.binCells*s.binColumns + cell%s.width/s.binCells
}

func (s *mapData) binMetres() float64 { return float64(s.binCells) * s.cell }

func (s *mapData) visit(pos grid.Vec, millis int64) {
	if cell, ok := s.cellAt(pos); ok {
		s.visited.add(cell)
		s.millis[s.binOf(cell)].Add(millis)
	}
}

// learn records a wall permanently, since a bot forgets one that it only bumped
// into. A wrong one is ignored once any bot has stood there.
func (s *mapData) learn(c grid.Cell, terrain grid.Terrain) {
	switch terrain {
	case grid.Solid:
		s.solid.add(c.Y*s.width + c.X)
	case grid.Low:
		s.low.add(c.Y*s.width + c.X)
	}
}

// terrainAt returns what fills a cell. One that a bot stood in is open, as a door may be.
func (s *mapData) terrainAt(cell int) grid.Terrain {
	terrain := grid.Empty
	switch {
	case s.terrain != nil:
		terrain = s.terrain.At(grid.Cell{X: cell % s.width, Y: cell / s.width})
	case s.low.has(cell):
		terrain = grid.Low
	case s.solid.has(cell):
		terrain = grid.Solid
	}
	if terrain.StopsBodies() && s.visited.has(cell) {
		return grid.Empty
	}
	return terrain
}

// incidents are deaths, or times that bots got stuck.
type incidents map[incidentKey]incident

type incidentKey struct {
	bin   int
	cause string // the kind of a killer, or "" for any other
}

type incident struct {
	count   int
	example occurrence
}

// occurrence says where to look in a recording.
type occurrence struct {
	tick int64
	bot  string
}

// add keeps the earlier example, so the order in which bots report does not matter.
func (i *incident) add(more incident) {
	if i.count == 0 || cmp.Or(cmp.Compare(more.example.tick, i.example.tick), cmp.Compare(more.example.bot, i.example.bot)) < 0 {
		i.example = more.example
	}
	i.count += more.count
}

// record adds an incident. One off the map counts at the nearest edge.
func (s *mapData) record(list incidents, pos grid.Vec, cause string, seen occurrence) {
	clamp := func(metres float64, cells int) float64 { return min(max(metres, 0), (float64(cells)-0.5)*s.cell) }
	cell, _ := s.cellAt(grid.Vec{X: clamp(pos.X, s.width), Y: clamp(pos.Y, s.height)})
	key := incidentKey{s.binOf(cell), cause}
	s.mu.Lock()
	defer s.mu.Unlock()
	list.add(key, incident{1, seen})
}

func (list incidents) add(key incidentKey, more incident) {
	sum := list[key]
	sum.add(more)
	list[key] = sum
}

// item is a place where one sort of pickup appears. Ids are of no use, since
// many games give a new one each time.
type item struct {
	name  string
	pos   grid.Vec
	taken atomic.Bool
}

type itemKey struct {
	name string
	x, y float64 // whole metres
}

// itemOf returns a pickup's item, or nil once the map has too many.
func (s *mapData) itemOf(pickup *protocol.Entity) *item {
	key := itemKey{pickup.Item, math.Floor(pickup.Pos.X), math.Floor(pickup.Pos.Y)}
	if items := *s.items.Load(); items[key] != nil || len(items) == maxItems {
		return items[key]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	items := maps.Clone(*s.items.Load())
	if items[key] == nil && len(items) < maxItems {
		items[key] = &item{name: pickup.Item, pos: pickup.Pos}
		s.items.Store(&items)
	}
	return items[key]
}

// cellSet is a set of cell indices that any goroutine may add to.
type cellSet []atomic.Uint64

func newCellSet(cells int) cellSet { return make(cellSet, divideUp(cells, 64)) }

func (s cellSet) has(cell int) bool { return s[cell/64].Load()>>(cell%64)&1 != 0 }

func (s cellSet) add(cell int) {
	if !s.has(cell) {
		s[cell/64].Or(1 << (cell % 64))
	}
}
