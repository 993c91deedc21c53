package probe

import (
	"cmp"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/protocol"
)

// channel gives each connection a room of its own, and passes signals between them.
type channel struct {
	seats int                                       // 0 is no limit
	pass  func(from, to *member, event object) bool // it may change the event

	mu      sync.Mutex
	members []*member
}

type member struct {
	id     int
	team   string
	events []object
}

func (c *channel) join(team string) *member {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seats > 0 && len(c.members) == c.seats {
		return nil
	}
	m := &member{id: len(c.members) + 1, team: cmp.Or(team, "blue")}
	c.members = append(c.members, m)
	return m
}

func areMates(from, to *member, _ object) bool { return from != to && from.team == to.team }

func (c *channel) serve(ws *websocket.Conn) {
	var m *member
	room{
		hello: func(hello *protocol.Hello) bool {
			m = c.join(hello.Team)
			return m != nil
		},
		command: func(command *protocol.Command, _ float64) {
			c.mu.Lock()
			defer c.mu.Unlock()
			for _, to := range c.members {
				event := object{"type": "signal", "from": m.id, "data": command.Signal}
				if command.Signal != nil && c.pass(m, to, event) {
					to.events = append(to.events, event)
				}
			}
		},
		outgoing: map[string]func(object){
			"welcome": func(w object) {
				w["id"] = m.id
				w["rules"].(object)["signals"] = true
				w["map"].(object)["landmarks"] = []object{{"id": 9, "kind": "depot", "team": "red", "pos": []int{1, 1}}}
			},
			"perception": func(p object) {
				c.mu.Lock()
				defer c.mu.Unlock()
				p["self"].(object)["id"] = m.id
				p["self"].(object)["team"] = m.team
				p["events"], m.events = m.events, nil
			},
		},
	}.serve(ws)
}

func TestSignalsThatReachTeamMatesPass(t *testing.T) {
	report := probeOf(t, (&channel{pass: areMates}).serve)
	if len(report.Findings) > 0 || !strings.Contains(report.String(), "a team-mate gets them unchanged") {
		t.Error(report)
	}
}

func TestEachFaultOfASignalIsNamed(t *testing.T) {
	changing := func(key string, value any) func(from, to *member, event object) bool {
		return func(from, to *member, event object) bool {
			event[key] = value
			return areMates(from, to, event)
		}
	}
	for want, pass := range map[string]func(from, to *member, event object) bool{
		"did not get a signal":            func(_, _ *member, _ object) bool { return false },
		`reached a bot of the team "red"`: func(from, to *member, _ object) bool { return from != to },
		"of player 1 arrived from 7":      changing("from", 7),
		"with other data":                 changing("data", object{"probe": "héllo"}),
	} {
		wantFault(t, probeOf(t, (&channel{pass: pass}).serve), Signals, want)
	}
}

func TestSignalsThatEchoOrCannotBeTriedAreOnlyAWarning(t *testing.T) {
	for want, c := range map[string]*channel{
		"came back to its sender":     {pass: func(from, to *member, _ object) bool { return from.team == to.team }},
		"a second bot could not stay": {pass: areMates, seats: 1},
	} {
		if report := probeOf(t, c.serve); report.Faults() > 0 || !strings.Contains(report.String(), want) {
			t.Errorf("want a warning with %q:\n%s", want, report)
		}
	}
}
