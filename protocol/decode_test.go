package protocol

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/squadmate/squadmate/grid"
)

func unhex(s string) []byte {
	frame, err := hex.DecodeString(s)
	if err != nil {
		panic(err)
	}
	return frame
}

func wantProblem(t *testing.T, codec Codec, frame []byte, want string) {
	t.Helper()
	_, err := decode(new(Decoder), codec, frame)
	if _, ok := errors.AsType[*FormatError](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("%v %.100q: got %v; want %q", codec, frame, err, want)
	}
}

// inOrder puts a MessagePack value under key in an order.
func inOrder(key, value string) []byte {
	head := fmt.Appendf(nil, "\x92\xa5order\x83\xa2to\x01\xa5order\xa4hold%s%s", []byte{0xa0 | byte(len(key))}, key)
	return append(head, unhex(value)...)
}

// Each frame is {"v": value} from @msgpack/msgpack, msgpackr, Python or Go.
func TestValuesFromOtherLanguages(t *testing.T) {
	for frame, want := range map[string]any{
		"81a17664": 100.0, "de0001a17664": 100.0, "81a176cb4059000000000000": 100.0,
		"81a176cb3ff8000000000000": 1.5, "de0001a176cb3fb999999999999a": 0.1, "81a176ca3dcccccd": float64(float32(0.1)),
		"81a176cf0000018bcfe56800": 1.7e12, "de0001a176cb4278bcfe56800000": 1.7e12, "de0001a176cb41f0000000000000": 4294967296.0,
		"de0001a176d30000000000000005": 5.0, "81a176d30000000000000007": 7.0, "81a176ff": -1.0, "81a176cd012c": 300.0,
		"81a176cfffffffffffffffff": float64(math.MaxUint64), "81a176c0": nil, "de0001a176d40000": nil,
		"81a176a26869": "hi", "81a176c4026869": "hi", "81a176c4040000c03f": "\x00\x00??",
	} {
		got, err := new(Decoder).FromClient(MessagePack, inOrder("data", frame))
		if err != nil || !cmp.Equal(got.(*Order).Data, Data{"v": want}) {
			t.Errorf("%s: got %+v, %v; want %v", frame, got, err, want)
		}
	}
	for frame, want := range map[string]string{
		"d4724091a176cc64": "useRecords: false", "81a176d6ff6553f100": "order.data.v is a timestamp",
		"81a176cb7ff8000000000000": "order.data.v is NaN", "81a176cb7ff0000000000000": "order.data.v is +Inf",
		"81a176810102": "order.data.v has a number for a key",
		"d4724096a474797065a47469636ba174a178a179a165a17007cb4278bcfe56800000cc64cb3fb999999999999a92d4724192a26964a268700105d4724291a2696402": "useRecords",
	} {
		wantProblem(t, MessagePack, inOrder("data", frame), want)
	}
	want := Data{"type": "p", "tick": 7.0, "t": 1.7e12, "x": 100.0, "y": 0.1, "e": []any{map[string]any{"id": 1.0, "hp": 5.0}, map[string]any{"id": 2.0}}}
	for _, frame := range []string{
		"86a474797065a170a47469636b07a174cf0000018bcfe56800a17864a179cb3fb999999999999aa1659282a2696401a268700581a2696402",
		"de0006a474797065a170a47469636b07a174cb4278bcfe56800000a17864a179cb3fb999999999999aa16592de0002a2696401a2687005de0001a2696402",
		"86a474797065a170a47469636b07a174cf0000018bcfe56800a178cb4059000000000000a179cb3fb999999999999aa1659282a2696401a268700581a2696402",
	} {
		if got, err := new(Decoder).FromClient(MessagePack, inOrder("data", frame)); err != nil || !cmp.Equal(got.(*Order).Data, want) {
			t.Errorf("%s: got %+v, %v", frame, got, err)
		}
	}
}

func TestAnIDMayComeInAnyNumericEncodingButMustBeWhole(t *testing.T) {
	for value, want := range map[string]ID{
		"07": 7, "cc07": 7, "cd0007": 7, "ce00000007": 7, "cf0000000000000007": 7, "d007": 7, "d10007": 7, "d200000007": 7,
		"d30000000000000007": 7, "ca40e00000": 7, "cb401c000000000000": 7, "cf0020000000000000": 1 << 53, "c0": 0, "d40000": 0,
	} {
		if got, err := new(Decoder).FromClient(MessagePack, inOrder("target", value)); err != nil || got.(*Order).Target != want {
			t.Errorf("%s: got %+v, %v", value, got, err)
		}
	}
	for _, value := range []string{"ff", "d0ff", "cb3ff8000000000000", "cf0020000000000001", "d30020000000000001", "cfffffffffffffffff", "a137", "c3"} {
		wantProblem(t, MessagePack, inOrder("target", value), "order.target is")
	}
}

