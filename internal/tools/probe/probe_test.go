package probe

import (
	"cmp"
	"encoding/json"
	"math"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"
	"github.com/vmihailenco/msgpack/v5"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/sockettest"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type object = map[string]any

// room is a server for one body, 12 m square, with hooks that bend it.
type room struct {
	delay    int  // ticks before a command takes effect
	lockstep bool // it waits for each command, and never sleeps
	jsonOnly bool
	newWorld int // after so many ticks, which count from 5000, it begins a world that counts from 1
	start    grid.Vec
	turnRate float64
	motion   protocol.Motion // how the body really moves
	dash     float64         // metres
	hello    func(h *protocol.Hello) (admitted bool)
	command  func(c *protocol.Command, facing float64)
	outgoing map[string]func(body object) // by message type; a body left empty is not sent
}

func (r room) serve(ws *websocket.Conn) {
	kind, frame, err := ws.ReadMessage()
	if err != nil || r.jsonOnly && kind != websocket.TextMessage {
		return
	}
	codec := map[int]protocol.Codec{websocket.TextMessage: protocol.JSON}[kind]
	if hello, _ := new(protocol.Decoder).FromClient(codec, frame); r.hello != nil && !r.hello(hello.(*protocol.Hello)) {
		return
	}
	send := func(wireType string, body object) {
		if bend := r.outgoing[wireType]; bend != nil {
			bend(body)
		}
		marshal := map[int]func(any) ([]byte, error){websocket.TextMessage: json.Marshal, websocket.BinaryMessage: msgpack.Marshal}[kind]
		if frame, _ := marshal([]any{wireType, body}); len(body) > 0 {
			_ = ws.WriteMessage(kind, frame)
		}
	}
	commands := make(chan protocol.Command, 1000)
	var reading sync.WaitGroup
	defer reading.Wait()
	reading.Go(func() {
		defer close(commands)
		for _, frame, err := ws.ReadMessage(); err == nil; _, frame, err = ws.ReadMessage() {
			message, _ := new(protocol.Decoder).FromClient(codec, frame)
			commands <- *message.(*protocol.Command)
		}
	})
	r.play(send, commands)
}

func (r room) play(send func(string, object), commands chan protocol.Command) {
	terrain, _ := grid.New(12, 12, 1)
	pos, facing, turnRate := grid.Vec{X: 6, Y: 6}, 0.0, 2*math.Pi
	if r.start != (grid.Vec{}) {
		pos = r.start
	}
	if r.turnRate != 0 {
		turnRate = r.turnRate
	}
	welcome := func() {
		send("welcome", object{
			"version": 1, "id": 1, "tick_rate": 20, "rules": object{"turn_rate": turnRate},
			"map": object{"width": 12, "height": 12, "rows": terrain.Rows()},
		})
		send("roster", object{"players": []object{{"id": 1, "name": "probe", "kind": "bot"}}})
	}
	welcome()
	var applied protocol.Command
	var underWay []protocol.Command
	var step grid.Vec
	first := 1
	if r.newWorld > 0 {
		first = 5000
	}
	for tick := first; ; tick++ {
		if r.newWorld > 0 && tick == first+r.newWorld {
			welcome()
			tick, applied, underWay = 1, protocol.Command{}, nil
		}
		step = r.nextStep(step, applied.Move, facing)
		if applied.Act.Do == protocol.DoDash {
			pos = pos.Add(applied.Move.Scale(r.dash))
		}
		if !terrain.Fits(pos.Add(step), 0.4) {
			step = grid.Vec{}
		}
		pos, facing = pos.Add(step), grid.TurnTowards(facing, applied.Face.Or(facing), turnRate/20)
		send("perception", object{
			"tick": tick, "ack": applied.Tick, "rays": [][]any{{0.0, 12 - pos.X, "#"}, {math.Pi / 2, 12 - pos.Y, "#"}},
			"self": object{"id": 1, "kind": "player", "pos": []float64{pos.X, pos.Y}, "facing": facing, "vel": []float64{step.X * 20, step.Y * 20}},
		})
		var tickEnds <-chan time.Time
		if !r.lockstep {
			tickEnds = time.After(50 * time.Millisecond)
		}
		select {
		case <-tickEnds:
		case command, open := <-commands:
			if !open {
				return
			}
			if r.command != nil {
				r.command(&command, facing)
			}
			if underWay = append(underWay, command); len(underWay) > r.delay {
				applied, underWay = underWay[0], underWay[1:]
			}
			if !r.lockstep {
				<-tickEnds
			}
		}
	}
}

func (r room) nextStep(last, move grid.Vec, facing float64) grid.Vec {
	forward := grid.Heading(facing).Scale(move.Dot(grid.Heading(facing)))
	sideways := move.Sub(forward).Scale(r.motion.Strafe.Or(1))
	if move.Dot(grid.Heading(facing)) < 0 {
		forward = forward.Scale(r.motion.Reverse.Or(1))
	}
	wanted, rate := forward.Add(sideways).Scale(0.25), r.motion.Acceleration
	if wanted.Len() < 1e-9 {
		rate = cmp.Or(r.motion.Braking, rate)
	}
	if rate == 0 {
		return wanted
	}
	return last.Add(wanted.Sub(last).Limit(rate / 20 / 20))
}

func probeOf(t *testing.T, serve func(*websocket.Conn)) (report *Report) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		report, _ = Run(t.Context(), Options{URL: "localhost:1", Socket: socket.Options{Dial: sockettest.Serve(serve)}})
		limit := 20 * time.Second
		if text := report.String(); strings.Contains(text, "motion") || strings.Contains(text, "abilities") {
			limit = time.Minute
		}
		if took := time.Since(start); took >= limit {
			t.Errorf("the probe took %v", took)
		}
		time.Sleep(time.Hour) // for a server that sleeps
	})
	return report
}

