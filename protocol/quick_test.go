package protocol

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// readBothWays checks that the quick reader changes nothing about how a frame
// is read, and reports whether it could read this one.
func readBothWays(t *testing.T, frame []byte) (quick bool) {
	t.Helper()
	schemaAlone := Decoder{OnMisspelt: func(string, string) {}}
	want, wantErr := schemaAlone.FromServer(MessagePack, frame)
	got, err := new(Decoder).FromServer(MessagePack, frame)
	if fmt.Sprint(err) != fmt.Sprint(wantErr) {
		t.Fatalf("%q: got %v; want %v", frame, err, wantErr)
	}
	if _, ok := want.(*Perception); ok && !reflect.DeepEqual(want, got) && !cmp.Equal(want, got, exactly) {
		t.Fatalf("%q:\n%s", frame, cmp.Diff(want, got, exactly))
	}
	return quickPerception(new(reader), frame, new(Perception))
}

func fullPerception() *Perception { return fullMessages()[4].(*Perception) }

func TestTheQuickReaderTakesWhatServersSend(t *testing.T) {
	for _, p := range []*Perception{steadyPerception(), fullPerception()} {
		text := encode(t, JSON, p)
		translated, _ := new(Decoder).asMessagePack(JSON, text, MaxServerFrame)
		for name, frame := range map[string][]byte{
			"ours": encode(t, MessagePack, p), "JSON": translated, "floats, in any order": packed(t, string(text)),
			"an unknown key": packed(t, strings.ReplaceAll(string(text), `"id":`, `"x":[{}],"id":`)),
		} {
			if !readBothWays(t, frame) {
				t.Errorf("%s: it gave up", name)
			}
		}
	}
}

func TestTheQuickReaderAgreesOnEveryDamagedFrame(t *testing.T) {
	frame := encode(t, MessagePack, fullPerception())
	for at, was := range frame {
		readBothWays(t, frame[:at])
		readBothWays(t, slices.Delete(slices.Clone(frame), at, at+1))
		for _, code := range []byte{0, 0x7f, 0x80, 0x90, 0xa0, 0xc0, 0xc1, 0xca, 0xcf, 0xd1, 0xdc, 0xff, was + 1, was - 1} {
			frame[at] = code
			readBothWays(t, frame)
		}
		frame[at] = was
	}
}

// edgeNumbers lie on both sides of every limit.
func edgeNumbers() []float64 {
	numbers := []float64{math.NaN(), math.Inf(1), 0.5, 200, 300, 70000}
	for _, limit := range []float64{0, maxExtent, maxMotion, maxCoordinate, maxAngle, maxSeconds, maxWhole} {
		beyond := math.Nextafter(limit, math.Inf(1))
		numbers = append(numbers, limit, -limit, beyond, -beyond)
	}
	return numbers
}

func TestTheQuickReaderHasTheSchemasLimits(t *testing.T) {
	values := []string{"d080", "d18000", "d1ff00", "d280000000", "d3ffffffffffffffff", "ccff", "cdffff", "ceffffffff", "e0",
		"ca3dcccccd", "cf0020000000000000", "cf0020000000000001", "c0", "d40000", "a0", "90", "80"}
	for _, x := range edgeNumbers() {
		values = append(values, fmt.Sprintf("cb%016x", math.Float64bits(x)))
	}
	for depth := maxNesting - 5; depth < maxNesting; depth++ {
		values = append(values, strings.Repeat("91", depth)+"00")
	}
	entity := `"id":1,"kind":"a","pos":[0,0]`
	places := []string{`"tick":"@"`, `"ack":"@"`, `"x":"@"`, `"rays":[["@",0,""]]`, `"rays":[[0,"@",""]]`, `"rays":[[0,0,"@"]]`}
	for _, f := range append(selfRecord.fields, field[Self]{key: "x"}) {
		for _, value := range []string{`"@"`, `["@",0]`, `[0,"@"]`, `{"a":"@"}`} {
			keys := fmt.Sprintf(`{%s,%q:%s}`, entity, f.key, value)
			places = append(places, `"self":`+keys, `"seen":[`+keys+`]`)
		}
	}
	for _, place := range places {
		frame := packed(t, `["perception",{"tick":1,"ack":0,`+place+`}]`)
		for _, value := range values {
			readBothWays(t, bytes.Replace(frame, []byte("\xa1@"), unhex(value), 1))
		}
	}
}

func FuzzQuickRead(f *testing.F) {
	f.Add(encode(f, MessagePack, fullPerception()))
	f.Add(encode(f, MessagePack, &Perception{Seen: steadyPerception().Seen[:1], Rays: []Ray{{}}}))
	f.Fuzz(func(t *testing.T, frame []byte) { readBothWays(t, frame) })
}

// eachEdge sets one field of value at a time, however deep, to what a writer might get wrong.
func eachEdge(t *testing.T, value reflect.Value, try func()) {
	var edges []any
	switch value.Interface().(type) {
	case Data:
		edges = []any{Data{"a": 1.0}}
	case Quantities:
		edges = []any{Quantities{{"a", 1}}}
	case bool:
		edges = []any{false, true}
	case float64:
		for _, x := range edgeNumbers() {
			edges = append(edges, x)
		}
	case ID, int64:
		edges = []any{-1, 0, 200, 70000, int64(maxWhole), int64(maxWhole + 1)}
	default:
		switch value.Kind() {
		case reflect.String:
			edges = []any{"", "a\xff", strings.Repeat("a", MaxName), strings.Repeat("a", MaxName+1)}
		case reflect.Struct:
			for _, part := range value.Fields() {
				eachEdge(t, part, try)
			}
		default:
			t.Fatalf("no edges for a %v", value.Type())
		}
	}
	was := value.Interface()
	for _, edge := range edges {
		value.Set(reflect.ValueOf(edge).Convert(value.Type()))
		try()
	}
	value.Set(reflect.ValueOf(was))
}

func writeBothWays[T any](t *testing.T, quick shape[T], schemaAlone *record[T], values ...T) {
	for _, value := range values {
		eachEdge(t, reflect.ValueOf(&value).Elem(), func() {
			var got, want writer
			err, wantErr := quick.write(&got, &value), schemaAlone.write(&want, &value)
			if !reflect.DeepEqual(err, wantErr) || !bytes.Equal(got.frame, want.frame) {
				t.Errorf("%+v: got %q, %v; want %q, %v", value, got.frame, err, want.frame, wantErr)
			}
		})
	}
}

func TestTheQuickWriterGivesTheSchemasBytesAndErrors(t *testing.T) {
	busy := steadyPerception().Seen[1]
	busy.Amount = Some(1.0)
	writeBothWays(t, entityShape, entityRecord, Entity{}, busy)
	writeBothWays(t, commandShape, commandRecord, Command{}, *steadyCommand)
}
