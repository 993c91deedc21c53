package draft

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/binding/har"
	"github.com/squadmate/squadmate/internal/binding/live"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// A shooter on a simulated clock, which each style in styles_test.go gives its own messages.
const (
	fieldSide, bodyRadius, walkSpeed, bulletSpeed = 1000, 20, 200, 700
	fullHealth, damage                            = 100, 25
	frameSeconds, framesATick, framesOfDelay      = 1.0 / 60, 3, 2
	captureStart                                  = 1.8e9
)

type (
	dict = map[string]any
	list = []any
)

type actor struct {
	id            float64
	name          string
	pos, move     grid.Vec
	angle, health float64
	trigger       bool
	held          map[any]bool // keys
	loadedAt      float64
	diedAt        float64
	hits          int
}

type bullet struct {
	id    float64
	owner *actor
	pos   grid.Vec
	angle float64
}

// hands is what a person does in a frame.
type hands struct {
	keys, mouse grid.Vec // the mouse is in the world
	angle       float64  // from the body to the mouse
	fire        bool
}

type sender func(kind any, args ...any)

type style struct {
	frame      func(kind any, args list) any // nil for Socket.IO
	client     func(w *world, send sender, now, before hands)
	answer     func(w *world, send sender, kind any, args list) // the client's; kind is nil as the socket opens
	server     func(w *world, kind any, args list)              // kind is nil as the socket opens
	events     func(w *world, event string, who *actor)         // tick, hurt or spawned
	neverRests bool
	leastHits  int      // in 20 s, if not the usual
	waits      bool     // the dead must ask to respawn
	expects    []string // in the draft
}

type world struct {
	style
	random   *rand.Rand
	inert    bool // the game's own players neither walk nor shoot
	frames   int
	time     float64
	me       *actor // nil until joined
	actors   []*actor
	bullets  []*bullet
	lastID   float64
	toClient func(kind any, args list)
	delayed  map[int][]func() // by frame
}

func newWorld(s style, seed uint64) *world {
	w := &world{style: s, random: rand.New(rand.NewPCG(seed, 1)), inert: seed%4 == 3, lastID: float64(seed % 3 * 50), delayed: map[int][]func(){}}
	w.add("Eve")
	w.add("Bob")
	return w
}

func (w *world) add(name any) *actor {
	w.lastID++
	a := &actor{id: w.lastID, name: idText(name), held: map[any]bool{}}
	w.place(a)
	w.actors = append(w.actors, a)
	return a
}

func (w *world) join(name any) { w.me = w.add(name) }

func (w *world) place(a *actor) {
	a.pos = grid.Vec{X: 300 + 400*w.random.Float64(), Y: 300 + 400*w.random.Float64()}
	a.health = fullHealth
}

func (w *world) respawn(a *actor) {
	if a.health <= 0 {
		w.place(a)
		w.events(w, "spawned", a)
	}
}

// later carries out what the network delays.
func (w *world) later(do func()) {
	w.delayed[w.frames+framesOfDelay] = append(w.delayed[w.frames+framesOfDelay], do)
}

func (w *world) send(kind any, args ...any) {
	copied := viaJSON(args).(list)
	w.later(func() { w.toClient(kind, copied) })
}

func (w *world) fromClient(kind any, args list) {
	copied, _ := viaJSON(args).(list)
	w.later(func() { w.server(w, kind, copied) })
}

func viaJSON(value any) (copied any) {
	text, _ := json.Marshal(value)
	_ = json.Unmarshal(text, &copied)
	return copied
}

func (w *world) fire(a *actor) {
	if a.health > 0 && w.time >= a.loadedAt {
		a.loadedAt = w.time + 0.3
		w.lastID++
		w.bullets = append(w.bullets, &bullet{w.lastID, a, a.pos, a.angle})
		w.events(w, "fired", a)
	}
}

