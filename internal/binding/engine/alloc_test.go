package engine

import (
	"testing"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/transport/colyseus/schema"
	"github.com/squadmate/squadmate/protocol"
)

// wire builds frames of @colyseus/schema 2, in which a frame's objects take rising ids.
type wire struct {
	frame  []byte
	lastID int
}

const opAdd, switchObject = 0x80, 255

// object gives the id of an object that is declared before it is filled.
type object int

func (w *wire) newObject() object {
	w.lastID++
	return object(w.lastID)
}

func (w *wire) value(value any) {
	switch value := value.(type) {
	case string:
		w.frame = schema.AppendText(w.frame, value)
	case float64:
		w.frame = schema.AppendNumber(w.frame, value)
	case int:
		w.value(float64(value))
	case object:
		w.value(float64(value))
	}
}

// set gives a struct its leading fields.
func (w *wire) set(o object, fields ...any) {
	w.frame = append(w.frame, switchObject)
	w.value(o)
	for i, field := range fields {
		w.frame = append(w.frame, opAdd|byte(i))
		w.value(field)
	}
}

// add puts a new struct in a slot of a map, or with no key of an array.
func (w *wire) add(collection object, slot int, key string, fields ...any) object {
	item := w.newObject()
	w.set(collection)
	w.frame = append(w.frame, opAdd, byte(slot))
	if key != "" {
		w.value(key)
	}
	w.value(item)
	w.set(item, fields...)
	return item
}

// tankRoom returns a state with the fields that the tanks binding reads, four
// tanks, two bullets and four pickups, and two patches that move the tanks and
// bullets there and back.
func tankRoom(t testing.TB) (*schema.State, [2][]byte) {
	var types wire
	list := types.newObject()
	types.set(0, list)
	for id, fields := range [][][]any{
		{{"tanks", "map", 1}, {"bullets", "map", 2}, {"pickables", "array", 3}, {"winnerTeam", "number"}},
		{{"x", "number"}, {"y", "number"}, {"angle", "number"}, {"name", "string"}, {"team", "number"},
			{"hp", "number"}, {"shield", "number"}, {"dead", "boolean"}, {"killer", "string"}},
		{{"x", "number"}, {"y", "number"}, {"tx", "number"}, {"ty", "number"}, {"speed", "number"}, {"owner", "string"}},
		{{"x", "number"}, {"y", "number"}, {"type", "string"}},
	} {
		declared := types.newObject()
		types.add(list, id, "", id, declared)
		for i, field := range fields {
			types.add(declared, i, "", field...)
		}
	}
	state, err := schema.New(2, types.frame)
	if err != nil {
		t.Fatal(err)
	}

	var whole wire
	var moves [2]wire
	tanks, bullets, pickups := whole.newObject(), whole.newObject(), whole.newObject()
	whole.set(0, tanks, bullets, pickups, -1)
	for i, session := range []string{"me", "ada", "eve", "bob"} {
		tank := whole.add(tanks, i, session, 5, 5, 0, session, i%2, 10, 2)
		whole.add(pickups, i, "", 20, 9*i, "repair")
		for way := range moves {
			moves[way].set(tank, 5.3+float64(way), 5.3+float64(9*i+way), 30.5+float64(way))
		}
	}
	for i, key := range []string{"b1", "b2"} {
		bullet := whole.add(bullets, i, key, 9, 9, 30, 30, 0.7, "ada")
		for way := range moves {
			moves[way].set(bullet, 9.5+float64(way), 9.5+float64(way))
		}
	}
	if err := state.Patch(whole.frame); err != nil {
		t.Fatal(err)
	}
	return state, [2][]byte{moves[0].frame, moves[1].frame}
}

// tickCase is a session and what happens round it in every tick.
type tickCase struct {
	name    string
	binding string
	inRoom  bool // the state is tankRoom's, and not plain maps
	moving  bool // every tick brings a patch, and the bot changes its course and aim
	seen    int
	most    float64 // allocations; where not 0, with a little room for another compiler
}

const fieldsOnly = header + `self: {items: {ammo: self.shield, medkit: self.hp}}
players: {from: state.tanks, name: it.name, team: it.team, x: it.x, y: it.y, facing: it.angle, hp: it.hp, max_hp: 10}
entities:
  - {kind: projectile, from: state.bullets, owner: it.owner, x: it.x, y: it.y, vx: it.speed}
  - {kind: pickup, from: state.pickables, x: it.x, y: it.y, item: '"health"'}
receive: {added: state.pickables, event: {type: x-drop}}
send:
  - {message: move, mode: held, payload: {x: move.x, y: move.y}}
  - {message: aim, mode: held, payload: face}
`

func tickCases(t testing.TB) []tickCase {
	return []tickCase{
		{"maps/still", withPlayers + "send: {message: m, mode: held, payload: move}", false, false, 3, 0},
		{"fields/still", fieldsOnly, true, false, 9, 0},
		{"fields/moving", fieldsOnly, true, true, 9, 10},
		{"tanks/moving", builtIn(t, "tanks"), true, true, 9, 35},
	}
}

// ticker returns a function that runs one tick: patch, perception, command and inputs.
func (c *tickCase) ticker(t testing.TB) func() {
	r := newRig(t, c.binding, "me", new(LocalBots))
	state, patches := tankRoom(t)
	if r.session.SetState(state.Root()); !c.inRoom {
		r.session.eval.Set("state", r.parse(squad+"}"))
	}
	var command protocol.Command
	return func() {
		r.now = r.now.Add(50 * time.Millisecond)
		if command.Tick++; c.moving {
			angle := 0.1 * float64(command.Tick)
			command.Move, command.Face = grid.Heading(angle), protocol.Some(angle)
			if err := state.Patch(patches[command.Tick%2]); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := r.session.Perceive(command.Tick, r.now); err != nil || len(r.session.perception.Seen) != c.seen || r.warnings != nil {
			t.Fatalf("%d seen; %v %q", len(r.session.perception.Seen), err, r.warnings)
		}
		r.session.Command(&command, r.now)
		if inputs, _, err := r.session.Inputs(r.now); err != nil || c.moving && len(inputs) < 2 {
			t.Fatalf("sent %v; %v", inputs, err)
		}
	}
}

func TestATickAllocatesOnlyForNewValues(t *testing.T) {
	for _, c := range tickCases(t) {
		tick := c.ticker(t)
		for range 5 {
			tick()
		}
		if got := testing.AllocsPerRun(100, tick); got > c.most {
			t.Errorf("%s: %v allocations, and at most %v are expected", c.name, got, c.most)
		}
	}
}

func BenchmarkTick(b *testing.B) {
	for _, c := range tickCases(b) {
		b.Run(c.name, func(b *testing.B) {
			tick := c.ticker(b)
			b.ReportAllocs()
			for b.Loop() {
				tick()
			}
		})
	}
}
