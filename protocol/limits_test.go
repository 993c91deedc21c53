package protocol

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/grid"
)

// The reader makes one pass and trusts nothing; checkFrame is the slow reference for what is well formed.
func TestNoMalformedFrameIsRead(t *testing.T) {
	var d Decoder
	try := func(frame []byte) {
		_, err := decode(&d, MessagePack, frame)
		if want := checkFrame(frame); want != nil && fmt.Sprint(err) != want.Error() {
			t.Fatalf("%q: got %v; want %v", frame, err, want)
		}
	}
	for _, message := range fullMessages() {
		frame := encode(t, MessagePack, message)
		for at, was := range frame {
			try(slices.Delete(slices.Clone(frame), at, at+1))
			for _, code := range []byte{0, 0x7f, 0x80, 0x90, 0xa0, 0xc0, 0xc1, 0xca, 0xcf, 0xd1, 0xd4, 0xdc, 0xff, was + 1, was - 1} {
				frame[at] = code
				try(frame)
			}
			frame[at] = was
		}
	}
}

// edgeValues returns values of a field's type that lie on both sides of every limit.
func edgeValues(field reflect.Value) (edges []any) {
	switch field.Kind() {
	case reflect.Float64:
		edges = []any{math.NaN(), math.Inf(1), 0.5}
		for _, limit := range []float64{0, 0.001, 1, 6.3, 3600, 1e4, 1e6, 1e7, 1e9, maxWhole} {
			beyond := math.Nextafter(limit, math.Inf(1))
			edges = append(edges, limit, -limit, beyond, -beyond)
		}
	case reflect.Int, reflect.Int64:
		edges = []any{-70000, -200, -1, 0, 200, 70000, int64(math.MaxInt32 + 1), int64(maxWhole), int64(maxWhole + 1)}
	case reflect.String:
		for _, length := range []int{0, MaxName, MaxName + 1, MaxText, MaxText + 1} {
			edges = append(edges, strings.Repeat("a", length))
		}
	case reflect.Uint8:
		edges = []any{0, 'x', grid.Low}
	case reflect.Map:
		nested := any(1.0)
		for range maxNesting {
			edges = append(edges, Data{"a": nested})
			nested = []any{nested}
		}
	}
	return edges
}

// eachEdge sets one field of value at a time, however deep, to each of its edge values.
func eachEdge(value reflect.Value, try func()) {
	switch value.Kind() {
	case reflect.Struct:
		for _, part := range value.Fields() {
			eachEdge(part, try)
		}
	case reflect.Slice:
		if value.Len() > 0 {
			eachEdge(value.Index(0), try)
		}
	}
	was := value.Interface()
	for _, edge := range edgeValues(value) {
		value.Set(reflect.ValueOf(edge).Convert(value.Type()))
		try()
	}
	value.Set(reflect.ValueOf(was))
}

func TestCheckRefusesExactlyWhatADecoderWould(t *testing.T) {
	var e Encoder
	var d Decoder
	for _, message := range fullMessages() {
		eachEdge(reflect.ValueOf(message).Elem(), func() {
			unchecked := e.appendMessagePack(nil, message)
			_, readErr := decode(&d, MessagePack, unchecked)
			checkErr := e.Check(message)
			onlyInGo := strings.Contains(fmt.Sprint(checkErr), "the terrain's cells") // the wire has one size of cell
			if (checkErr == nil) != (readErr == nil) && !onlyInGo {
				t.Fatalf("%+v: Check gave %v, and the decoder %v", message, checkErr, readErr)
			}
		})
	}
}

func TestACopyOfAPerceptionSharesNoMemory(t *testing.T) {
	original, want := fullMessages()[4].(*Perception), fullMessages()[4].(*Perception)
	var copied, merged Perception
	copied.CopyFrom(original)
	merged.Merge(original)
	merged.Merge(original)
	twice := *want
	twice.Events = slices.Concat(want.Events, want.Events)
	eachEdge(reflect.ValueOf(original).Elem(), func() {
		if !reflect.DeepEqual(want, &copied) || !reflect.DeepEqual(twice, merged) {
			t.Fatal(cmp.Diff(want, &copied, exactly), cmp.Diff(twice, merged, exactly))
		}
	})
}
