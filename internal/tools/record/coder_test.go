package record

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/protocol"
)

// scrambler changes values by reflection, so it also reaches the fields that
// the protocol gains later.
type scrambler struct{ *rand.Rand }

func pick[T any](s scrambler, values ...T) T { return values[s.IntN(len(values))] }

func (s scrambler) number() float64 {
	return pick(s, 0, math.Copysign(0, -1), math.Inf(1), math.NaN(), math.MaxFloat64, math.SmallestNonzeroFloat64,
		math.Float64frombits(s.Uint64()), s.NormFloat64(), float64(float32(s.NormFloat64())), float64(s.IntN(1e6))/1000, 20)
}

func (s scrambler) text() string {
	return pick(s, "", "red", "blue", "\xff\x00é", fmt.Sprint(s.Uint32()), strings.Repeat("long ", s.IntN(40)))
}

func (s scrambler) data(depth int) any {
	if depth == 0 {
		return pick[any](s, nil, true, false, s.number(), s.text(), []any{}, map[string]any{})
	}
	return pick[any](s, s.data(0), []any{s.data(depth - 1), s.data(0)}, map[string]any{"a": s.data(depth - 1), s.text(): s.data(0)})
}

func (s scrambler) terrain() *grid.Map {
	m := must(grid.New(1+s.IntN(40), 1+s.IntN(20), pick(s, 1, 0.3)))
	for range s.IntN(200) {
		m.Set(grid.Cell{X: s.IntN(40), Y: s.IntN(20)}, pick(s, letters[1:]...))
	}
	return m
}

// change alters about a share of what v holds, and none of the memory that v shares.
func (s scrambler) change(v reflect.Value, share float64) {
	switch now := s.Float64() < share; {
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			s.change(field, share)
		}
	case v.Kind() == reflect.Slice:
		entries := reflect.AppendSlice(reflect.Zero(v.Type()), v)
		if now {
			entries = reflect.Append(entries, reflect.Zero(v.Type().Elem()))
			s.Shuffle(entries.Len(), reflect.Swapper(entries.Interface()))
			entries = entries.Slice(0, min(entries.Len(), s.IntN(7)))
		}
		for i := range entries.Len() {
			s.change(entries.Index(i), share)
		}
		v.Set(entries)
	case now:
		s.replace(v)
	}
}

func (s scrambler) replace(v reflect.Value) {
	switch v.Interface().(type) {
	case *grid.Map:
		v.Set(reflect.ValueOf(pick(s, nil, s.terrain())))
	case grid.Terrain:
		v.Set(reflect.ValueOf(pick(s, letters[:]...)))
	case protocol.Data:
		v.Set(reflect.ValueOf(pick(s, nil, protocol.Data{"a": s.data(2), s.text(): s.data(1)})))
	case float64:
		v.SetFloat(s.number())
	case bool:
		v.SetBool(!v.Bool())
	default:
		switch {
		case v.CanInt():
			v.SetInt(pick(s, 0, 1, 2, -1, math.MinInt64, math.MaxInt64, s.Int64()>>s.IntN(63)))
		case v.Kind() == reflect.String:
			v.SetString(s.text())
		default:
			v.Set(reflect.New(v.Type().Elem()))
			s.change(v.Elem(), 0.9)
		}
	}
}

func scrambledTicks(seed uint64, count int) (ticks []Tick) {
	s := scrambler{rand.New(rand.NewPCG(seed, 0))}
	var tick Tick
	for range count {
		share := pick(s, 0, 0.02, 0.2, 1)
		tick.Batch.Welcome, tick.Batch.Roster = nil, nil
		s.change(reflect.ValueOf(&tick.Batch).Elem(), share)
		s.change(reflect.ValueOf(&tick.Command).Elem(), share)
		ticks = append(ticks, tick)
	}
	return ticks
}

