package protocol

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/squadmate/squadmate/grid"
)

var codecs = []Codec{MessagePack, JSON}

// exactly compares numbers bit for bit, and takes an empty list for an absent one.
var exactly = cmp.Options{
	cmpopts.EquateEmpty(),
	cmp.Comparer(func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }),
	cmp.Comparer(func(a, b *grid.Map) bool { return a == b }),
}

func encode(t testing.TB, codec Codec, message Message) []byte {
	t.Helper()
	frame, err := new(Encoder).Append(nil, codec, message)
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

// decode reads a message of either direction.
func decode(d *Decoder, codec Codec, frame []byte) (Message, error) {
	if message, err := d.FromServer(codec, frame); message != nil || err != nil {
		return message, err
	}
	return d.FromClient(codec, frame)
}

func vec(x, y float64) grid.Vec { return grid.Vec{X: x, Y: y} }

// fullMessages returns each type of message with every key set.
func fullMessages() []Message {
	extra := Data{"a": []any{1.5, "two", nil, true}, "b": map[string]any{"c": -3.0}}
	entity := Entity{
		ID: 1 << 53, Kind: KindPlayer, Pos: vec(0.1, -1e-300), Class: "tank", Team: "Сидор", Neutral: true, Z: 2,
		Vel: Some(vec(math.Copysign(0, -1), 0)), Facing: Some(0.0), HP: Some(0.0), MaxHP: 100, Radius: 0.4, Range: 9,
		Item: "wood", Amount: Some(5e15), Effects: Quantities{{"power", 1.25}, {"slow", 3}}, Data: extra,
		Home: Some(vec(0, 0)), Carrier: 6, Progress: 0.25,
	}
	terrain, _ := grid.FromRows([]string{".#", "~,", ".."}, 0.5)
	rules := Rules{1, 2, 3, 4, 5, 6, 7, 8, true, []Verb{DoHeal, "x-jump"}, Weapon{9, 10, 11, 12, 0.1},
		Motion{5, 6, Some(0.0), Some(0.5)}, []Ability{{"bomb", AbilityBlast, Weapon{1, 2, 3, 4, 5}, 6, 7, 8, "powder", 9, 10}}, Some(false), true}
	return []Message{
		&Hello{1, "a\"b\\c\n<\x01>", RoleBot, "red", "lobby", "token", "resume"},
		&Command{1 << 40, vec(0.6, -0.8), Some(math.Pi), Act{DoHeal, "kit", 7, Some(vec(1, 2)), extra}, Say{"hi", 3, IntentAccept}, Some(ID(0)), Data{"foe": 8.0}, Assignment{"defend", "why"}},
		&Order{4, OrderGoto, Some(vec(0, 0)), 5, extra},
		&Welcome{1, 2, "red", "lobby", 20, "resume", WorldMap{2, 3, 0.5, grid.Intern(terrain), []Entity{entity}}, rules},
		&Perception{
			Tick: 300, Ack: 299, Self: Self{entity, Quantities{{"ammo", 0}}, 0.25, Quantities{{"bomb", 1.5}}, Quantities{{"bomb", 2}}},
			Seen: []Entity{entity, {ID: 2, Kind: "x-crate"}},
			Rays: []Ray{{0.5, 10, 0}, {-1, 2.5, grid.Low}}, Phase: PhaseWait,
			Events: []Event{
				{"x-all", 1, OrderHold, Some(vec(3, 4)), "shot", "red", 10, Some(1.0), 2, 3, []CellChange{{grid.Cell{X: 1, Y: 2}, grid.Solid}}, "hi", IntentNotice, 4, extra},
				{Type: EventOrder, Order: OrderHold}, {Type: EventHit}, {Type: EventCells},
			},
		},
		&Roster{[]Player{{1, "ann", RoleHuman, "red", 0, Assignment{}}, {2, "bot", RoleBot, "", 1, Assignment{Role: "escort"}}}, 8},
		&Error{CodeFull, "no seat", 2.5},
	}
}

func TestEveryMessageSurvivesARoundTripExactly(t *testing.T) {
	for _, codec := range codecs {
		for _, want := range fullMessages() {
			got, err := decode(new(Decoder), codec, encode(t, codec, want))
			if err != nil {
				t.Fatalf("%v: %v", codec, err)
			}
			if diff := cmp.Diff(want, got, exactly); diff != "" {
				t.Errorf("%v %T (-want +got):\n%s", codec, want, diff)
			}
		}
	}
}
