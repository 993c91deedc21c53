//go:build e2e

package colyseus

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/live"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
	"github.com/squadmate/squadmate/protocol"
)

// puppet is a connection that a test steers by hand.
type puppet struct {
	t       *testing.T
	conn    client.Conn
	welcome *protocol.Welcome
	roster  *protocol.Roster
	now     protocol.Perception
}

func newPuppet(t *testing.T, game *Game, hello protocol.Hello) *puppet {
	t.Helper()
	p := &puppet{t: t, conn: must(game.Join(t.Context(), hello))(t)}
	t.Cleanup(func() { _ = p.conn.Close() })
	context.AfterFunc(patient(t), func() { _ = p.conn.Close() })
	p.until("it is alive", func(*protocol.Command) bool { return p.now.Self.Alive() })
	return p
}

// until answers each perception with what step sets, until step reports true.
func (p *puppet) until(what string, step func(*protocol.Command) bool) {
	p.t.Helper()
	for done := false; !done; {
		message, err := p.conn.Receive()
		switch m := message.(type) {
		case *protocol.Welcome:
			p.welcome = m
		case *protocol.Roster:
			p.roster = m
		case *protocol.Perception:
			p.now.CopyFrom(m)
			command := protocol.Command{Tick: m.Tick}
			done = step(&command)
			err = p.conn.Send(&command)
		}
		if err != nil {
			p.t.Fatalf("waiting until %s: %v", what, err)
		}
	}
}

func (p *puppet) event(kind protocol.EventType) *protocol.Event {
	for i := range p.now.Events {
		if p.now.Events[i].Type == kind {
			return &p.now.Events[i]
		}
	}
	return nil
}

func (p *puppet) sees(id protocol.ID) *protocol.Entity {
	for i := range p.now.Seen {
		if p.now.Seen[i].ID == id {
			return &p.now.Seen[i]
		}
	}
	return nil
}

func (p *puppet) walkTo(goal grid.Vec) {
	p.t.Helper()
	p.until("it has walked there", func(c *protocol.Command) bool {
		c.Move = goal.Sub(p.now.Self.Pos).Limit(1)
		return goal.Dist(p.now.Self.Pos) < 0.3
	})
}

func (p *puppet) shoot(target protocol.ID, done func() bool) {
	p.t.Helper()
	p.until("its shots tell", func(c *protocol.Command) bool {
		if enemy := p.sees(target); enemy != nil {
			c.Face, c.Act.Do = protocol.Some(enemy.Pos.Sub(p.now.Self.Pos).Angle()), protocol.DoAttack
		}
		return done()
	})
}

func testBody(t *testing.T, s *realServer) {
	game := s.game(t, "skirmish")
	red := newPuppet(t, game, protocol.Hello{Name: "Red", Team: "red"})
	blue := newPuppet(t, game, protocol.Hello{Name: "Blue", Team: "blue", Room: red.welcome.Room})
	if terrain := red.welcome.Map.Terrain; terrain.Rows()[8] != ".........##........." || strings.Contains(terrain.Rows()[7], "#") {
		t.Errorf("the wall is misplaced:\n%s", strings.Join(terrain.Rows(), "\n"))
	}
	red.walkTo(grid.Vec{X: 8, Y: 14})
	if red.now.Ack == 0 || red.now.Ack >= red.now.Tick {
		t.Errorf("the ack is %d at tick %d", red.now.Ack, red.now.Tick)
	}
	red.shoot(blue.welcome.ID, func() bool { return red.event(protocol.EventDied) != nil })
	if died := red.event(protocol.EventDied); died.ID != blue.welcome.ID {
		t.Errorf("got %+v", died)
	}

	cutter := s.joinBare(t, room.Request{Method: "joinById", Target: red.welcome.Room, Options: map[string]any{"name": "Cutter"}})
	for resumes := range 2 { // the second needs the new token
		if err := cutter.Send("cut", red.conn.(*live.Conn).Info().Session); err != nil {
			t.Fatal(err)
		}
		for _, err := red.conn.Receive(); err == nil; _, err = red.conn.Receive() {
			continue
		}
		_ = red.conn.Close()
		back := newPuppet(t, game, protocol.Hello{Name: "Red", Team: "red", Resume: red.welcome.Resume})
		if back.welcome.ID != red.welcome.ID || back.now.Self.Pos.Dist(red.now.Self.Pos) > 1 {
			t.Fatalf("resume %d gave another body: %+v", resumes+1, back.now.Self)
		}
		red = back
	}

	_ = red.conn.Close()
	left := time.Now()
	blue.until("Red has left", func(*protocol.Command) bool { return blue.sees(red.welcome.ID) == nil })
	if took := time.Since(left); took > 4*time.Second {
		t.Errorf("the room held the seat for %v, as it does after a dropped connection", took)
	}
	if fresh := newPuppet(t, game, protocol.Hello{Name: "Red", Resume: red.welcome.Resume}); fresh.welcome.ID == red.welcome.ID {
		t.Error("a seat that was given up came back")
	}
}

