package behavior_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const tickRate = 20

// stage is a small game on a simulated clock. It sends every bot everything.
type stage struct {
	t       testing.TB
	terrain *grid.Map
	marks   map[rune]grid.Vec
	rules   protocol.Rules
	delay   int // ticks
	seed    uint64
	phase   protocol.Phase

	withholdsFacing bool                  // from each bot, its own
	laws            []func()              // run before every tick
	edit            func(*protocol.Batch) // changes what a bot is sent
	fire            func(*actor)          // replaces the shot that takes no time
	armoury         *armoury              // nil in a game without abilities

	tick   int64
	lastID protocol.ID
	actors []*actor
}

// actor is anything on the stage; with a mind it is a bot.
type actor struct {
	protocol.Self
	name     string
	role     protocol.Role
	landmark bool
	partner  protocol.ID

	firedBy   *actor // of a shot that flies
	firedFrom grid.Vec

	mind     *brain.Mind
	welcome  *protocol.Welcome
	events   []protocol.Event
	underWay []protocol.Command
	ack      int64

	commands []protocol.Command
	notes    []brain.Note
	done     map[protocol.Verb]int
}

// newStage draws a stage. A capital letter is a floor cell whose centre is kept in marks.
func newStage(t testing.TB, rows ...string) *stage {
	t.Helper()
	s := &stage{t: t, marks: map[rune]grid.Vec{}, rules: protocol.DefaultRules(), seed: 1}
	s.rules.Actions = []protocol.Verb{"attack", "heal", "gather", "deliver", "build", "sit"}
	rows = slices.Clone(rows)
	for y, row := range rows {
		for x, letter := range row {
			if letter >= 'A' && letter <= 'Z' {
				s.marks[letter] = at(float64(x)+0.5, float64(y)+0.5)
				rows[y] = rows[y][:x] + "." + rows[y][x+1:]
			}
		}
	}
	var err error
	if s.terrain, err = grid.FromRows(rows, 1); err != nil {
		t.Fatal(err)
	}
	return s
}

// field returns the rows of an open map with solid blocks: column, row, width, height.
func field(width, height int, blocks ...[4]int) []string {
	rows := slices.Repeat([]string{strings.Repeat(".", width)}, height)
	for _, b := range blocks {
		for y := b[1]; y < b[1]+b[3]; y++ {
			rows[y] = rows[y][:b[0]] + strings.Repeat("#", b[2]) + rows[y][b[0]+b[2]:]
		}
	}
	return rows
}

func at(x, y float64) grid.Vec { return grid.Vec{X: x, Y: y} }

func (s *stage) now() float64 { return float64(s.tick) / tickRate }

func (s *stage) add(e protocol.Entity) *actor {
	s.lastID++
	e.ID = s.lastID
	a := &actor{Self: protocol.Self{Entity: e}, done: map[protocol.Verb]int{}}
	s.actors = append(s.actors, a)
	return a
}

func (s *stage) landmark(e protocol.Entity) *actor {
	a := s.add(e)
	a.landmark = true
	return a
}

func (s *stage) remove(a *actor) {
	s.actors = slices.DeleteFunc(s.actors, func(o *actor) bool { return o == a })
}

func (s *stage) human(team string, pos grid.Vec) *actor {
	a := s.add(protocol.Entity{
		Kind: protocol.KindPlayer, Team: team, Pos: pos, HP: protocol.Some(100.0), MaxHP: 100,
		Facing: protocol.Some(0.0), Vel: protocol.Some(grid.Vec{}),
	})
	a.name, a.role = fmt.Sprint("player", a.ID), protocol.RoleHuman
	return a
}

// bot seats a blue bot. Its brain is a name, or the text of a brain file.
func (s *stage) bot(brainFile string, pos grid.Vec, adjust ...func(*brain.MindOptions)) *actor {
	s.t.Helper()
	registry := behavior.Registry()
	def, err := registry.Load(brainFile)
	if strings.Contains(brainFile, ":") {
		def, err = registry.Parse("test.yaml", []byte(brainFile))
	}
	if err != nil {
		s.t.Fatal(err)
	}
	a := s.human("blue", pos)
	a.role = protocol.RoleBot
	options := brain.MindOptions{Skill: skill(s.t, "normal"), Seed: s.seed + uint64(a.ID)<<32, OnNote: func(n brain.Note) {
		if a.notes = append(a.notes, n); n.Kind == brain.NotePanic {
			s.t.Errorf("%s: %s", n.Subject, n.Reason)
		}
	}}
	for _, change := range adjust {
		change(&options)
	}
	a.mind = brain.NewMind(def, options)
	s.admit(a)
	return a
}

