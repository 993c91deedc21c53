package engine

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// header is the start of a binding whose state is a rig's.
const header = `colyseus: 0.17
join: {room: r}
world: {width: 40, height: 30}
`

const withPlayers = header + `players: {from: state.players, name: it.name, team: it.team, x: it.x, y: it.y, hp: it.hp, facing: it.facing}
`

// rig runs a session on a simulated clock, with a state made of plain maps.
type rig struct {
	t        testing.TB
	session  *Session
	now      time.Time
	next     time.Time // when the session wants to send
	tick     int64
	welcomes []*protocol.Welcome
	roster   *protocol.Roster
	p        protocol.Perception
	sent     []string
	warnings []string
	figures  []string
}

func newRig(t testing.TB, text, session string, localBots *LocalBots) *rig {
	t.Helper()
	b, err := file.Parse("b.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, now: time.UnixMilli(1_000_000)}
	r.session = NewSession(b, Options{
		Hello: protocol.Hello{Name: "Rex"}, Room: "room", SessionID: session, LocalBots: localBots,
		Figure: func(name string, value float64) { r.figures = append(r.figures, fmt.Sprint(name, " ", value)) },
		Warn:   func(err error) { r.warnings = append(r.warnings, err.Error()) },
	})
	return r
}

func builtIn(t testing.TB, name string) string {
	t.Helper()
	found, err := textfile.Resolve(configs.Games, name, "", yamlfile.MaxBytes)
	if err != nil {
		t.Fatal(err)
	}
	return found.Text
}

// soloRig has perceived a bot alone at (5, 5).
func soloRig(t testing.TB, text string) *rig {
	r := newRig(t, text, "me", new(LocalBots))
	r.step(`{"players": {"me": {"x": 5, "y": 5, "hp": 3, "facing": 0}}}`)
	return r
}

func (r *rig) parse(text string) (value any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		r.t.Fatal(err)
	}
	return value
}

// step lets a tick pass, and then perceives a new state, or the same for "".
func (r *rig) step(state string) {
	r.t.Helper()
	if err := r.tryStep(state); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) tryStep(state string) error {
	end := r.now.Add(r.session.binding.Period())
	for !r.next.IsZero() && r.next.Before(end) {
		r.now = r.next
		r.flush()
	}
	if r.now = end; state != "" {
		r.session.eval.Set("state", r.parse(state))
	}
	r.tick++
	messages, err := r.session.Perceive(r.tick, r.now)
	defer r.session.Release()
	if len(messages) == 0 && err == nil {
		r.flush()
	}
	for _, message := range messages {
		switch m := message.(type) {
		case *protocol.Welcome:
			r.welcomes = append(r.welcomes, m)
		case *protocol.Roster:
			r.roster = m
		case *protocol.Perception:
			r.p.CopyFrom(m)
		}
		if _, refused := new(protocol.Encoder).Append(nil, protocol.MessagePack, message); refused != nil && err == nil {
			r.t.Errorf("the message breaks the protocol: %v", refused)
		}
	}
	return err
}

// flush leaves a mistake for the next step, which meets it again.
func (r *rig) flush() {
	inputs, next, err := r.session.Inputs(r.now)
	if r.next = next; err != nil {
		r.next = time.Time{}
	}
	for _, input := range inputs {
		payload, _ := json.Marshal(input.Payload())
		r.sent = append(r.sent, fmt.Sprint(input.Type, " ", string(payload)))
	}
}

// play gives the same command for so many ticks, and returns what was sent.
func (r *rig) play(ticks int, command protocol.Command) []string {
	r.sent = nil
	for range ticks {
		command.Tick = r.tick
		r.session.Command(&command, r.now)
		r.flush()
		r.step("")
	}
	return r.sent
}

func (r *rig) receive(messageType any, payload string) {
	r.session.Receive(transport.Message{Type: messageType, Args: []any{r.parse(payload)}}, r.now)
}

func (r *rig) events(kind protocol.EventType) (events []protocol.Event) {
	for _, event := range r.p.Events {
		if event.Type == kind {
			events = append(events, event)
		}
	}
	return events
}