func bending(wireType string, bend func(object)) room {
	return room{outgoing: map[string]func(object){wireType: bend}}
}

func bendingSelf(bend func(self object)) room {
	return bending("perception", func(p object) { bend(p["self"].(object)) })
}

func moving(bend func(move grid.Vec, facing float64) grid.Vec) room {
	return room{command: func(c *protocol.Command, facing float64) { c.Move = bend(c.Move, facing) }}
}

func TestServersThatKeepToTheProtocolHaveNoFinding(t *testing.T) {
	ticks := 0
	for name, r := range map[string]room{
		"plain": {}, "late commands": {delay: 6}, "lockstep": {lockstep: true}, "slow to turn": {turnRate: 0.3},
		"in a corner":       {start: grid.Vec{X: 11.5, Y: 11.5}},
		"whole turns added": bendingSelf(func(s object) { s["facing"] = s["facing"].(float64) + 4*math.Pi }),
		"dead for a while": bendingSelf(func(s object) {
			if ticks++; ticks > 20 && ticks < 60 {
				s["hp"], s["pos"] = 0, []float64{-5, -5}
			}
		}),
	} {
		if report := probeOf(t, r.serve); len(report.Findings) > 0 || strings.Contains(report.String(), "not checked") {
			t.Errorf("%s:\n%s", name, report)
		}
	}
}

func TestANewWorldAtAnyMomentIsNoFinding(t *testing.T) {
	for ticks := 1; ticks < 90; ticks++ {
		if report := probeOf(t, room{newWorld: ticks}.serve); len(report.Findings) > 0 {
			t.Fatalf("after %d ticks:\n%s", ticks, report)
		}
	}
}

