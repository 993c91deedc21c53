package influence

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/prefetch"
)

// Options are the numbers of a [Field]. Start from [DefaultOptions]: zero means
// zero here. None may be negative.
// The costs of the questions are in strengths: 1 is the danger at a source of strength 1.
type Options struct {
	Muted  bool `yaml:"muted" help:"Make every layer read zero; the questions then go by geometry alone"`
	Budget int  `yaml:"budget" help:"Cells of stamps drawn in a tick; one stamp always is" min:"1" max:"100000000"`

	HarmSpan   float64 `yaml:"harm_span" help:"Seconds over which remembered harm fades" min:"0" max:"86400"`
	HarmRadius float64 `yaml:"harm_radius" help:"Metres over which remembered harm spreads" min:"0" max:"1000"`
	HarmLimit  float64 `yaml:"harm_limit" help:"Most strength that harm gathers in one place" min:"0" max:"255"`
	TrendSpan  float64 `yaml:"trend_span" help:"Seconds between snapshots of the hostile layer" min:"0" max:"3600"`

	StepCost     float64 `yaml:"step_cost" help:"Cost of each metre walked to a place" min:"0" max:"100"`
	CoverCost    float64 `yaml:"cover_cost" help:"Cost of each metre walked to cover" min:"0" max:"100"`
	RouteCost    float64 `yaml:"route_cost" help:"Cost of each metre walked through a danger of 1" min:"0" max:"100"`
	Support      float64 `yaml:"support" help:"Worth of friendly influence, up to 1, at a place" min:"0" max:"100"`
	Anticipation float64 `yaml:"anticipation" help:"Cost of hostile influence that is growing at a place" min:"0" max:"100"`
	Distance     float64 `yaml:"distance" help:"Worth of each metre between a place to fall back to and the nearest threat" min:"0" max:"100"`
	Shelter      float64 `yaml:"shelter" help:"Worth of a place to fall back to that no threat can shoot at" min:"0" max:"100"`
}

// DefaultOptions returns the numbers of the stock brains.
func DefaultOptions() Options {
	return Options{
		Budget:   4096,
		HarmSpan: 20, HarmRadius: 4, HarmLimit: 2, TrendSpan: 1.5,
		StepCost: 0.01, CoverCost: 0.08, RouteCost: 0.02,
		Support: 0.3, Anticipation: 0.5, Distance: 0.06, Shelter: 0.3,
	}
}

// maxHarmSpots is the most places of harm remembered. The faintest is dropped first.
const maxHarmSpots = 8

// Field is the influence that one bot believes in. It is for one goroutine.
// The caller sets the sources of the first three layers, and [Field.Hurt] those
// of Harm. [Field.Update] replaces each layer's Update and CellsChanged. The
// bot itself does not belong in Friendly: it would be drawn to wherever it stands.
//
// Whole numbers that its methods return are in the units of [Layer.At].
type Field struct {
	Friendly, Hostile, Hazard, Harm *Layer

	storage   [4]Layer // of those four, so that they are loaded with the field
	options   Options
	terrain   *grid.Map
	now       float64
	nextLayer int // the layer whose queue is next
	harmSpots [maxHarmSpots]harmSpot

	older, newer sum // snapshots of Hostile
	snapshotAt   float64
}

// harmSpot is a place where the bot was hurt.
type harmSpot struct {
	pos            grid.Vec
	strength, time float64
	shown          float64 // the strength of its source in the layer
}

// NewField returns four layers with no sources. It reads terrain for as long as
// it is used; tell [Field.Update] of any change.
func NewField(terrain *grid.Map, options Options) *Field {
	empty := Layer{terrain: terrain, cache: cacheFor(terrain), muted: options.Muted}
	f := &Field{storage: [...]Layer{empty, empty, empty, empty}, options: options, terrain: terrain, snapshotAt: math.Inf(-1)}
	f.Friendly, f.Hostile, f.Hazard, f.Harm = &f.storage[0], &f.storage[1], &f.storage[2], &f.storage[3]
	return f
}

func (f *Field) layers() [4]*Layer { return [4]*Layer{f.Hazard, f.Hostile, f.Harm, f.Friendly} }

