package perception_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

const (
	tickRate = 20
	degree   = math.Pi / 180
)

func at(x, y float64) grid.Vec { return grid.Vec{X: x, Y: y} }

func cell(x, y int) grid.Cell { return grid.Cell{X: x, Y: y} }

func open(width, height int) []string {
	return slices.Repeat([]string{strings.Repeat(".", width)}, height)
}

func enemy(id protocol.ID, pos grid.Vec) protocol.Entity {
	return protocol.Entity{ID: id, Kind: protocol.KindPlayer, Team: "red", Pos: pos}
}

func thing(id protocol.ID, kind protocol.Kind, pos grid.Vec) protocol.Entity {
	return protocol.Entity{ID: id, Kind: kind, Pos: pos}
}

func welcomeTo(t testing.TB, rows ...string) *protocol.Welcome {
	t.Helper()
	terrain, err := grid.FromRows(rows, 1)
	if err != nil {
		t.Fatal(err)
	}
	return &protocol.Welcome{
		ID: 1, Team: "blue", TickRate: tickRate, Rules: protocol.DefaultRules(),
		Map: protocol.WorldMap{Width: terrain.Width(), Height: terrain.Height(), Cell: 1, Terrain: terrain},
	}
}

func withoutMap(welcome *protocol.Welcome) *protocol.Welcome {
	blind := *welcome
	blind.Map.Terrain = nil
	return &blind
}

// scene is a blue bot on a server that sends everything. Events last one tick.
type scene struct {
	*perception.World
	protocol.Perception
}

func newScene(t testing.TB, welcome *protocol.Welcome, options perception.Options, pos grid.Vec) *scene {
	t.Helper()
	world, err := perception.New(welcome, options)
	if err != nil {
		t.Fatal(err)
	}
	s := &scene{World: world}
	s.Perception.Self.Entity = protocol.Entity{ID: 1, Kind: protocol.KindPlayer, Team: "blue", Pos: pos}
	return s
}

// inField puts the bot at (20.5, 20.5) in the open, facing right.
func inField(t testing.TB) *scene {
	return newScene(t, welcomeTo(t, open(60, 40)...), perception.Options{}, at(20.5, 20.5))
}

func (s *scene) body() *protocol.Self { return &s.Perception.Self }

func (s *scene) face(angle float64) { s.body().Facing = protocol.Some(angle) }

func (s *scene) step(seen ...protocol.Entity) {
	s.Tick++
	s.Seen = seen
	s.Update(&s.Perception)
	s.Events = nil
}

func (s *scene) run(seconds float64, seen ...protocol.Entity) {
	for range int(math.Round(seconds * tickRate)) {
		s.step(seen...)
	}
}

func (s *scene) sees(e protocol.Entity) bool {
	s.step(e)
	m := s.Recall(e.ID)
	return m != nil && m.Visible
}

func (s *scene) ids() []protocol.ID {
	var ids []protocol.ID
	for _, m := range s.Memories() {
		ids = append(ids, m.ID)
	}
	return ids
}
