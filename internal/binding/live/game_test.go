package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/trace"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const playable = `websocket: {type: t, path: /ws}
tick_rate: 100
world: {width: 9, height: 9}
self: {id: kept.me.id}
players: {from: '[kept.me]', id: it.id, x: 1, y: 1, alive: it.dead != true}
receive:
  - {message: you, keep: {in: me}}
`

const withLogin = playable + `login: {as: guest, path: /guest, json: {name: name}, expires: login.guest.life}
join: {query: {token: login.guest.token}}
`

// server is a game with guest accounts. It notes all that happens to it and to the bot.
type server struct {
	t    *testing.T
	game *Game
	bot  trace.Bot

	mu          sync.Mutex
	log         []string
	life        int // of a token, in seconds
	tokens      int
	oldestValid int
	sockets     int
	play        func(ws *websocket.Conn, socket int) // after the greeting
}

func newServer(t *testing.T, text string) *server {
	s := &server{t: t, life: 3600}
	s.bot = trace.Bot{Listener: s}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /guest", s.logIn)
	routes.HandleFunc("/ws", s.upgrade)
	listener := httptest.NewServer(routes)
	t.Cleanup(listener.Close)
	b, err := file.Parse("b.yaml", text)
	if err == nil {
		s.game, err = NewGame(b, transport.Options{URL: listener.URL})
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *server) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *server) note(parts ...any) {
	s.locked(func() { s.log = append(s.log, strings.TrimSpace(fmt.Sprintln(parts...))) })
}

func (s *server) Silent(time.Time)                    { s.note("silent") }
func (s *server) LoggedIn(_ time.Duration, err error) { s.note("login", err) }
func (s *server) Figure(name string, value float64)   { s.note(name, value) }

func (s *server) logIn(w http.ResponseWriter, _ *http.Request) {
	s.locked(func() {
		s.tokens++
		http.SetCookie(w, &http.Cookie{Name: "guest", Value: fmt.Sprint(s.tokens)})
		fmt.Fprintf(w, `{"token": "secret-%d", "life": %d}`, s.tokens, s.life)
	})
}

func (s *server) upgrade(w http.ResponseWriter, r *http.Request) {
	s.note(r.URL.RawQuery, r.Header.Get("Cookie"))
	var token, socket int
	var refused bool
	var play func(*websocket.Conn, int)
	_, _ = fmt.Sscanf(r.URL.Query().Get("token"), "secret-%d", &token)
	s.locked(func() {
		s.sockets++
		refused, socket, play = token < s.oldestValid, s.sockets, s.play
	})
	if refused {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	ws, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer ws.Close()
	_ = ws.WriteJSON(map[string]any{"t": "you", "id": socket})
	if play != nil {
		play(ws, socket)
	}
	for err == nil {
		_, _, err = ws.ReadMessage()
	}
}

func (s *server) join(name string) (*Conn, error) {
	listener := Listener{Warning: func(problem string) { s.note(problem) }}
	conn, err := s.game.Join(trace.With(s.t.Context(), s.bot), protocol.Hello{Name: name}, listener)
	if err == nil {
		patience, cancel := context.WithTimeout(context.Background(), time.Minute)
		context.AfterFunc(patience, func() { _ = conn.Close() })
		s.t.Cleanup(func() {
			cancel()
			_ = conn.Close()
		})
	}
	return conn, err
}

// visit joins, plays until done reports true or the connection ends, and leaves.
func (s *server) visit(name string, done func(protocol.Message) bool) error {
	conn, err := s.join(name)
	if err != nil {
		return err
	}
	defer conn.Close()
	for {
		message, err := conn.Receive()
		if err != nil || done(message) {
			return err
		}
		if p, ok := message.(*protocol.Perception); ok {
			_ = conn.Send(&protocol.Command{Tick: p.Tick, Move: grid.Vec{X: 1}})
		}
	}
}

func atOnce(protocol.Message) bool { return true }
func never(protocol.Message) bool  { return false }

// expect compares and clears the log.
func (s *server) expect(err error, want ...string) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if diff := cmp.Diff(want, s.log); diff != "" || err != nil {
		s.t.Errorf("error %v; -want +got:\n%s", err, diff)
	}
	s.log = nil
}

func TestEachBotKeepsItsLoginUntilThatIsRefusedOrExpires(t *testing.T) {
	s := newServer(t, withLogin)
	s.expect(s.visit("Ada", atOnce), "login <nil>", "token=secret-1 guest=1")
	s.expect(s.visit("Bo", atOnce), "login <nil>", "token=secret-2 guest=2")
	s.expect(s.visit("Ada", atOnce), "token=secret-1 guest=1")

	s.locked(func() { s.oldestValid, s.life = 2, 0 })
	s.expect(s.visit("Ada", atOnce), "token=secret-1 guest=1", "login <nil>", "token=secret-3 guest=3")
	s.expect(s.visit("Ada", atOnce), "login <nil>", "token=secret-4 guest=4")

	s.locked(func() { s.oldestValid = 99 })
	if err := s.visit("Ada", atOnce); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("a new login that is refused gave %v", err)
	}
	s.expect(nil, "login <nil>", "token=secret-5 guest=5")
}

func TestAHangUpBeforePlayCostsTheLoginAndRepeatsNoSecret(t *testing.T) {
	s := newServer(t, strings.Replace(withLogin, "message: you", "message: never", 1))
	s.play = func(ws *websocket.Conn, socket int) {
		_ = ws.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(4001, fmt.Sprintf("secret-%d is void", socket)))
	}
	for range 2 {
		if err := s.visit("Ada", never); err == nil || !strings.Contains(err.Error(), "[token] is void") {
			t.Errorf("got %v", err)
		}
	}
	s.expect(nil, "login <nil>", "token=secret-1 guest=1", "login <nil>", "token=secret-2 guest=2")
}

func TestAFailedLoginNamesItsStepAndIsCounted(t *testing.T) {
	for _, c := range [][3]string{
		{"/guest", "/gust", "b.yaml:8:8: login: POST"},
		{"guest.life", "guest.token", "b.yaml:8:63: this must be a number of seconds"},
	} {
		s := newServer(t, strings.Replace(withLogin, c[0], c[1], 1))
		_, err := s.join("Ada")
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Fatalf("got %v, want %s", err, c[2])
		}
		s.expect(nil, "login "+err.Error())
	}
	_, err := newServer(t, strings.Replace(withLogin, "guest.token", "guest.tokn", 1)).join("Ada")
	if refusal, ok := errors.AsType[*protocol.Error](err); !ok || !refusal.Final() || !strings.Contains(err.Error(), `no field "tokn"; it has life, token`) {
		t.Errorf("got %v", err)
	}
}

func TestRejoiningShowsOnlyAsANewWelcome(t *testing.T) {
	s := newServer(t, playable+"rejoin: {when: not alive, after: 0.1}\nfigures: {life: kept.me.id}\nsend: {message: move, mode: held, payload: move}")
	s.play = func(ws *websocket.Conn, socket int) {
		_, _, _ = ws.ReadMessage()
		_ = ws.WriteJSON(map[string]any{"t": "you", "id": socket, "dead": true})
		if socket == 2 {
			_ = ws.Close()
		}
	}
	var tick int64
	welcomes, deaths := 0, 0
	err := s.visit("Ada", func(message protocol.Message) bool {
		switch m := message.(type) {
		case *protocol.Welcome:
			welcomes++
		case *protocol.Perception:
			if m.Tick <= tick || m.Ack >= m.Tick {
				t.Errorf("tick %d with ack %d follows %d", m.Tick, m.Ack, tick)
			}
			tick = m.Tick
			deaths += len(m.Events)
		}
		return welcomes == 3
	})
	s.expect(err, "", "life 1", "", "life 2", "", "life 3")
	if deaths != 2 {
		t.Errorf("the bot heard of %d deaths", deaths)
	}
}

func TestClosingEndsTheWaitToRejoin(t *testing.T) {
	s := newServer(t, playable+"rejoin: {when: true, after: 3600}")
	conn, err := s.join("Ada")
	if err != nil {
		t.Fatal(err)
	}
	for err == nil {
		var message protocol.Message
		message, err = conn.Receive()
		if _, last := message.(*protocol.Perception); last {
			time.AfterFunc(10*time.Millisecond, func() { _ = conn.Close() })
		}
	}
	s.expect(nil, "")
}

func TestAGameThatStopsAnsweringIsReportedSilent(t *testing.T) {
	s := newServer(t, playable+"max_silence: 0.1")
	err := s.visit("Ada", func(protocol.Message) (reported bool) {
		s.locked(func() { reported = len(s.log) > 1 })
		return reported
	})
	s.expect(err, "", "silent")
}

func TestTheSeedAndTheNumberDecideABotsRandomNumbers(t *testing.T) {
	query := func(bot trace.Bot, name string) string {
		s := newServer(t, playable+"join: {query: {index: index, roll: random()}}")
		s.bot.Number, s.bot.Seed = bot.Number, bot.Seed
		if err := s.visit(name, atOnce); err != nil {
			t.Fatal(err)
		}
		return s.log[0]
	}
	first := query(trace.Bot{Number: 3, Seed: 7}, "Ada")
	_, roll, _ := strings.Cut(first, "&")
	if !strings.HasPrefix(first, "index=3&roll=0.") || query(trace.Bot{Number: 3, Seed: 7}, "Bo") != first {
		t.Errorf("%s is not repeated", first)
	}
	for _, other := range []trace.Bot{{Number: 4, Seed: 7}, {Number: 3, Seed: 8}} {
		if strings.HasSuffix(query(other, "Ada"), roll) {
			t.Errorf("%+v has the same numbers", other)
		}
	}
}