func testNoState(t *testing.T, s *realServer) {
	game := s.game(t, "relay")
	first := newPuppet(t, game, protocol.Hello{Name: "First"})
	second := newPuppet(t, game, protocol.Hello{Name: "Second"})
	if want := (grid.Vec{X: 8, Y: 10}); first.now.Self.Pos != want {
		t.Errorf("it starts at %v, want %v", first.now.Self.Pos, want)
	}
	first.walkTo(grid.Vec{X: 10, Y: 8})
	first.shoot(second.welcome.ID, func() bool { return first.sees(second.welcome.ID).HP.Value < 100 })
	second.until("it feels the hit", func(*protocol.Command) bool { return second.event(protocol.EventHit) != nil })
	_ = second.conn.Close()
	first.until("Second has left", func(*protocol.Command) bool { return len(first.roster.Players) == 1 })
}

// idler is a mind that stands still.
type idler struct{}

func (idler) Think(*protocol.Batch) protocol.Command { return protocol.Command{} }

func testMistakes(t *testing.T, s *realServer) {
	type mistake struct {
		edits []string
		hello protocol.Hello
		code  protocol.ErrorCode
		want  string
	}
	mistakes := []mistake{
		{edits: []string{"room: skirmish", "room: skirmsh"}, want: `skirmish.yaml:4:9: the server has no room type "skirmsh"`},
		{hello: protocol.Hello{Room: "nowhere"}, want: `no room has the id "nowhere"`},
		{hello: protocol.Hello{Token: "wrong-password"}, code: protocol.CodeBadToken, want: "refused the token"},
		{edits: []string{"it.health", "it.helth"}, want: `skirmish.yaml:29:10: it has no field "helth"; it has name, side, at, aim, health, seq; did you mean "health"?`},
		{edits: []string{"x: it.at.x", "x: it.name"}, want: `skirmish.yaml:26:6: this must be a number, not the text "Bot"`},
	}
	if s.version != "0.14" { // which only logs a message that it has no handler for, so no client can tell
		mistakes = append(mistakes, mistake{edits: []string{"message: spawn", "message: sprawn"}, want: "check these message types"})
	}
	for _, other := range versions {
		if other != s.version {
			mistakes = append(mistakes, mistake{
				edits: []string{"colyseus: 0.18", "colyseus: " + other}, code: protocol.CodeBadVersion,
				want: "skirmish.yaml:2:11: the server is not Colyseus " + other + "; it answers like " + s.version,
			})
		}
	}
	for _, m := range mistakes {
		if m.hello.Name = "Bot"; m.code == "" {
			m.code = protocol.CodeBadRequest
		}
		err := client.Run(patient(t), client.Options{Game: s.game(t, "skirmish", m.edits...), Mind: idler{}, Hello: m.hello})
		if refusal, ok := errors.AsType[*protocol.Error](err); !ok || refusal.Code != m.code || !strings.Contains(refusal.Message, m.want) {
			t.Errorf("got %v\nwant %s: %s", err, m.code, m.want)
		}
	}
}

func testFullAndEndedRooms(t *testing.T, s *realServer) {
	game := s.game(t, "skirmish")
	first := newPuppet(t, game, protocol.Hello{Name: "First"})
	hello, conns := protocol.Hello{Name: "Next", Room: first.welcome.Room}, []client.Conn{first.conn}
	for range 7 {
		conns = append(conns, must(game.Join(t.Context(), hello))(t))
	}
	_, err := game.Join(t.Context(), hello)
	if refusal, ok := errors.AsType[*protocol.Error](err); !ok || refusal.Code != protocol.CodeFull {
		t.Errorf("the ninth got %v", err)
	}
	for _, c := range conns {
		_ = c.Close()
	}
	for ctx := patient(t); ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		c, err := game.Join(ctx, hello)
		if refusal, ok := errors.AsType[*protocol.Error](err); ok && refusal.Final() {
			t.Fatal(err)
		} else if err == nil {
			if _ = c.Close(); c.(*live.Conn).Info().Room != hello.Room {
				return
			}
		}
	}
	t.Error("no new room was found")
}
