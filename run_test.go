package squadmate_test

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/squadmate/squadmate"
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// stage is a game for one bot, which acknowledges each command in the next tick.
type stage struct {
	mu     sync.Mutex
	tick   int64
	closed bool
}

func (s *stage) Join(context.Context, protocol.Hello) (client.Conn, error) { return s, nil }

func (s *stage) Receive() (protocol.Message, error) {
	time.Sleep(50 * time.Millisecond)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch s.tick++; {
	case s.closed:
		return nil, net.ErrClosed
	case s.tick == 1:
		return &protocol.Welcome{Version: 1, ID: 1, TickRate: 20, Map: protocol.WorldMap{Width: 9, Height: 9}}, nil
	}
	return &protocol.Perception{Tick: s.tick, Ack: s.tick - 1, Self: protocol.Self{Entity: protocol.Entity{ID: 1, Kind: protocol.KindPlayer}}}, nil
}

func (*stage) Send(*protocol.Command) error { return nil }

func (s *stage) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return nil
}

const dancerBrain = `
version: 1
machines:
  main:
    start: dancing
    states:
      dancing: {do: dance}
`

func TestRunWithOnesOwnActionAndGame(t *testing.T) {
	file := filepath.Join(t.TempDir(), "dancer.yaml")
	if err := os.WriteFile(file, []byte(dancerBrain), 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		steps, address := 0, ""
		dance := brain.Action{Name: "dance", New: func() brain.Task {
			return task.Func[*brain.Bot](func(*brain.Bot) task.Status { steps++; return task.Running })
		}}
		report, err := squadmate.Run(t.Context(), squadmate.Fleet{
			Settings: map[string]string{"BOT_SERVER_URL": "udp://game.example:7", "BOT_BRAIN": file, "BOT_DURATION": "10", "BOT_THRESHOLDS": "latency_p50<10ms"},
			Options: squadmate.Options{
				Parts: brain.Parts{Actions: []brain.Action{dance}},
				Game: func(server squadmate.Server) (client.Game, error) {
					address = server.URL.String()
					return &stage{}, nil
				},
			},
		})
		if !errors.Is(err, squadmate.ErrFailed) || !strings.Contains(err.Error(), "latency_p50<10ms") {
			t.Fatalf("got %v", err)
		}
		latency, _ := report.Figure("latency_max")
		saved, err := json.Marshal(report)
		if steps < 190 || address != "udp://game.example:7" || latency != 0.05 || err != nil || !strings.HasPrefix(string(saved), `{"version":1,`) {
			t.Errorf("%d steps at %s, %v\n%s", steps, address, err, report)
		}
	})
}

func TestRunRefusesWhatIsNoSetting(t *testing.T) {
	report, err := squadmate.Run(t.Context(), squadmate.Fleet{Settings: map[string]string{"count": "2", "BOT_DIFFICULTY": "3"}})
	if report != nil || err == nil || !strings.Contains(err.Error(), "COUNT") || !strings.Contains(err.Error(), "BOT_DIFFICULTY") {
		t.Errorf("got %v", err)
	}
}
