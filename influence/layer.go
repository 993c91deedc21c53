// Package influence keeps influence maps: how strongly friends, enemies and
// hazards are felt in each cell of a [grid.Map].
//
// A [Layer] adds up sources, each of which spreads by walking distance, so walls
// hold it back. A [Field] is the four layers of one bot, and answers where to
// fall back, attack and take cover. Values are whole numbers, so the same
// sources always give the same layer, whatever came and went before.
package influence

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// maxSources is the most sources in a layer.
const maxSources = 4096

// lightCost is the budget charged for an update that needs no new stamp.
const lightCost = 16

// Layer is the sum of some sources. Changes wait in a queue, and what [Layer.At]
// reads changes only in [Layer.Update], by whole sources.
//
// A layer is for one goroutine, even to read. If its map is a [grid.Map.Fork],
// it shares stamps with all layers on forks of the same base, which changes
// nothing but the speed.
type Layer struct {
	sum     // stamps[i] belongs to sources[i]
	terrain *grid.Map
	cache   *stampCache // nil unless terrain is a fork
	ids     []int64     // sorted
	places  []int32     // places[i] is the index in sources of ids[i]
	sources []source
	queue   []int64 // ids, each once, oldest first
	applied int     // of queue, in the update under way
	buffers [][]uint8
	muted   bool
}

// source is what the caller last asked for.
type source struct {
	id      int64
	key     stampKey
	weight  uint16 // 0 once removed
	queued  bool
	redraw  bool // the placed stamp is of another key, or an older map
	renewed bool // set since the last sweep
}

// NewLayer returns a layer with no sources. It reads terrain for as long as it
// is used; tell [Layer.CellsChanged] of any change.
func NewLayer(terrain *grid.Map) *Layer {
	return &Layer{terrain: terrain, cache: cacheFor(terrain)}
}

// At returns the influence in c, from 0 to 65,535. See [Unit].
func (l *Layer) At(c grid.Cell) int { return l.atSingleCell(c) }

// Empty reports whether the layer has no source in effect, and so reads 0 everywhere.
func (l *Layer) Empty() bool { return l.bounds.empty() }

// Pending returns the number of sources that wait for an update.
func (l *Layer) Pending() int { return len(l.queue) - l.applied }

// Set adds a source, or replaces the one with that id. It queues nothing if the
// source is in the same cell with the same profile. A source with no strength,
// or off the map, is removed. A layer holds 4,096 sources, and ignores further ones.
func (l *Layer) Set(id int64, pos grid.Vec, profile Profile) {
	cell := l.terrain.CellAt(pos)
	weight := quantise(profile.Strength*Unit, math.MaxUint16)
	if weight == 0 || l.muted || !l.terrain.Contains(cell) {
		l.Remove(id)
		return
	}
	key := stampKey{int16(cell.X), int16(cell.Y), profile.shape(l.terrain.CellSize())}
	rank, found := slices.BinarySearch(l.ids, id)
	if !found {
		if len(l.ids) == maxSources {
			return
		}
		l.ids = slices.Insert(l.ids, rank, id)
		l.places = slices.Insert(l.places, rank, int32(len(l.sources)))
		l.sources = append(l.sources, source{id: id, redraw: true})
		l.stamps = append(l.stamps, placedStamp{})
	}
	i := int(l.places[rank])
	s := &l.sources[i]
	s.renewed = true
	if s.key != key || s.weight != weight {
		s.redraw = s.redraw || s.key != key
		s.key, s.weight = key, weight
		l.enqueue(i)
	}
}

// Remove takes a source away, if there is one with that id.
func (l *Layer) Remove(id int64) {
	if rank, found := slices.BinarySearch(l.ids, id); found {
		i := int(l.places[rank])
		l.sources[i].weight = 0
		l.enqueue(i)
	}
}

// Sweep removes the sources that were not [Layer.Set] since the last sweep. A
// caller that sets all it knows and then sweeps need not track what has gone.
func (l *Layer) Sweep() {
	for i := range l.sources {
		s := &l.sources[i]
		if !s.renewed {
			s.weight = 0
			l.enqueue(i)
		}
		s.renewed = false
	}
}