func (w *world) hurt(victim, by *actor) {
	by.hits++
	victim.health -= damage
	victim.diedAt = w.time
	w.events(w, "hurt", victim)
}

func (w *world) step() {
	w.frames++
	w.time += frameSeconds
	for _, do := range w.delayed[w.frames] {
		do()
	}
	if w.frames%framesATick != 0 || w.me == nil {
		return
	}
	const tick = framesATick * frameSeconds
	for _, a := range w.actors {
		if a != w.me && !w.inert && w.random.Float64() < tick {
			a.move = grid.Heading(7 * w.random.Float64()).Scale(weight(w.random.IntN(2) == 0))
			a.angle = w.me.pos.Sub(a.pos).Angle()
			w.fire(a)
		}
		if w.time > a.diedAt+1 && (a != w.me || !w.waits) {
			w.respawn(a)
		}
		if a.health > 0 {
			to := a.pos.Add(a.move.Limit(1).Scale(walkSpeed * tick))
			a.pos = grid.Vec{X: min(max(to.X, bodyRadius), fieldSide-bodyRadius), Y: min(max(to.Y, bodyRadius), fieldSide-bodyRadius)}
		}
		if a.trigger {
			w.fire(a)
		}
	}
	w.bullets = slices.DeleteFunc(w.bullets, func(b *bullet) bool {
		b.pos = b.pos.Add(grid.Heading(b.angle).Scale(bulletSpeed * tick))
		for _, a := range w.actors {
			if a != b.owner && a.health > 0 && a.pos.Dist(b.pos) < 1.3*bodyRadius {
				w.hurt(a, b.owner)
				return true
			}
		}
		return min(b.pos.X, b.pos.Y, fieldSide-b.pos.X, fieldSide-b.pos.Y) < 0
	})
	w.events(w, "tick", nil)
}

func (s style) encode(kind any, args list) []byte {
	if s.frame == nil {
		text, _ := json.Marshal(append(list{kind}, args...))
		return append([]byte("42"), text...)
	}
	frame := s.frame(kind, args)
	if text, ok := frame.(string); ok {
		return []byte(text)
	}
	text, _ := json.Marshal(frame)
	return text
}

// person holds keys for a while, moves the mouse smoothly, and shoots at others in bursts.
type person struct {
	hands
	target *actor
	steady bool // it clicks by the clock, as a script does
}

func (p *person) play(w *world) {
	chance := func(aSecond float64) bool { return w.random.Float64() < aSecond*frameSeconds }
	if chance(1.5) {
		towards := grid.Vec{X: fieldSide / 2, Y: fieldSide / 2}.Sub(w.me.pos).Scale(1.0 / fieldSide)
		key := func(bias float64) float64 { return max(-1, min(1, math.Round(3*w.random.Float64()-1.5+bias))) }
		p.keys = grid.Vec{X: key(towards.X), Y: key(towards.Y)}
	}
	if p.target == nil || chance(0.5) {
		p.target = w.actors[w.random.IntN(2)]
	}
	if way := p.target.pos.Sub(p.mouse); way.Len() > 25 {
		p.mouse = p.mouse.Add(way.Limit(30))
	}
	p.angle = p.mouse.Sub(w.me.pos).Angle()
	p.fire = p.fire && !chance(5) || chance(1)
	if p.steady {
		p.fire = w.frames%30 < 5
	}
}

