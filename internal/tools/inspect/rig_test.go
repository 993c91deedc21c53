package inspect

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/scrimmage"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var onLoopback = NewAccess(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}, "")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// play films a bot among soldiers in the arena.
func play(brainName string, ticks int, hideMap bool) *scrimmage.Recording {
	return must(scrimmage.Play(scrimmage.Options{
		Map: "crossing", Brain: brainName, Players: 4, Ticks: ticks, Arena: arena.Options{Seed: 1, HideMap: hideMap},
	}))
}

// stage is a listed bot in a world that the test writes. Its body stays where it is put.
type stage struct {
	live    *Live
	probe   *Probe
	batch   protocol.Batch
	command protocol.Command // the newest
}

func newStage(live *Live, name, brainText string, terrain *grid.Map, pos grid.Vec) *stage {
	s := &stage{live: live}
	def := must(behavior.Registry().Parse("test.yaml", []byte(brainText)))
	mind := brain.NewMind(def, brain.MindOptions{Skill: must(brain.LoadSkill("normal")), OnNote: func(n brain.Note) { s.probe.Note(n) }})
	s.probe = live.Add(name, def, mind)
	s.probe.Wrap(mind)
	s.batch.Welcome = &protocol.Welcome{
		ID: 1, Team: "blue", TickRate: 20, Rules: protocol.DefaultRules(),
		Map: protocol.WorldMap{Width: terrain.Width(), Height: terrain.Height(), Cell: terrain.CellSize(), Terrain: terrain},
	}
	s.batch.Perception.Self.Entity = protocol.Entity{
		ID: 1, Kind: protocol.KindPlayer, Team: "blue", Pos: pos, Facing: protocol.Some(0.0), HP: protocol.Some(100.0), MaxHP: 100,
	}
	return s
}

func stock(name string) string { return "version: 1\nextends: " + name + "\n" }

func drawn(picture string) *grid.Map { return must(grid.FromRows(strings.Fields(picture), 1)) }

func (s *stage) think(events ...protocol.Event) {
	p := &s.batch.Perception
	p.Ack, p.Tick, p.Events = p.Tick, p.Tick+1, events
	s.command = s.probe.Think(&s.batch)
	s.batch.Welcome = nil
}

func (s *stage) look(v view) *scene {
	f := s.probe.capture(v, &s.command)
	f.finish()
	return f.Scene
}

func get(handler http.Handler, target string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost"+target, nil))
	return response
}

func getJSON[T any](t *testing.T, handler http.Handler, target string) (value T) {
	t.Helper()
	response := get(handler, target)
	if err := json.Unmarshal(response.Body.Bytes(), &value); err != nil {
		t.Errorf("%s: %d %s: %v", target, response.Code, response.Body, err)
	}
	return value
}

func recordingOf(recorded *scrimmage.Recording) Recording {
	return Recording{Name: scrimmage.Names[0], Brain: recorded.Brain, NewMind: recorded.NewMind, Batches: recorded.All}
}
