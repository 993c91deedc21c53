package payload

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type object = map[string]any

func packed(text string) Value {
	data, _ := hex.DecodeString(text)
	return MessagePack(data)
}

// fromParts builds a value part by part, as a transport takes a frame apart.
func fromParts(value Value) (any, error) {
	if kind := value.Kind(); kind != List && kind != Map {
		return Decode(value)
	}
	parts, err := value.Parts()
	whole := newCollection(value.Kind())
	for i := 0; i < len(parts) && err == nil; i++ {
		var item any
		item, err = fromParts(parts[i].Value)
		whole.add(parts[i].Key, item)
	}
	return whole.value(), err
}

func TestMessagePackOfJavaScript(t *testing.T) {
	for text, want := range map[string]any{
		"d40000":             nil,
		"de0001a17664":       object{"v": 100.0},
		"820102c303":         object{"1": 2.0, "true": 3.0},
		"81910102":           object{"object": 2.0},
		"92ffca3fc00000":     []any{-1.0, 1.5},
		"cfffffffffffffffff": float64(1<<64 - 1),
		"c4020107":           []any{1.0, 7.0},
		"d6ff6553f100":       1700000000000.0,
		"92c7020901ffa161":   []any{nil, "a"},
		// Records: one used again, an id that is still a number, no keys, and an id defined anew inside itself.
		"93d4724091a1760140cc4041":                    []any{object{"v": 1.0}, object{"v": 64.0}, 65.0},
		"92d472409040":                                []any{object{}, object{}},
		"92d4724092a161a162d4724091a1630102" + "4003": []any{object{"a": object{"c": 1.0}, "b": 2.0}, object{"c": 3.0}},
	} {
		for _, decode := range []func(Value) (any, error){Decode, fromParts} {
			if got, err := decode(packed(text)); err != nil || !cmp.Equal(got, want) {
				t.Errorf("%s: got %v, %v; want %v", text, got, err, want)
			}
		}
	}
}

func TestMessagePackThatWouldExhaustTheLibraryIsRefused(t *testing.T) {
	for _, text := range []string{
		"", "ddffffffff", "df0fffffff", "c6ffffffff", "dbffffffff", "81a165ddffffffff", "c9ffffffff01", "c1", "cb00", "8181900000", strings.Repeat("81", 1<<16),
		"d472", "d4720090", "d4724001", "d5724001" + "91a16101", strings.Repeat("91", 1<<16) + "00",
		"dd00010001" + strings.Repeat("d4724090", maxRecordDefinitions+1),
	} {
		for _, decode := range []func(Value) (any, error){Decode, fromParts} {
			if got, err := decode(packed(text)); err == nil {
				t.Errorf("%.40s: got %.40v", text, got)
			}
		}
	}
}

// largeMessages have a small field after one that is over the limit.
func largeMessages() map[string]Value {
	return map[string]Value{
		"JSON":        JSON([]byte(`{"map":[` + strings.Repeat("0,", MaxValues) + `0],"you":{"id":7}}`)),
		"MessagePack": packed("82a36d6170dd00100001" + strings.Repeat("00", MaxValues+1) + "a3796f7581a2696407"),
	}
}

func TestFieldsThatAreNotAskedForTakeNoMemory(t *testing.T) {
	for name, message := range largeMessages() {
		if _, err := Decode(message); !errors.Is(err, errTooLarge) {
			t.Errorf("%s, whole: got %v", name, err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, err := new(Builder).Build(message, []string{"you", "absent"})
		runtime.ReadMemStats(&after)
		if err != nil || !cmp.Equal(got, object{"you": object{"id": 7.0}}) {
			t.Errorf("%s: got %.40v, %v", name, got, err)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<10 {
			t.Errorf("%s: took %d bytes", name, used)
		}
	}
}

func TestTheValuesOfAFrameShareTheLimits(t *testing.T) {
	var b Builder
	if _, err := b.Bytes(make([]byte, MaxValues-1)); err != nil {
		t.Fatal(err)
	}
	if _, err := b.Build(JSON([]byte("[1]")), nil); !errors.Is(err, errTooLarge) {
		t.Errorf("past the number of values: got %v", err)
	}
	for depth, want := range map[int]error{MaxDepth: nil, MaxDepth + 1: errTooLarge} {
		if _, err := Decode(JSON([]byte(strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth)))); !errors.Is(err, want) {
			t.Errorf("%d levels: got %v", depth, err)
		}
	}
}

func TestNumbersAreWrittenAsJavaScriptWritesThem(t *testing.T) {
	got, err := AppendMessagePack(nil, []any{5.0, -1.0, 300.0, 1.5, float64(1 << 32), object{"b": []byte{7}, "a": nil}})
	if want := "9605ffcd012ccb3ff8000000000000cb41f000000000000082a161c0a162c40107"; err != nil || hex.EncodeToString(got) != want {
		t.Errorf("got %x, %v", got, err)
	}
}

func TestSeparatedText(t *testing.T) {
	const text = "move|-1.5|007|NaN||1000"
	want := []any{"move", -1.5, "007", "NaN", "", 1000.0}
	if got, err := Decode(Text([]byte(text), "|")); err != nil || !cmp.Equal(got, want) {
		t.Errorf("read %v, %v", got, err)
	}
	if got, err := EncodeText(want, "|"); err != nil || string(got) != text {
		t.Errorf("wrote %s, %v", got, err)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(` {"a":[1,-2.5e3,"x\né😀",null,true],"":{"k\"":[]}} `)
	f.Add(`[[],{},"]"]`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Decode(JSON([]byte(text)))
		var want any
		if json.Unmarshal([]byte(text), &want) != nil || errors.Is(err, errTooLarge) {
			return
		}
		if written, _ := json.Marshal(want); strings.ContainsRune(string(written), '\ufffd') {
			return // the two mend broken text differently
		}
		if err != nil || !cmp.Equal(got, want) {
			t.Errorf("got %v, %v; encoding/json has %v", got, err, want)
		}
	})
}

func FuzzMessagePack(f *testing.F) {
	f.Add([]byte("\x82\xa1a\x92\x01\xcb12345678\xa1b\xd4\x00\x00"))
	f.Add([]byte("\x93\xd4\x72\x40\x91\xa1v\x01\x40\xc4\x01\x07\x41"))
	f.Fuzz(func(t *testing.T, data []byte) {
		byParts, partsErr := fromParts(MessagePack(data))
		whole, err := Decode(MessagePack(data))
		if err != nil {
			return
		}
		if partsErr != nil || !cmp.Equal(byParts, whole, cmpopts.EquateNaNs()) {
			t.Errorf("whole it is %v, and by parts %v, %v", whole, byParts, partsErr)
		}
		written, err := AppendMessagePack(nil, whole)
		back, backErr := Decode(MessagePack(written))
		if !errors.Is(backErr, errTooLarge) && (err != nil || backErr != nil || !cmp.Equal(back, whole, cmpopts.EquateNaNs())) {
			t.Errorf("%v came back as %v, %v, %v", whole, back, err, backErr)
		}
	})
}