// record returns the capture of a person who plays for some seconds. Of
// four seeds, one has steady clicks, one a page that keeps stalling, and one others who stand still.
func record(s style, seed uint64, seconds float64) *har.Visit {
	w := newWorld(s, seed)
	address, _ := url.Parse("ws://game.test/play")
	visit := &har.Visit{Socket: har.Request{URL: address, Header: http.Header{}, ReplyHeader: http.Header{}}}
	note := func(sent bool, data []byte) {
		time := captureStart + w.time + float64(len(visit.Socket.Frames))*1e-6
		visit.Socket.Frames = append(visit.Socket.Frames, har.Frame{Time: time, Sent: sent, Text: true, Data: data})
	}
	if s.frame == nil {
		address.Path, address.RawQuery = "/socket.io/", "EIO=4&transport=websocket"
		note(false, []byte(`40{"sid":"Zq3xK9pLm2Vt7RwAAAAB"}`))
	}
	send := func(kind any, args ...any) {
		note(true, s.encode(kind, args))
		w.fromClient(kind, args)
	}
	var unread []func() // by a page that is busy
	w.toClient = func(kind any, args list) {
		unread = append(unread, func() {
			note(false, s.encode(kind, args))
			s.answer(w, send, kind, args)
		})
	}
	s.server(w, nil, nil)
	s.answer(w, send, nil, nil)
	p := person{steady: seed%4 == 1}
	for w.time < seconds {
		w.step()
		if seed%4 == 2 && w.frames%37 > 15 {
			continue
		}
		for _, read := range unread {
			read()
		}
		unread = nil
		if before := p.hands; w.me != nil && w.time > 1 {
			p.play(w)
			s.client(w, send, p.hands, before)
		}
	}
	return visit
}

// bot is a session of a binding in a world.
type bot struct {
	listener
	t       *testing.T
	world   *world
	binding *file.Binding
	session *engine.Session
}

func newBot(t *testing.T, s style, seed uint64, draft string) *bot {
	binding, err := file.Parse("draft.yaml", draft)
	if err != nil {
		t.Fatal(err)
	}
	b := &bot{t: t, world: newWorld(s, seed+100), binding: binding}
	b.session = engine.NewSession(binding, engine.Options{
		Hello: protocol.Hello{Name: "Birch-k3f2xq"}, SessionID: "session", LocalBots: &engine.LocalBots{}, Warn: func(err error) { t.Error(err) },
	})
	decoder := live.NewCapture(binding)
	b.world.toClient = func(kind any, args list) {
		for _, m := range decode(decoder, har.Frame{Text: true, Data: s.encode(kind, args)}) {
			b.session.Receive(m, b.now())
		}
	}
	s.server(b.world, nil, nil)
	return b
}

func (b *bot) now() time.Time { return time.UnixMicro(int64((captureStart + b.world.time) * 1e6)) }

// play answers each perception with a command, for some seconds.
func (b *bot) play(seconds float64, decide func(*protocol.Perception) protocol.Command) {
	w := b.world
	for end := w.time + seconds; w.time < end; w.step() {
		var messages []protocol.Message
		var inputs []transport.Message
		var err error
		if w.frames%framesATick == 0 {
			messages, err = b.session.Perceive(int64(w.frames), b.now())
		}
		for _, message := range messages {
			if p, ok := message.(*protocol.Perception); ok {
				command := decide(p)
				command.Tick = p.Tick
				b.session.Command(&command, b.now())
			}
		}
		if err == nil {
			inputs, _, err = b.session.Inputs(b.now())
		}
		if err != nil {
			b.t.Fatal(err)
		}
		for _, input := range inputs {
			w.fromClient(input.Type, input.Args)
		}
	}
}

// hunt walks up to the nearest living player, and attacks when it faces that one.
func hunt(p *protocol.Perception) protocol.Command {
	prey, _ := best(p.Seen, 0, func(e protocol.Entity) float64 {
		return weight(e.Kind == protocol.KindPlayer && e.Alive()) / (1 + e.Pos.Dist(p.Self.Pos))
	})
	way := prey.Pos.Sub(p.Self.Pos)
	command := protocol.Command{Face: protocol.Some(way.Angle()), Move: way.Unit().Scale(weight(way.Len() > 0.8))}
	if math.Abs(grid.Turn(p.Self.Facing.Value, way.Angle())) < 0.2 && p.Self.Cooldown == 0 && way.Len() < 5 {
		command.Act.Do = protocol.DoAttack
	}
	return command
}