// Update is called once a tick, after the sources are set, with the game time
// in seconds and the cells of the map that changed. It fades harm, serves the
// layers' queues in turn within one budget, and takes the snapshots.
func (f *Field) Update(now float64, changed []grid.Cell) {
	f.now = now
	f.fadeHarm()
	layers, pending := f.layers(), 0
	for _, l := range layers {
		prefetch.Slice(l.stamps)
		l.CellsChanged(changed)
		pending += l.Pending()
	}
	for spent := 0; pending > 0 && spent < max(f.options.Budget, 1); f.nextLayer = (f.nextLayer + 1) % len(layers) {
		if l := layers[f.nextLayer]; l.Pending() > 0 {
			spent += l.applyNext()
			pending--
		}
	}
	for _, l := range layers {
		l.finishUpdate()
	}
	if math.Abs(now-f.snapshotAt) >= f.options.TrendSpan {
		f.older, f.newer, f.snapshotAt = f.newer, f.older, now
		f.newer.copyFrom(&f.Hostile.sum, f.terrain)
	}
}

// Rest lends the memory in which the layers were added up to other fields, until
// this one is next read. It changes no value. With many fields, call it at the
// end of each one's turn.
func (f *Field) Rest() {
	for _, l := range f.layers() {
		l.releaseTiles()
	}
	f.older.releaseTiles()
}

// Hurt remembers harm at pos, as of the last update. Harm near earlier harm adds to it.
func (f *Field) Hurt(pos grid.Vec, strength float64) {
	if !(strength > 0) {
		return
	}
	faintest := &f.harmSpots[0]
	for i := range f.harmSpots {
		spot := &f.harmSpots[i]
		if left := f.strengthLeft(spot); left > 0 && spot.pos.Dist(pos) <= f.options.HarmRadius/2 && f.terrain.ClearShot(spot.pos, pos) {
			spot.strength = min(left+strength, f.options.HarmLimit)
			spot.time = f.now
			return
		}
		if f.strengthLeft(spot) < f.strengthLeft(faintest) {
			faintest = spot
		}
	}
	*faintest = harmSpot{pos: pos, strength: min(strength, f.options.HarmLimit), time: f.now}
}

// strengthLeft returns what remains of a spot's strength. It falls in steps, so that
// the layer does not change in every tick.
func (f *Field) strengthLeft(spot *harmSpot) float64 {
	const steps = 16
	age := math.Abs(f.now - spot.time)
	if age >= f.options.HarmSpan {
		return 0
	}
	return spot.strength * math.Ceil(steps*(1-age/f.options.HarmSpan)) / steps
}

func (f *Field) fadeHarm() {
	for i := range f.harmSpots {
		spot := &f.harmSpots[i]
		if spot.strength == 0 {
			continue
		}
		switch left := f.strengthLeft(spot); {
		case left == 0:
			f.Harm.Remove(int64(i))
			*spot = harmSpot{}
		case left != spot.shown:
			f.Harm.Set(int64(i), spot.pos, Profile{Strength: left, Radius: f.options.HarmRadius})
			spot.shown = left
		}
	}
}

// Control returns friendly less hostile influence.
func (f *Field) Control(c grid.Cell) int { return f.Friendly.At(c) - f.Hostile.At(c) }

// Tension returns friendly plus hostile influence.
func (f *Field) Tension(c grid.Cell) int { return f.Friendly.At(c) + f.Hostile.At(c) }

// Danger returns the sum of the hostile, hazard and harm layers: what a path should pay for.
// It sums the cells round c as well, so it is the quick way to read a whole region.
func (f *Field) Danger(c grid.Cell) int {
	total := 0
	for _, l := range [...]*Layer{f.Hostile, f.Hazard, f.Harm} {
		if l.bounds.holds(c) { // [sum.at] written out, since searches spend much of their time here
			total += l.fromTile(c)
		}
	}
	return total
}

// Calm reports whether there is no source of [Field.Danger], so the shortest path is the safest.
func (f *Field) Calm() bool { return f.Hostile.Empty() && f.Hazard.Empty() && f.Harm.Empty() }

// Trend returns how much hostile influence in c has grown since the snapshot
// before last, which is between one and two [Options].TrendSpan old.
func (f *Field) Trend(c grid.Cell) int { return f.Hostile.at(c) - f.older.at(c) }