// CellsChanged queues the sources that reach any of the cells and, if those are
// many, some that only come near. Call it whenever the map changes.
func (l *Layer) CellsChanged(cells []grid.Cell) {
	switch {
	case len(cells) == 0 || len(l.sources) == 0:
	case len(cells) <= fewCells:
		l.redrawWhere(func(b box) bool { return slices.ContainsFunc(cells, b.holds) })
	default:
		var blocks blockSet
		for _, c := range cells {
			if l.terrain.Contains(c) {
				blocks.add(c)
			}
		}
		l.redrawWhere(blocks.overlaps)
	}
}

func (l *Layer) redrawWhere(changed func(box) bool) {
	for i := range l.sources {
		if s := &l.sources[i]; !s.redraw && changed(l.stamps[i].box) {
			s.redraw = true
			l.enqueue(i)
		}
	}
}

// Update applies queued changes, oldest first, until the budget is spent, and
// returns what it spent. A stamp costs the cells of its square, cached or not.
// The last one may overspend, so any budget above 0 makes progress.
func (l *Layer) Update(budget int) (spent int) {
	for spent < budget && l.Pending() > 0 {
		spent += l.applyNext()
	}
	l.finishUpdate()
	return spent
}

func (l *Layer) enqueue(i int) {
	if s := &l.sources[i]; !s.queued {
		s.queued = true
		l.queue = append(l.queue, s.id)
	}
}

// applyNext applies the oldest queued change and returns its cost.
func (l *Layer) applyNext() int {
	rank, _ := slices.BinarySearch(l.ids, l.queue[l.applied])
	i := l.places[rank]
	l.applied++
	s, stamp := &l.sources[i], &l.stamps[i]
	s.queued, stamp.weight = false, s.weight
	switch {
	case s.weight == 0:
		l.recycle(stamp)
		l.drop(rank)
	case s.redraw:
		s.redraw = false
		l.draw(stamp, s.key)
		return max(s.key.area(), lightCost)
	}
	return lightCost
}

// drop forgets the source of ids[rank]. The last source takes its place, so that none is shifted.
func (l *Layer) drop(rank int) {
	i, last := l.places[rank], len(l.sources)-1
	lastRank, _ := slices.BinarySearch(l.ids, l.sources[last].id)
	l.places[lastRank] = i
	l.sources[i], l.stamps[i] = l.sources[last], l.stamps[last]
	l.sources = l.sources[:last]
	l.stamps = slices.Delete(l.stamps, last, last+1)
	l.ids = slices.Delete(l.ids, rank, rank+1)
	l.places = slices.Delete(l.places, rank, rank+1)
}

func (l *Layer) finishUpdate() {
	if l.applied > 0 {
		l.queue = slices.Delete(l.queue, 0, l.applied)
		l.applied = 0
		l.stampsChanged(l.terrain)
	}
}

func (l *Layer) draw(stamp *placedStamp, key stampKey) {
	b := key.box()
	stamp.box = b
	if l.cache != nil && !l.terrain.ChangedWithin(
		grid.Cell{X: int(b.left), Y: int(b.top)}, grid.Cell{X: int(b.right) - 1, Y: int(b.bottom) - 1}) {
		if shares := l.cache.get(l.terrain, key); shares != nil {
			l.recycle(stamp)
			stamp.shares, stamp.shared = shares, true
			return
		}
	}
	if last := len(l.buffers) - 1; stamp.own == nil && last >= 0 {
		stamp.own = l.buffers[last]
		l.buffers = l.buffers[:last]
	}
	stamp.own = drawStamp(stamp.own, l.terrain, key)
	stamp.shares, stamp.shared = stamp.own, false
}

// recycle keeps a stamp's own memory for another.
func (l *Layer) recycle(stamp *placedStamp) {
	if stamp.own != nil {
		l.buffers = append(l.buffers, stamp.own)
		stamp.own = nil
	}
}
