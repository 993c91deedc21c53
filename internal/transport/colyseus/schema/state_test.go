package schema

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/formula/tree"
)

// frame joins bytes, given as ints, and strings.
func frame(parts ...any) []byte {
	var data []byte
	for _, part := range parts {
		switch part := part.(type) {
		case int:
			data = append(data, byte(part))
		case string:
			data = AppendText(data, part)
		case []byte:
			data = append(data, part...)
		}
	}
	return data
}

// The fields of testState's one type, which is also its root.
const (
	fieldName = iota
	fieldNext
	fieldList
	fieldByKey
)

func testReflection(version int) []byte {
	fieldsAt := 1
	if version >= 3 {
		fieldsAt = 2
	}
	data := frame(opAdd, 1, 255, 1, opAdd, 0, 2, 255, 2, opAdd, 0, opAdd|fieldsAt, 3, 255, 3)
	for i := range 4 {
		data = append(data, frame(opAdd, i, 4+i)...)
	}
	for i, field := range [][2]string{{"name", "string"}, {"next", "ref"}, {"list", "array"}, {"byKey", "map"}} {
		data = append(data, frame(255, 4+i, opAdd, field[0], opAdd|1, field[1], opAdd|2, 0)...)
	}
	return data
}

func testState(t testing.TB, version int, frames ...[]byte) *State {
	t.Helper()
	s, err := New(version, testReflection(version))
	for i := 0; i < len(frames) && err == nil; i++ {
		err = s.Patch(frames[i])
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func ids(o any) string {
	var found []int
	for _, item := range o.(*Object).Values() {
		found = append(found, item.(*Object).id)
	}
	return fmt.Sprint(found)
}

var threeItems = frame(opAdd|fieldList, 1, 255, 1, opAdd, 0, 10, opAdd, 1, 11, opAdd, 2, 12)

func TestArrayOperations(t *testing.T) {
	for _, c := range []struct {
		name    string
		version int
		ops     []byte
		want    string
	}{
		{"slots stay", 2, frame(opDelete, 0, opAdd, 7, 13, opAdd, 5, 14), "[11 12 14 13]"},
		{"gaps close last", 3, frame(opDelete, 0, opDelete, 1), "[12]"},
		{"add at the front inserts", 4, frame(opAdd, 0, 13), "[13 10 11 12]"},
		{"add in the middle replaces", 4, frame(opAdd, 1, 13), "[10 13 12]"},
		{"add in the middle inserts", 5, frame(opAdd, 1, 13), "[10 13 11 12]"},
		{"a repeated add does nothing", 5, frame(opAdd, 0, 10), "[10 11 12]"},
		{"reverse", 4, frame(opReverse), "[12 11 10]"},
		{"swap", 4, frame(32, 0, 12, 32, 2, 10), "[12 11 10]"},
		{"delete by id", 5, frame(opDeleteByID, 11, opDeleteByID, 99), "[10 12]"},
		{"add by id", 5, frame(opAddByID, 11, 11, opAddByID, 13, 13), "[10 11 12 13]"},
		{"clear", 3, frame(opClear, opAdd, 0, 13), "[13]"},
	} {
		s := testState(t, c.version, threeItems, frame(255, 1, c.ops))
		got := ids(s.Root().Get("list"))
		if got != c.want || s.Objects() != 3+strings.Count(c.want, " ") {
			t.Errorf("%s: got %s in %d objects, want %s", c.name, got, s.Objects(), c.want)
		}
	}
}

func TestASharedObjectLastsUntilItsLastReferenceGoes(t *testing.T) {
	s := testState(t, 4, threeItems, frame(opAdd|fieldNext, 11), frame(255, 1, opClear), frame(255, 11, opAdd+fieldName, "kept"))
	if got := s.Root().Get("next").(*Object).Get("name"); got != "kept" || s.Objects() != 3 {
		t.Errorf("got %v in %d objects", got, s.Objects())
	}
}

func TestACycleIsFreed(t *testing.T) {
	s := testState(t, 4, frame(opAdd|fieldNext, 1, 255, 1, opAdd|fieldNext, 2, 255, 2, opAdd|fieldNext, 1), frame(opDelete|fieldNext))
	if s.Objects() != 1 {
		t.Errorf("%d objects are left", s.Objects())
	}
}

func TestShortLivedEntriesLeaveNothingBehind(t *testing.T) {
	s := testState(t, 4, frame(opAdd|fieldByKey, 1))
	for i := range 100_000 {
		slot, id := AppendNumber(nil, float64(i)), AppendNumber(nil, float64(i+2))
		if err := s.Patch(frame(255, 1, opAdd, slot, fmt.Sprint(i), id, opDelete, AppendNumber(nil, float64(max(i-1, 0))))); err != nil {
			t.Fatal(err)
		}
	}
	if byKey := s.Root().Get("byKey").(*Object); s.Objects() != 3 || len(byKey.slotOf) != 1 || byKey.Get("99999").(*Object).key != "99999" {
		t.Errorf("%d objects and %d keys are left", s.Objects(), len(byKey.slotOf))
	}
}

func TestChangesToARemovedObjectAreSkipped(t *testing.T) {
	s := testState(t, 4, frame(255, 77, opAdd+fieldName, "lost", 255, 0, opAdd+fieldName, "root"))
	if got := s.Root().Get("name"); got != "root" {
		t.Errorf("got %v", got)
	}
}

func TestBadFramesNameTheProblem(t *testing.T) {
	last := AppendNumber(nil, MaxItems-1)
	var manyArrays []byte
	for id := 20; id < 40; id += 2 {
		manyArrays = append(manyArrays, frame(opAdd|fieldNext, id, 255, id, opAdd|fieldList, id+1, 255, id+1, opAdd, last, 10, 255, id)...)
	}
	for want, data := range map[string][]byte{
		"ends too soon":            frame(opAdd+fieldName, 0xa5, int('a')),
		"the limit is 1048576":     frame(opAdd+fieldName, 0xdb, 255, 255, 255, 255),
		"no field number 9":        frame(opAdd|9, 0),
		"does not start a string":  frame(opAdd+fieldName, 3),
		"-1 is not an id":          frame(opAdd|fieldNext, 0xff),
		"longer than the limit":    frame(255, 1, opAdd, AppendNumber(nil, 1e9), 13),
		"the limit of 32 MiB":      manyArrays,
		"moves more than 67108864": frame(255, 1, opAdd, last, 13, bytes.Repeat([]byte{opReverse}, 300)),
	} {
		if err := testState(t, 5, threeItems).Patch(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNumbersAreLittleEndian(t *testing.T) {
	for want, data := range map[float64][]byte{
		300: {0xcd, 0x2c, 0x01}, -2: {0xfe}, -300: {0xd1, 0xd4, 0xfe}, 1.5: {0xca, 0, 0, 0xc0, 0x3f}, 0.1: AppendNumber(nil, 0.1),
	} {
		if r := NewReader(data); r.Number() != want || r.Err() != nil || len(r.Rest()) > 0 {
			t.Errorf("% x is not %v", data, want)
		}
	}
}

func FuzzState(f *testing.F) {
	for version := 1; version <= 5; version++ {
		f.Add(uint8(version-1), testReflection(version), threeItems, frame(255, 1, opDeleteAndMove, 0, 11, opAddByID, 13, 13, subclassTag, 0))
		f.Add(uint8(version-1), testReflection(version), frame(opAdd|fieldByKey, 1, 255, 1, opAdd, 0, "a", 2), frame(255, 1, opAdd, 1, "a", 0, opDelete, 0))
	}
	f.Fuzz(func(t *testing.T, version uint8, reflection, whole, patch []byte) {
		s, err := New(int(version%5)+1, reflection)
		if err != nil {
			return
		}
		for _, err := range []error{s.Replace(whole), s.Patch(patch), s.Patch(patch)} {
			if err == nil && s.bytes > 3*MaxBytes {
				t.Errorf("the state has %d bytes", s.bytes)
			}
		}
		for _, o := range s.objects {
			if o.shape.Kind == tree.Map && (len(o.keys) != len(o.values) || len(o.slotOf) != len(o.values)) {
				t.Fatalf("a map has %d values, %d keys and %d slots", len(o.values), len(o.keys), len(o.slotOf))
			}
			for i, key := range o.keys {
				if o.Get(key) == nil || o.slotOf[key] != o.slots[i] {
					t.Errorf("the key %q is lost", key)
				}
			}
		}
	})
}