func TestEveryFieldComesBackBitForBit(t *testing.T) {
	for seed := range uint64(2) {
		want := scrambledTicks(seed, 150)
		file, _ := fileOf("{}", want)
		if diff := cmp.Diff(want, ticksOf(must(parse(file))), exactly); diff != "" {
			t.Fatalf("seed %d:\n%.3000s", seed, diff)
		}
	}
}

// An entity that is otherwise still must not slip through the writer's short cuts.
func TestAChangeToAnyOneFieldOfAnEntityIsKept(t *testing.T) {
	s := scrambler{rand.New(rand.NewPCG(1, 0))}
	var want []Tick
	var visit func(e *protocol.Entity, v reflect.Value)
	visit = func(e *protocol.Entity, v reflect.Value) {
		if v.Kind() == reflect.Struct {
			for _, field := range v.Fields() {
				visit(e, field)
			}
			return
		}
		for v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 {
			s.change(v, 1)
		}
		want = append(want, Tick{}, Tick{})
		want[len(want)-2].Batch.Perception.Self.Entity = *e
		v.SetZero()
	}
	var e protocol.Entity
	visit(&e, reflect.ValueOf(&e).Elem())
	file, _ := fileOf("{}", want)
	if diff := cmp.Diff(want, ticksOf(must(parse(file))), exactly); diff != "" {
		t.Errorf("%.3000s", diff)
	}
}

func TestWordsPastTheTableAreSpeltOut(t *testing.T) {
	want := make([]Tick, 2*(maxWords+10))
	for i := range want {
		want[i].Batch.Perception.Phase = protocol.Phase(fmt.Sprint(i % (maxWords + 10)))
	}
	file, _ := fileOf("{}", want)
	for i, got := range ticksOf(must(parse(file))) {
		if got.Batch.Perception.Phase != want[i].Batch.Perception.Phase {
			t.Fatalf("tick %d has the phase %q", i, got.Batch.Perception.Phase)
		}
	}
}

// A mind keeps its order over a reconnect only if the terrain is the same pointer.
func TestTerrainIsTheSameMapOnlyIfItWas(t *testing.T) {
	first, twin := must(grid.FromRows([]string{".#"}, 1)), must(grid.FromRows([]string{".#"}, 1))
	var ticks []Tick
	for _, terrain := range []*grid.Map{first, first, twin} {
		ticks = append(ticks, Tick{Batch: protocol.Batch{Welcome: &protocol.Welcome{Map: protocol.WorldMap{Terrain: terrain}}}})
	}
	file, _ := fileOf("{}", ticks)
	got := ticksOf(must(parse(file)))
	if at := func(i int) *grid.Map { return got[i].Batch.Welcome.Map.Terrain }; at(0) != at(1) || at(1) == at(2) {
		t.Errorf("got the maps %p, %p and %p", at(0), at(1), at(2))
	}
}

func TestTheLargestMapFitsABlock(t *testing.T) {
	if !sharedtest.Full() {
		t.Skip("needs SQUADMATE_FULL=1")
	}
	terrain := must(grid.FromRows(slices.Repeat([]string{strings.Repeat("~,", grid.MaxSide/2)}, grid.MaxSide), 1))
	want := []Tick{{Batch: protocol.Batch{Welcome: &protocol.Welcome{Map: protocol.WorldMap{Terrain: terrain}}}}}
	if file, _ := fileOf("{}", want); !cmp.Equal(want, ticksOf(must(parse(file))), exactly) {
		t.Error("the map has changed")
	}
}

func TestCommandsAgreeOnlyBitForBit(t *testing.T) {
	withData := func(value any) *protocol.Command {
		return &protocol.Command{Act: protocol.Act{Data: protocol.Data{"n": value}}}
	}
	if !sameCommand(withData(3), withData(3.0)) || sameCommand(withData(3), withData("3")) {
		t.Error("data must compare as the wire carries it")
	}
	for _, x := range []float64{math.Copysign(0, -1), math.SmallestNonzeroFloat64} {
		if sameCommand(&protocol.Command{}, &protocol.Command{Move: grid.Vec{X: x}}) {
			t.Errorf("a move of %v passes for 0", x)
		}
	}
}