func TestEachFaultIsNamedAndNoOtherTopicIsBlamed(t *testing.T) {
	var last grid.Vec
	for _, c := range []struct {
		topic Topic
		want  string
		room  room
	}{
		{Joining, "first message is not a welcome", bending("welcome", func(w object) { clear(w) })},
		{Joining, "welcome.version is 2", bending("welcome", func(w object) { w["version"] = 2 })},
		{Joining, "set BOT_CODEC=json", room{jsonOnly: true}},
		{Messages, "welcome.map is missing", bending("welcome", func(w object) { delete(w, "map") })},
		{Messages, "rename it to max_hp", bendingSelf(func(s object) { s["maxHp"] = 100 })},
		{Messages, "self.id is 2", bendingSelf(func(s object) { s["id"] = 2 })},
		{Ticks, "no perception came", bending("perception", func(p object) { clear(p) })},
		{Ticks, "it must rise", bending("perception", func(p object) { p["tick"] = 1 })},
		{Ticks, "runs at 2 times", bending("welcome", func(w object) { w["tick_rate"] = 10 })},
		{Ack, "ack is still 0", bending("perception", func(p object) { p["ack"] = 0 })},
		{Ack, "no command had that tick", bending("perception", func(p object) { p["ack"] = p["tick"].(int) - 1 })},
		{Units, "rules.speed is 160", bending("welcome", func(w object) { w["rules"] = object{"speed": 160} })},
		{Units, "self.vel is", bendingSelf(func(s object) { v := s["vel"].([]float64); v[0], v[1] = v[0]/20, v[1]/20 })},
		{Angles, "facing is in degrees", bendingSelf(func(s object) { s["facing"] = s["facing"].(float64) * 180 / math.Pi })},
		{Angles, "wrong way round", bendingSelf(func(s object) { s["facing"] = -s["facing"].(float64) })},
		{Angles, "another axis", bendingSelf(func(s object) { s["facing"] = s["facing"].(float64) + math.Pi/2 })},
		{Angles, "self.facing is missing", bendingSelf(func(s object) { delete(s, "facing") })},
		{Angles, "read as degrees", room{command: func(c *protocol.Command, _ float64) { c.Face.Value *= math.Pi / 180 }}},
		{Angles, "does not turn", room{command: func(c *protocol.Command, _ float64) { c.Face.Present = false }}},
		{Angles, "rays disagree", bending("perception", func(p object) { p["rays"].([][]any)[1][0] = 90 })},
		{Movement, "does not move", moving(func(grid.Vec, float64) grid.Vec { return grid.Vec{} })},
		{Movement, "y axis is reversed", moving(func(m grid.Vec, _ float64) grid.Vec { return grid.Vec{X: m.X, Y: -m.Y} })},
		{Movement, "swapped", moving(func(m grid.Vec, _ float64) grid.Vec { return grid.Vec{X: m.Y, Y: m.X} })},
		{Movement, "relative to the facing", moving(func(m grid.Vec, f float64) grid.Vec { return grid.Heading(m.Angle() + f).Scale(m.Len()) })},
		{Movement, "keeps going", moving(func(m grid.Vec, _ float64) grid.Vec {
			if m != (grid.Vec{}) {
				last = m
			}
			return last
		})},
		{Movement, "stayed dead", bendingSelf(func(s object) { s["hp"] = 0 })},
		{Roster, "lacks the bot's own id", bending("roster", func(r object) { r["players"] = []object{} })},
	} {
		wantFault(t, probeOf(t, c.room.serve), c.topic, c.want)
	}
}

func wantFault(t *testing.T, report *Report, topic Topic, want string) {
	t.Helper()
	ok := report.Faults() > 0 && strings.Contains(report.String(), want)
	for _, finding := range report.Findings {
		ok = ok && (!finding.Fault || finding.Topic == topic)
	}
	if !ok {
		t.Errorf("want a fault in %s with %q:\n%s", topic, want, report)
	}
}

func TestWhatIsOptionalIsOnlyAWarning(t *testing.T) {
	for want, r := range map[string]room{
		"no roster came":  bending("roster", func(r object) { clear(r) }),
		`kind "zombie"`:   bending("perception", func(p object) { p["seen"] = []object{{"id": 2, "kind": "zombie", "pos": []int{1, 1}}} }),
		"do not lengthen": moving(func(m grid.Vec, _ float64) grid.Vec { return m.Unit() }),
	} {
		if report := probeOf(t, r.serve); report.Faults() > 0 || !strings.Contains(report.String(), want) {
			t.Errorf("want a warning with %q:\n%s", want, report)
		}
	}
}

func TestAServerThatHangsIsReportedInTime(t *testing.T) {
	if report := probeOf(t, func(*websocket.Conn) { time.Sleep(time.Minute) }); report.Faults() != 1 {
		t.Errorf("a server that reads nothing:\n%s", report)
	}
	if report := probeOf(t, func(ws *websocket.Conn) { _ = sockettest.Drain(ws) }); !strings.Contains(report.String(), "no welcome came") {
		t.Errorf("a server that says nothing:\n%s", report)
	}
}

func TestAServersWordsStayOnTheirLine(t *testing.T) {
	report := probeOf(t, func(ws *websocket.Conn) {
		_, _, _ = ws.ReadMessage()
		_ = ws.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(4000, "bye\x1b[2J\nBots can play"))
		_ = sockettest.Drain(ws)
	})
	if text := report.String(); !strings.Contains(text, "bye") || strings.Contains(text, "\x1b") || strings.Contains(text, "\nBots can play") {
		t.Errorf("got %q", text)
	}
}
