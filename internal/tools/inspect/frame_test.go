package inspect

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func enemyAt(id protocol.ID, x, y float64) protocol.Entity {
	return protocol.Entity{ID: id, Kind: protocol.KindPlayer, Team: "red", Pos: grid.Vec{X: x, Y: y}}
}

func TestTheConeAndWhiskersMeetTheKnownWalls(t *testing.T) {
	s := newStage(&Live{}, "Ash", stock("sentry"), drawn(room), grid.Vec{X: 2.5, Y: 1.3})
	s.think()
	scene := s.look(view{})
	if ahead := scene.Cone[1+coneRays/2]; math.Abs(float64(ahead[0])-9) > 1e-6 {
		t.Errorf("straight ahead the cone ends at %v, not at the wall", ahead)
	}
	for _, p := range scene.Cone {
		if p[0] < 2.5 || p[1] < 0.999 || p[1] > 3.001 {
			t.Fatalf("the cone reaches %v", p)
		}
	}
	left, right := scene.Whiskers[0], scene.Whiskers[1]
	if left.Feel != "solid" || left.Tip[1] >= 1 || right.Feel != "empty" || right.Tip[1] <= 1.3 {
		t.Errorf("the whiskers are %+v", scene.Whiskers)
	}
}

func TestAnEnemyOutOfSightFadesAndStillGivesHeat(t *testing.T) {
	s := standing(&Live{})
	s.batch.Roster = &protocol.Roster{Players: []protocol.Player{{ID: 2, Name: "Rook"}}}
	s.batch.Perception.Seen = []protocol.Entity{enemyAt(2, 8.5, 1.5)}
	s.think()
	if seen := s.look(view{}).Entities[0]; !seen.Visible || !seen.Hostile || seen.Name != "Rook" || seen.Confidence != 1 {
		t.Fatalf("in sight it is %+v", seen)
	}
	s.batch.Perception.Seen, s.batch.Perception.Self.Facing = nil, protocol.Some(math.Pi)
	for range 20 {
		s.think()
	}
	scene := s.look(view{layer: "control"})
	if m := scene.Entities[0]; m.Visible || m.Confidence <= 0 || m.Confidence >= 1 || math.Abs(float64(m.Age)-1) > 1e-6 {
		t.Errorf("a second later it is %+v", m)
	}
	want := s.probe.mind.Bot().Influence().Control(grid.Cell{X: 8, Y: 1})
	if got := scene.Map.Heat[1*scene.Map.Columns+8]; want >= 0 || int(got) != want {
		t.Errorf("control at its place is %d, and the bot has %d", got, want)
	}
}

func TestALearnedMapShowsOnlyWhatIsKnown(t *testing.T) {
	s := standing(&Live{})
	s.batch.Welcome.Map.Terrain = nil
	s.batch.Perception.Rays = []protocol.Ray{{Angle: 0, Distance: 6.5, Hit: grid.Solid}}
	s.think()
	m := s.look(view{}).Map
	if row := m.Letters[m.Columns : 2*m.Columns]; !m.Learning || row != "??.......#" || m.Letters[:m.Columns] != "??????????" {
		t.Errorf("the map is %q", m.Letters)
	}
}

func TestACellThatClosesIsToldFromTheGivenWalls(t *testing.T) {
	s := standing(&Live{})
	s.think(protocol.Event{Type: protocol.EventCells, Changes: []protocol.CellChange{{Cell: grid.Cell{X: 5, Y: 1}, Terrain: grid.Solid}}})
	if m := s.look(view{}).Map; m.Letters[m.Columns:2*m.Columns] != "#....!...#" {
		t.Errorf("the map is %q", m.Letters)
	}
}

func TestADetourIsShownBesideTheShortestPath(t *testing.T) {
	s := newStage(&Live{}, "Ash", stock("soldier"), must(grid.New(30, 21, 1)), grid.Vec{X: 3.5, Y: 10.5})
	s.batch.Perception.Seen = []protocol.Entity{{ID: 2, Kind: protocol.KindHazard, Pos: grid.Vec{X: 13.5, Y: 10.5}, Radius: 3}}
	for range 5 {
		s.think()
	}
	s.think(protocol.Event{Type: protocol.EventOrder, Order: protocol.OrderGoto, Pos: protocol.Some(grid.Vec{X: 23.5, Y: 10.5})})
	scene := s.look(view{})
	if scene.Trip == nil || scene.Trip.Shortest == nil || scene.Order.Word != protocol.OrderGoto {
		t.Fatalf("the trip is %+v, and the order %+v", scene.Trip, scene.Order)
	}
	taken, shortest := scene.Trip.Path, scene.Trip.Shortest
	if len(shortest.Points) != 2 || shortest.Points[1] != taken.Points[len(taken.Points)-1] || taken.Length < shortest.Length+0.8 {
		t.Errorf("it takes %+v, and the shortest is %+v", taken, shortest)
	}
}