func TestHostileFramesAreRefusedBeforeAnyMemoryIsTaken(t *testing.T) {
	for frame, want := range map[string]string{
		"81a165ddffffffff": "the limit is 4096", "81a165dd01000000": "the limit is 4096", "ddffffffff": "the limit is 4096",
		"df0fffffff": "the limit is 4096", "dfffffffff": "the limit is 4096", "c6ffffffff": "cut off", "dbffffffff": "cut off",
		"81a474797065dbffffffff": "type is cut off", "81a176c70500df000fffff": "extensions", "c1": "0xc1", "": "is empty",
		"81a17a" + strings.Repeat("91", 1e6) + "00": "the limit is 16", "c0": "[type, body]", "80": "[type, body]", "90": "[type, body]",
		"920180": "its type", "92a17880c0": "1 bytes after its end",
	} {
		wantProblem(t, MessagePack, unhex(frame), want)
	}
	wantProblem(t, MessagePack, make([]byte, MaxServerFrame+1), "the limit is 8388608")
	if _, err := new(Decoder).FromClient(JSON, make([]byte, MaxClientFrame+1)); err == nil || !strings.Contains(err.Error(), "65536") {
		t.Errorf("a client's large frame gave %v", err)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for _, codec := range codecs {
		for _, message := range fullMessages() {
			frame := encode(t, codec, message)
			for length := 1; length < len(frame); length++ {
				wantProblem(t, codec, frame[:length], map[Codec]string{MessagePack: "cut off", JSON: "is not JSON"}[codec])
			}
		}
	}
}

func TestTheWrongKindOfFrameGetsAHint(t *testing.T) {
	wantProblem(t, MessagePack, encode(t, JSON, &Roster{}), "JSON belongs in a text frame")
	wantProblem(t, JSON, encode(t, MessagePack, &Roster{}), "MessagePack belongs in a binary frame")
	wantProblem(t, JSON, []byte(`["perception",{"tick":NaN}]`), "NaN and infinities are not allowed")
	wantProblem(t, JSON, []byte(`["command",{"tick":9007199254740993}]`), "command.tick is")
	wantProblem(t, JSON, []byte(`["command",{"tick":1,"face":1e999}]`), "command.face is +Inf")
}

func TestMistakesAreNamedByPathInBothCodecs(t *testing.T) {
	welcome := func(keys string) string {
		return `["welcome",{"version":1,"id":1,"tick_rate":20,"map":{"width":2,"height":1},` + keys + `}]`
	}
	perception := func(keys string) string { return `["perception",{"tick":1,"ack":0,` + keys + `}]` }
	entity := func(keys string) string {
		return perception(`"seen":[{"id":1,"kind":"player","pos":[0,0],` + keys + `}]`)
	}
	zeros := func(count int) string { return "[" + strings.Repeat("0,", count-1) + "0]" }
	for _, c := range [][2]string{
		{`["welcome",{"version":1,"id":1,"tickRate":20}]`, `welcome.tick_rate is missing; rename "tickRate"`},
		{`["perception",{"tick":1,"ack":null}]`, "perception.ack is missing"},
		{`["hello",{"version":1,"kind":"bot"}]`, "hello.name is missing"},
		{`["roster",7]`, "roster is a number; it must be a map"},
		{welcome(`"tick_rate":0`), "welcome.tick_rate is 0; the limit is 0.1 to 1000"},
		{welcome(`"map":{"width":1000000000,"height":1}`), "welcome.map.width is 1000000000; the limit is 1 to 2048 cells"},
		{welcome(`"map":{"width":2,"height":1,"cell":0}`), "welcome.map.cell is 0"},
		{welcome(`"map":{"width":2,"height":2,"rows":[".."]}`), "welcome.map.rows has 1 rows, but the height is 2"},
		{welcome(`"map":{"width":2,"height":1,"rows":["..."]}`), "welcome.map.rows[0] has 3 bytes, but the width is 2"},
		{welcome(`"map":{"width":2,"height":1,"rows":[".X"]}`), "row 1, column 2"},
		{welcome(`"rules":{"fov":120}`), "welcome.rules.fov is 120; the limit is 0.001 to 6.3 radians"},
		{welcome(`"rules":{"radius":65}`), "welcome.rules.radius is 65, with cells of 1; the limit is 64 cells"},
		{welcome(`"rules":{"speed":0}`), "welcome.rules.speed is 0"},
		{welcome(`"rules":{"motion":{"acceleration":-2}}`), "welcome.rules.motion.acceleration is -2; the limit is 0.001 to"},
		{welcome(`"rules":{"motion":{"strafe":2}}`), "welcome.rules.motion.strafe is 2; the limit is 0 to 1"},
		{welcome(`"rules":{"abilities":[{"name":"a"},{"name":"b","magazine":0}]}`), "welcome.rules.abilities[1].magazine is 0; the limit is 1 to"},
		{welcome(`"rules":{"abilities":[{"name":"a"},{"name":"b"},{"name":"a"}]}`), `welcome.rules.abilities[2].name is "a", as is that of abilities[0]`},
		{welcome(`"rules":{"abilities":[{"type":"melee"}]}`), "welcome.rules.abilities[0].name is missing"},
		{welcome(`"rules":{"abilities":[{"name":""}]}`), "welcome.rules.abilities[0].name is empty"},
		{welcome(`"rules":{"abilities":[` + strings.Repeat(`{"name":"a"},`, 64) + `{"name":"a"}]}`), "welcome.rules.abilities has 65 entries; the limit is 64"},
		{entity(`"pos":{"x":1,"y":2}`), "perception.seen[0].pos is a map; it must be the list [x, y]"},
		{entity(`"pos":[1,2],"home":true`), "perception.seen[0].home is true or false; it must be the list [x, y]"},
		{entity(`"pos":[1,2],"progress":50`), "perception.seen[0].progress is 50; the limit is 0 to 1"},
		{`["perception",{"tick":1,"ack":0,"events":[{"type":"signal","data":{"a":1}}]}]`, "perception.events[0].from is missing"},
		{`["command",{"tick":1,"signal":{"a":{"b":[` + strings.Repeat("0,", 62) + `0]}}}]`, "command.signal has 65 values; the limit is 64"},
		{entity(`"pos":[1,2,3]`), "pos has 3 entries"},
		{entity(`"pos":[1,1e300]`), "perception.seen[0].pos[1] is 1e+300"},
		{entity(`"id":"a1"`), "id is a string; it must be a number"},
		{entity(`"neutral":1`), "neutral is a number; it must be true or false"},
		{entity(`"team":"` + strings.Repeat("a", 65) + `"`), "team has 65 bytes; the limit is 64"},
		{entity(`"effects":{"a\nb":"x"}`), `effects."a\nb" is a string`},
		{entity(`"data":{"a":[` + strings.Repeat(zeros(4096)+",", 16) + `0]}`), "the limit is 65536 values"},
		{perception(`"rays":[[0,1,"x"]]`), "perception.rays[0][2] is \"x\""},
		{perception(`"events":[{"type":"sound","what":"shot"}]`), "perception.events[0].pos is missing"},
		{perception(`"events":[{"type":"said","from":1,"text":"` + strings.Repeat("a", 513) + `"}]`), "the limit is 512"},
		{perception(`"x":` + zeros(4097)), "perception.x has"},
		{perception(`"x":` + strings.Repeat("[", 15) + strings.Repeat("]", 15)), "the limit is 16 levels"},
	} {
		wantProblem(t, JSON, []byte(c[0]), c[1])
		wantProblem(t, MessagePack, packed(t, c[0]), c[1])
	}
}

func TestWhatIsAbsentUnknownOrUntidyIsNoError(t *testing.T) {
	rules := DefaultRules()
	rules.Speed, rules.Weapon.Damage = 7, 0
	rules.Abilities = []Ability{{Name: "gun", Type: AbilityShot, Weapon: Weapon{Range: 15, Cooldown: 0.5, Damage: 10}, Arc: math.Pi / 2, Radius: 3}}
	for text, want := range map[string]Message{
		`[ "welcome" , {"version":1.0,"id":7e0,"tick_rate":20,"new":[1,{"a":2}],"team":null,
			"map":{"width":2,"height":1,"landmarks":{}},"rules":{"speed":7,"sight":null,"weapon":{"damage":0},
			"motion":{},"abilities":[{"name":"gun"}]}} ]`: &Welcome{
			Version: 1, ID: 7, TickRate: 20, Map: WorldMap{Width: 2, Height: 1, Cell: 1}, Rules: rules},
		`["perception",{"tick":1,"ack":0,"self":{"id":1,"kind":"pl\u0061yer","pos":[0,0],"effects":[],"items":{"b":1,"c":null,"a":2}}}]`: &Perception{
			Tick: 1, Self: Self{Entity: Entity{ID: 1, Kind: KindPlayer}, Items: Quantities{{"a", 2}, {"b", 1}}}},
		`["hello",{"version":2,"kind":"spectator"}]`:                           &Hello{Version: 2, Kind: RoleSpectator},
		`["x-news",` + strings.Repeat("[", 15) + strings.Repeat("]", 15) + `]`: nil,
	} {
		for codec, frame := range map[Codec][]byte{JSON: []byte(text), MessagePack: packed(t, text)} {
			got, err := decode(new(Decoder), codec, frame)
			if diff := cmp.Diff(want, got, exactly); err != nil || diff != "" {
				t.Errorf("%v %s: %v\n%s", codec, text, err, diff)
			}
		}
	}
}

func TestALargeMapLoadsAndIsShared(t *testing.T) {
	rows := slices.Repeat([]string{strings.Repeat(".#", 512)}, 1024)
	frame, _ := msgpack.Marshal([]any{"welcome", map[string]any{
		"version": 1, "id": 1, "tick_rate": 20, "map": map[string]any{"width": 1024, "height": 1024, "rows": rows}}})
	var maps []*grid.Map
	for range 2 {
		message, err := new(Decoder).FromServer(MessagePack, frame)
		if err != nil {
			t.Fatal(err)
		}
		maps = append(maps, message.(*Welcome).Map.Terrain)
	}
	if maps[0] != maps[1] || !slices.Equal(maps[0].Rows(), rows) {
		t.Error("two bots hold different maps, or the wrong one")
	}
}

func TestAReusedDecoderKeepsNothingOfAnEarlierFrame(t *testing.T) {
	sparse := []Message{&Perception{Tick: 1, Seen: []Entity{{ID: 3}}, Events: []Event{{Type: "x-a"}}}, &Command{Tick: 1}}
	for _, codec := range codecs {
		var d Decoder
		for _, message := range append(fullMessages(), sparse...) {
			frame := encode(t, codec, message)
			got, _ := decode(&d, codec, frame)
			copy(frame, bytes.Repeat([]byte("!"), len(frame)))
			if diff := cmp.Diff(message, got, exactly); diff != "" {
				t.Errorf("%v:\n%s", codec, diff)
			}
		}
	}
}

func TestRememberedWordsAreBounded(t *testing.T) {
	var d Decoder
	for i := range 3 * maxKnownWords {
		_, _ = d.FromServer(MessagePack, encode(t, MessagePack, &Perception{Phase: Phase(fmt.Sprint(i))}))
	}
	if count := len(d.reader.known); count == 0 || count > maxKnownWords {
		t.Errorf("%d words are kept", count)
	}
}

func TestQuantitiesAreSortedAndTheLastOfANameCounts(t *testing.T) {
	got, err := new(Decoder).FromServer(JSON, []byte(
		`["perception",{"tick":1,"ack":0,"self":{"id":1,"kind":"player","pos":[0,0],"items":{"b":1,"c":2,"a":3,"b":4,"b":5}}}]`))
	if want := (Quantities{{"a", 3}, {"b", 5}, {"c", 2}}); err != nil || !slices.Equal(got.(*Perception).Self.Items, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheSameNewsForManyBotsIsReadOnce(t *testing.T) {
	news := func(scores ...float64) *Perception {
		p := new(Perception)
		for _, score := range scores {
			p.Events = append(p.Events, Event{Type: "x-round", Data: Data{"score": score}})
		}
		return p
	}
	var d Decoder
	for _, want := range []*Perception{news(1), news(1, 2, 2), news(1)} {
		if got, err := d.FromServer(MessagePack, encode(t, MessagePack, want)); err != nil || !cmp.Equal(Message(want), got, exactly) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	frame := encode(t, MessagePack, news(1))
	if allocations := testing.AllocsPerRun(10, func() { _, _ = d.FromServer(MessagePack, frame) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
	event := `{"type":"x-a","data":{"a":[` + strings.Repeat("0,", 99) + `0]}}`
	wantProblem(t, JSON, []byte(`["perception",{"tick":1,"ack":0,"events":[`+strings.Repeat(event+",", 700)+event+`]}]`),
		"perception.events[648].data.a[87] is too much")
}
