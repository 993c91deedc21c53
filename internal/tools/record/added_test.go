package record

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// Perception and Entity are those of a later release, with an added field of each form.
type (
	Perception struct {
		Seen    []Entity
		Weather string
	}
	Entity struct {
		Armour  float64
		Hidden  bool
		Carrier protocol.ID
		Home    protocol.Optional[grid.Vec]
		Skills  protocol.Quantities
		Guns    []protocol.Weapon
		Extra   protocol.Data
	}
)

func TestFieldsThatTheProtocolGainsNeedNoNewVersion(t *testing.T) {
	s := scrambler{rand.New(rand.NewPCG(1, 0))}
	later := selectFields(reflect.TypeFor[Perception](), false)
	want := make([]Perception, 200)
	var writer coder
	var next Perception
	for i := range want {
		s.change(reflect.ValueOf(&next).Elem(), pick(s, 0, 0.05, 1))
		want[i] = next
		writer.added(&want[i], later, &writer.addedToBatch)
	}

	reader, older := coder{reading: true, data: writer.data}, coder{reading: true, data: writer.data}
	for i := range want {
		got := Perception{Seen: make([]Entity, len(want[i].Seen))}
		reader.added(&got, later, &reader.addedToBatch)
		if diff := cmp.Diff(want[i], got, exactly); diff != "" || reader.err != nil {
			t.Fatalf("tick %d: %v\n%s", i, reader.err, diff)
		}
		older.added(new(protocol.Batch), addedToBatch, &older.addedToBatch)
	}
	if older.err != nil || older.at != writer.at {
		t.Errorf("a release without the fields read %d of %d bits: %v", older.at, writer.at, older.err)
	}
}