// wanting has a goal that nothing can reach above one that it pursues.
const wanting = `
version: 1
schemes: {travel: {}}
conditions:
  rich: {constant: false}
  has_key: {constant: false}
  rested: {constant: false}
planners:
  main:
    goals:
      get_rich: {priority: 9, want: rich}
      rest: {priority: 1, want: rested}
    actions:
      rob: {needs: has_key, gives: rich, do: roam}
      stroll: {gives: rested, do: roam}
`

func TestABetterGoalSaysWhyItIsOutOfReach(t *testing.T) {
	s := newStage(&Live{}, "Ash", wanting, must(grid.New(60, 60, 1)), grid.Vec{X: 2.5, Y: 1.5})
	s.think()
	d := s.look(view{}).Decisions
	better, pursued := d.Planners[0].Goals[0], d.Planners[0].Goals[1]
	if better.Status != "out of reach" || !strings.Contains(better.Reason, "rob needs has_key") || pursued.Status != "pursued" {
		t.Errorf("the goals are %+v", d.Planners[0].Goals)
	}
	if !slices.Equal(d.Planners[0].Plan, []string{"stroll"}) || !slices.Contains(d.Conditions, condition{"has_key", true, false}) {
		t.Errorf("the decisions are %+v", d)
	}
}

// crowded is the largest map, with more landmarks than a frame holds.
func crowded() *stage {
	s := newStage(&Live{}, "Ash", stock("soldier"), must(grid.New(grid.MaxSide, grid.MaxSide, 1)), grid.Vec{X: 2000.5, Y: 30.5})
	for i := range 1000 {
		place := grid.Vec{X: float64(2 * i), Y: 40}
		s.batch.Welcome.Map.Landmarks = append(s.batch.Welcome.Map.Landmarks, protocol.Entity{ID: protocol.ID(10 + i), Kind: protocol.KindCampfire, Pos: place})
	}
	s.batch.Perception.Seen = []protocol.Entity{enemyAt(2, 2010, 30)}
	s.think()
	return s
}

func TestAFrameOfTheLargestMapIsSmall(t *testing.T) {
	s := crowded()
	for _, v := range []view{{}, {span: 40}, {span: 500}, {span: 1e9}, {span: 300, centre: protocol.Some(grid.Vec{X: -1e9, Y: 1e9})}} {
		v.layer = "danger"
		scene := s.look(v)
		m, at := scene.Map, v.centre.Or(s.batch.Perception.Self.Pos)
		x, y := min(max(int(at.X), 0), m.Width-1), min(max(int(at.Y), 0), m.Height-1)
		if x < m.Left || x >= m.Left+m.Columns*m.Stride || y < m.Top || y >= m.Top+m.Rows*m.Stride || m.Columns*m.Stride < min(int(v.span), m.Width) {
			t.Errorf("%+v is not covered by %d samples of %d cells from %d, %d", v, m.Columns, m.Stride, m.Left, m.Top)
		}
		if size := len(must(json.Marshal(scene))); size > 200_000 || len(scene.Entities) != maxEntities {
			t.Errorf("%+v: %d bytes and %d things", v, size, len(scene.Entities))
		}
		if !v.centre.Present && !slices.ContainsFunc(scene.Entities, func(t entity) bool { return t.Hostile }) {
			t.Errorf("%+v: the enemy near by made way for far landmarks", v)
		}
	}
}

func TestAnyNumberCanBeSent(t *testing.T) {
	got := string(must(json.Marshal([]decimal{decimal(math.NaN()), decimal(math.Inf(-1)), math.MaxFloat64, 1.23456})))
	if want := "[0,-1000000000000000,1000000000000000,1.235]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// BenchmarkCapture measures what one frame costs the bot.
func BenchmarkCapture(b *testing.B) {
	recorded := play("soldier", 300, false)
	arena := &observer{def: recorded.Brain, mind: recorded.NewMind(nil), timeline: timeline{texts: new(internTable)}}
	for _, batch := range recorded.Batches {
		arena.think(arena.mind, batch)
	}
	for name, o := range map[string]*observer{"arena": arena, "largest map": &crowded().probe.observer} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				o.capture(view{span: 1e9, layer: "danger"}, &protocol.Command{})
			}
		})
	}
}

// BenchmarkUnwatched measures what a probe adds to a tick while nobody looks.
func BenchmarkUnwatched(b *testing.B) {
	s := standing(&Live{})
	s.think()
	s.probe.Wrap(idleMind{})
	for b.Loop() {
		s.think()
	}
}