func skill(t testing.TB, name string) brain.Skill {
	t.Helper()
	loaded, err := brain.LoadSkill(name)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// admit welcomes a bot, as on joining or rejoining.
func (s *stage) admit(a *actor) {
	world := protocol.WorldMap{Width: s.terrain.Width(), Height: s.terrain.Height(), Cell: 1, Terrain: s.terrain}
	for _, o := range s.actors {
		if o.landmark {
			world.Landmarks = append(world.Landmarks, o.Entity)
		}
	}
	a.welcome = &protocol.Welcome{Version: 1, ID: a.ID, Team: a.Team, TickRate: tickRate, Map: world, Rules: s.rules}
	a.partner, a.underWay, a.ack = 0, nil, 0
}

// order gives an order; a nil sender is the game.
func (a *actor) order(sender *actor, order protocol.Event) {
	if order.Type = protocol.EventOrder; sender != nil {
		order.From = sender.ID
	}
	a.events = append(a.events, order)
}

func (a *actor) held(item string) float64 { n, _ := a.Items.Get(item); return n }

func (a *actor) give(item string, n float64) { a.Items.Set(item, a.held(item)+n) }

func (a *actor) dist(o *actor) float64 { return a.Pos.Dist(o.Pos) }

func (a *actor) count(match func(protocol.Command) bool) (n int) {
	for _, c := range a.commands {
		if match(c) {
			n++
		}
	}
	return n
}

func (a *actor) tried(verb protocol.Verb) int {
	return a.count(func(c protocol.Command) bool { return c.Act.Do == verb })
}

func (a *actor) told(intent protocol.Intent) int {
	return a.count(func(c protocol.Command) bool { return c.Say.Text != "" && c.Say.Intent == intent })
}

func (a *actor) noted(kind brain.NoteKind, subject string) (n int) {
	for _, note := range a.notes {
		if note.Kind == kind && strings.Contains(note.Subject, subject) {
			n++
		}
	}
	return n
}

func (s *stage) hurt(a *actor, damage float64, by *actor) {
	a.HP.Value = max(a.HP.Value-damage, 0)
	a.events = append(a.events, protocol.Event{Type: protocol.EventHit, Damage: damage, Angle: protocol.Some(by.Pos.Sub(a.Pos).Angle()), From: by.ID})
	for _, o := range s.actors {
		if !a.Alive() {
			o.events = append(o.events, protocol.Event{Type: protocol.EventDied, ID: a.ID, By: by.ID})
		}
	}
}

// move takes one step; a blocked one slides along an axis.
func (s *stage) move(a *actor, share grid.Vec) {
	from, step := a.Pos, s.velocityAfter(a, share.Limit(1)).Scale(1.0/tickRate)
	for _, p := range []grid.Vec{from.Add(step), from.Add(at(step.X, 0)), from.Add(at(0, step.Y))} {
		blocks := func(o *actor) bool {
			return o != a && o.role != "" && o.Alive() && p.Dist(o.Pos) < min(2*s.rules.Radius, from.Dist(o.Pos))
		}
		if s.terrain.Fits(p, s.rules.Radius) && !slices.ContainsFunc(s.actors, blocks) {
			a.Pos = p
			break
		}
	}
	a.Vel.Value = a.Pos.Sub(from).Scale(tickRate)
}

// walk steps a scripted player towards a point, and reports whether it is there.
func (s *stage) walk(a *actor, to grid.Vec) bool {
	s.move(a, to.Sub(a.Pos).Scale(tickRate/s.rules.Speed).Limit(0.8))
	return a.Vel.Value == grid.Vec{} && a.Pos.Dist(to) < 0.01
}

func (s *stage) shoot(a *actor) {
	if s.fire != nil {
		s.fire(a)
		return
	}
	heading := grid.Heading(a.Facing.Value)
	reach, _ := s.terrain.Cast(a.Pos, a.Pos.Add(heading.Scale(s.rules.Weapon.Range)), grid.Terrain.StopsShots)
	var victim *actor
	for _, o := range s.actors {
		along, off := o.Pos.Sub(a.Pos).Dot(heading), math.Abs(heading.Cross(o.Pos.Sub(a.Pos)))
		if o.HP.Value > 0 && (o.Team != a.Team || s.rules.FriendlyFire) && along > 0 && along < reach && off <= s.rules.Radius {
			reach, victim = along, o
		}
	}
	if victim != nil {
		s.hurt(victim, s.rules.Weapon.Damage, a)
	}
}

func (s *stage) act(a *actor, act protocol.Act) {
	target := a
	if i := slices.IndexFunc(s.actors, func(o *actor) bool { return o.ID == act.Target }); i >= 0 {
		target = s.actors[i]
	}
	near := a.dist(target) <= s.rules.Reach && s.terrain.ClearShot(a.Pos, target.Pos)
	ammo, counted := a.Items.Get("ammo")
	switch ready := a.Cooldown <= 0; {
	case act.Do == "attack" && ready && (!counted || ammo > 0):
		if s.shoot(a); counted {
			a.give("ammo", -1)
		}
	case act.Do == "heal" && ready && near && a.held("medkit") > 0 && target.HP.Value < 100:
		a.give("medkit", -1)
		target.HP.Value = min(target.HP.Value+60, 100)
	case act.Do == "gather" && ready && near && target.Amount.Value > 0 && a.held("wood")+a.held("stone") < s.rules.Carry:
		a.give(target.Item, 1)
		target.Amount.Value--
	case act.Do == "build" && ready && near && target.Amount.Value > 0:
		target.Amount.Value--
	case act.Do == "deliver" && near:
		target.Amount.Value += a.held("wood") + a.held("stone")
		a.Items.Set("wood", 0)
		a.Items.Set("stone", 0)
	case act.Do != "sit":
		return
	}
	if a.done[act.Do]++; act.Do != "sit" && act.Do != "deliver" {
		a.Cooldown = s.rules.Weapon.Cooldown
	}
}

func (s *stage) obey(a *actor, c protocol.Command) {
	a.ack, a.partner = c.Tick, c.Pair.Or(a.partner)
	if !a.Alive() {
		return
	}
	a.Facing.Value = grid.TurnTowards(a.Facing.Value, c.Face.Or(a.Facing.Value), s.rules.TurnRate/tickRate)
	s.move(a, c.Move)
	if s.armoury == nil || !s.armoury.act(a, c) {
		s.act(a, c.Act)
	}
	a.Cooldown = max(math.Round(a.Cooldown*tickRate)-1, 0) / tickRate
	for _, o := range slices.Clone(s.actors) {
		if o.Kind == protocol.KindPickup && a.dist(o) < 0.8 {
			if s.remove(o); o.Item == "health" {
				a.HP.Value = min(a.HP.Value+50, 100)
			} else {
				a.give(o.Item, o.Amount.Or(1))
			}
		}
	}
}

func (s *stage) batchFor(a *actor) *protocol.Batch {
	batch := &protocol.Batch{Welcome: a.welcome, Roster: &protocol.Roster{}}
	batch.Perception = protocol.Perception{Tick: s.tick, Ack: a.ack, Self: a.Self, Events: a.events, Phase: s.phase}
	a.welcome, a.events = nil, nil
	if s.withholdsFacing {
		batch.Perception.Self.Facing = protocol.Optional[float64]{}
	}
	for _, o := range s.actors {
		if o != a {
			batch.Perception.Seen = append(batch.Perception.Seen, o.Entity)
		}
		if o.role != "" {
			batch.Roster.Players = append(batch.Roster.Players, protocol.Player{ID: o.ID, Name: o.name, Kind: o.role, Team: o.Team, Partner: o.partner})
		}
	}
	if s.edit != nil {
		s.edit(batch)
	}
	return batch
}

func (s *stage) step() {
	for _, law := range s.laws {
		law()
	}
	s.tick++
	bots := slices.DeleteFunc(slices.Clone(s.actors), func(a *actor) bool { return a.mind == nil })
	for _, a := range bots {
		command := a.mind.Think(s.batchFor(a))
		a.commands, a.underWay = append(a.commands, command), append(a.underWay, command)
	}
	for _, a := range bots {
		if len(a.underWay) > s.delay {
			s.obey(a, a.underWay[0])
			a.underWay = a.underWay[1:]
		}
	}
	for _, a := range s.actors {
		if a.Kind == protocol.KindProjectile {
			a.Pos = a.Pos.Add(a.Vel.Value.Scale(1.0 / tickRate))
		}
	}
}

// run plays some seconds, calling each function after every tick.
func (s *stage) run(seconds float64, each ...func()) {
	for range int(math.Round(seconds * tickRate)) {
		s.step()
		for _, call := range each {
			call()
		}
	}
}

// until plays until done holds, and returns the seconds that took.
func (s *stage) until(seconds float64, what string, done func() bool) float64 {
	s.t.Helper()
	for start := s.now(); s.now()-start < seconds; {
		if s.step(); done() {
			return s.now() - start
		}
	}
	for _, a := range s.actors {
		s.t.Logf("%d %s at %.1f, hp %v; last notes: %v", a.ID, a.Kind, a.Pos, a.HP.Value, a.notes[max(len(a.notes)-8, 0):])
	}
	s.t.Fatalf("not within %v s: %s", seconds, what)
	return 0
}

// need fails the test at once unless ok.
func (s *stage) need(ok bool, format string, args ...any) {
	s.t.Helper()
	if !ok {
		s.t.Fatalf("at %.2f s: %s", s.now(), fmt.Sprintf(format, args...))
	}
}

// atEachDelay runs a scenario on a prompt link and on a slow one.
func atEachDelay(t *testing.T, rows []string, scenario func(s *stage)) {
	t.Helper()
	for _, delay := range []int{0, 4} {
		t.Run(fmt.Sprint("delay ", delay), func(t *testing.T) {
			t.Parallel()
			s := newStage(t, rows...)
			s.delay = delay
			scenario(s)
		})
	}
}
