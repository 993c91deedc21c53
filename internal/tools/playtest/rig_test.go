package playtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func at(x, y float64) grid.Vec { return grid.Vec{X: x, Y: y} }

func welcomeTo(rows string, landmarks ...protocol.Entity) *protocol.Welcome {
	terrain := must(grid.FromRows(strings.Fields(rows), 1))
	return &protocol.Welcome{
		ID: 1, TickRate: 20, Rules: protocol.DefaultRules(),
		Map: protocol.WorldMap{Width: terrain.Width(), Height: terrain.Height(), Cell: 1, Terrain: terrain, Landmarks: landmarks},
	}
}

func field(width, height int) string { return strings.Repeat(strings.Repeat(".", width)+"\n", height) }

func pickup(name string, pos grid.Vec) protocol.Entity {
	return protocol.Entity{ID: 50, Kind: protocol.KindPickup, Item: name, Pos: pos}
}

// puppet shows a tracker a body that the test moves.
type puppet struct {
	*Tracker
	batch protocol.Batch
}

func newPuppet(survey *Survey, name string, welcome *protocol.Welcome) *puppet {
	p := &puppet{Tracker: survey.Tracker(name, nil)}
	p.batch.Welcome, p.batch.Perception.Self.ID = welcome, welcome.ID
	return p
}

func (p *puppet) step(pos grid.Vec, health float64, seen []protocol.Entity, events ...protocol.Event) {
	now := &p.batch.Perception
	now.Tick++
	now.Self.Pos, now.Self.HP, now.Seen, now.Events = pos, protocol.Some(health), seen, events
	p.Observe(&p.batch)
	p.batch.Welcome = nil
}

func (p *puppet) stand(pos grid.Vec, seen ...protocol.Entity) { p.step(pos, 100, seen) }

func (p *puppet) die(pos grid.Vec, by protocol.ID) {
	p.stand(pos)
	p.step(pos, 0, nil, protocol.Event{Type: protocol.EventDied, ID: 1, By: by})
	p.step(pos, 0, nil)
}

func ofKind(s *analysis, kind findingKind) []finding {
	return slices.DeleteFunc(s.findings(), func(f finding) bool { return f.kind != kind })
}

// wantOne fails unless just one finding is of that kind, and within so many metres of pos.
func wantOne(t *testing.T, s *analysis, kind findingKind, pos grid.Vec, metres float64) finding {
	t.Helper()
	found := ofKind(s, kind)
	if len(found) != 1 || found[0].pos.Dist(pos) > metres {
		t.Fatalf("want one %s at %v in %+v", kind, pos, s.findings())
	}
	return found[0]
}
