package arena

import (
	"math"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/protocol"
)

const legend = `version: 1
legend:
  B: spawn team=blue
  R: spawn team=red
  s: spawn
  a: pickup item=ammo
  h: pickup item=health
  m: pickup item=medkit
  p: pickup item=power
  T: turret
  U: turret team=red hp=40
  X: hazard
  t: resource amount=7
  D: depot
  S: site amount=2 team=blue
  b: flag team=blue
  r: flag team=red
  z: zone radius=2
map:
`

func parse(t testing.TB, rows ...string) *mapfile.Map {
	t.Helper()
	m, err := mapfile.Parse("test.txt", legend+strings.Join(rows, "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// scene is a game on a map that has only what is drawn in it.
type scene struct {
	*Game
	t *testing.T
}

func newScene(t *testing.T, options Options, rows ...string) scene {
	t.Helper()
	level, err := readLevel(parse(t, rows...))
	if err != nil {
		t.Fatal(err)
	}
	for side := range Teams {
		if len(level.spawns[side]) == 0 {
			level.spawns[side] = []grid.Vec{{X: 0.5, Y: 0.5}}
		}
	}
	level.index()
	return scene{New(level, options), t}
}

func open(width, height int) []string {
	rows := make([]string, height)
	for i := range rows {
		rows[i] = strings.Repeat(".", width)
	}
	return rows
}

func at(x, y float64) grid.Vec { return grid.Vec{X: x, Y: y} }

func (s scene) enter(role protocol.Role, team string, pos grid.Vec, facing float64) *player {
	p := s.player(s.Join(Entrant{Name: team, Kind: role, Team: team}))
	p.Pos, p.Facing.Value = pos, facing
	return p
}

func (s scene) bot(team string, pos grid.Vec, facing float64) *player {
	return s.enter(protocol.RoleBot, team, pos, facing)
}

func (s scene) human(team string, pos grid.Vec) *player {
	return s.enter(protocol.RoleHuman, team, pos, 0)
}

func (s scene) send(p *player, command protocol.Command) { s.Command(p.ID, &command) }

func (s scene) do(p *player, verb protocol.Verb, target protocol.ID) {
	s.send(p, protocol.Command{Act: protocol.Act{Do: verb, Target: target}})
	s.Step()
}

func (s scene) run(ticks int) {
	for range ticks {
		s.Step()
	}
}

func (s scene) view(p *player) *protocol.Perception {
	var view protocol.Perception
	s.Perceive(p.ID, &view)
	return &view
}

func (s scene) sees(p *player, id protocol.ID) bool {
	for _, e := range s.view(p).Seen {
		if e.ID == id {
			return true
		}
	}
	return false
}

func (s scene) events(p *player, eventType protocol.EventType) (events []protocol.Event) {
	for _, event := range s.view(p).Events {
		if event.Type == eventType {
			events = append(events, event)
		}
	}
	return events
}

func (s scene) first(kind protocol.Kind) *fixture {
	for i := range s.fixtures {
		if s.fixtures[i].Kind == kind {
			return &s.fixtures[i]
		}
	}
	s.t.Fatalf("the scene has no %s", kind)
	return nil
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func wantNear(t *testing.T, what string, got, wanted float64) {
	t.Helper()
	if !(math.Abs(got-wanted) < 1e-6) {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

// brawler is a crude player for tests of whole games: it wanders, and shoots at what it sees.
func brawler(view *protocol.Perception, draw func() float64) protocol.Command {
	self := &view.Self
	heading := self.Facing.Value
	if self.Vel.Value.Len() < 3 || draw() < 0.02 {
		heading += draw() * 3
	}
	command := protocol.Command{Tick: view.Tick, Move: grid.Heading(heading), Face: protocol.Some(heading)}
	for i := range view.Seen {
		if e := &view.Seen[i]; e.Kind == protocol.KindPlayer && e.HostileTo(self.Team) {
			command.Face, command.Act.Do = protocol.Some(e.Pos.Sub(self.Pos).Angle()), protocol.DoAttack
		}
	}
	return command
}
