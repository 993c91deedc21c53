package schema

import (
	"slices"

	"github.com/squadmate/squadmate/internal/formula/tree"
)

// Object is a [tree.Object] of a room's state. It changes with each frame that is applied.
type Object struct {
	id     int
	shape  *tree.Shape
	key    string         // in the map that last took it
	values []any          // fields in wire order, or items
	slots  []int          // ascending, beside values; unused in structs and positional arrays
	keys   []string       // of a map, beside values
	slotOf map[string]int // of a map
	gaps   bool           // a positional array has nil items that wait to be closed up
	mark   uint64         // the last sweep that reached it
}

// Shape returns o's type.
func (o *Object) Shape() *tree.Shape { return o.shape }

// Identity returns the key under which a map last held o, or "", and the server's number for o.
func (o *Object) Identity() (key string, id int) { return o.key, o.id }

// Values returns a collection's items, or a struct's fields with nil for those
// never assigned. The slice is o's own.
func (o *Object) Values() []any { return o.values }

// Keys returns a map's keys, in the order of its values. The slice is o's own.
func (o *Object) Keys() []string { return o.keys }

// Get returns a struct's field or a map's entry, or nil.
func (o *Object) Get(name string) any {
	if i, ok := o.shape.Position(name); ok {
		return o.values[i]
	}
	if slot, ok := o.slotOf[name]; ok {
		i, _ := slices.BinarySearch(o.slots, slot)
		return o.values[i]
	}
	return nil
}

func (o *Object) clear() {
	o.values, o.slots, o.keys, o.slotOf = nil, nil, nil, nil
}

func (o *Object) insertSlot(i, slot int, key string, value any) {
	o.slots, o.values = slices.Insert(o.slots, i, slot), slices.Insert(o.values, i, value)
	if o.shape.Kind != tree.Map {
		return
	}
	if o.slotOf == nil {
		o.slotOf = map[string]int{}
	}
	o.keys = slices.Insert(o.keys, i, key)
	o.slotOf[key] = slot
}

func (o *Object) removeSlot(slot int) {
	i, found := slices.BinarySearch(o.slots, slot)
	if !found {
		return
	}
	o.slots, o.values = slices.Delete(o.slots, i, i+1), slices.Delete(o.values, i, i+1)
	if o.shape.Kind == tree.Map {
		delete(o.slotOf, o.keys[i])
		o.keys = slices.Delete(o.keys, i, i+1)
	}
}

func (o *Object) closeGaps() {
	o.values = slices.DeleteFunc(o.values, func(value any) bool { return value == nil })
	o.gaps = false
}

// shrink gives back the room that a collection needed when it was larger.
func (o *Object) shrink() {
	o.values, o.slots, o.keys = append([]any(nil), o.values...), append([]int(nil), o.slots...), append([]string(nil), o.keys...)
	if o.slotOf != nil {
		o.slotOf = make(map[string]int, len(o.keys))
		for i, key := range o.keys {
			o.slotOf[key] = o.slots[i]
		}
	}
}
