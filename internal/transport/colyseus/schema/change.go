package schema

import (
	"slices"

	"github.com/squadmate/squadmate/internal/formula/tree"
)

// Operations. Adding and deleting are bits, which the others combine.
const (
	opAdd           = 0x80
	opDelete        = 0x40
	opClear         = 10
	opReverse       = 15
	opDeleteByID    = 33
	opDeleteAndMove = 96
	opAddByID       = 129
)

// change applies one operation to o.
func (s *State) change(r *Reader, o *Object) {
	switch op := r.Byte(); {
	case o.shape.Kind == tree.Struct:
		s.changeField(r, o, op&(opAdd|opDelete), int(op&^(opAdd|opDelete)))
	case op == opClear:
		o.clear()
		s.dropped = true
	case o.shape.Kind == tree.Array && s.version >= 3:
		s.changeArray(r, o, op)
	default:
		s.changeSlot(r, o, op)
	}
}

func (s *State) changeField(r *Reader, o *Object, op byte, index int) {
	switch {
	case index >= len(o.values):
		r.failf("object %d has no field number %d", o.id, index)
	case op == opDelete:
		o.values[index], s.dropped = nil, true
	default:
		o.values[index] = s.readValue(r, o.shape.Fields[index].Shape, op)
	}
}

// changeSlot changes a collection whose items keep their numbers: a map, a set,
// or an array of schema 1 and 2.
func (s *State) changeSlot(r *Reader, o *Object, op byte) {
	slot := r.Index()
	i, found := slices.BinarySearch(o.slots, slot)
	if op == opDelete {
		s.work += len(o.values) - i
		o.removeSlot(slot)
		s.dropped = true
		return
	}
	key, keyed := "", o.shape.Kind == tree.Map && op&opAdd != 0
	if keyed {
		key = sharedText(r.textBytes()).(string)
	}
	value := s.readValue(r, o.shape.Item, op)
	switch {
	case r.err != nil:
		return
	case found && (!keyed || o.keys[i] == key):
		o.values[i] = value
	case o.shape.Kind == tree.Map && !keyed:
		return // a change to an entry that this client never had
	default:
		i = s.addSlot(o, slot, key, value)
	}
	if item, ok := value.(*Object); ok && o.shape.Kind == tree.Map {
		item.key = o.keys[i]
	}
}

// addSlot puts value in place of whatever had its slot or key, and says where.
func (s *State) addSlot(o *Object, slot int, key string, value any) int {
	if old, ok := o.slotOf[key]; ok {
		s.work += len(o.values)
		o.removeSlot(old)
	}
	o.removeSlot(slot)
	i, _ := slices.BinarySearch(o.slots, slot)
	s.work += len(o.values) - i
	s.bytes += 2*valueBytes + len(key)
	o.insertSlot(i, slot, key, value)
	return i
}

// changeArray changes an array of schema 3 or later, whose items go by position.
func (s *State) changeArray(r *Reader, o *Object, op byte) {
	switch op {
	case opReverse:
		s.work += len(o.values)
		slices.Reverse(o.values)
	case opDeleteByID:
		s.deleteItem(o, s.positionOf(o, r.Index()))
	case opDelete:
		s.deleteItem(o, r.Index())
	case opAddByID:
		s.setItem(r, o, op, s.positionOf(o, r.Index()))
	default:
		s.setItem(r, o, op, r.Index())
	}
}

// positionOf returns where array holds the object with id, or else its length.
func (s *State) positionOf(array *Object, id int) int {
	if item := s.objects[id]; item != nil {
		s.work += len(array.values)
		if i := slices.Index(array.values, any(item)); i >= 0 {
			return i
		}
	}
	return len(array.values)
}

func (s *State) deleteItem(array *Object, i int) {
	if i < len(array.values) {
		array.values[i], array.gaps, s.dropped = nil, true, true
	}
}

func (s *State) setItem(r *Reader, array *Object, op byte, i int) {
	value := s.readValue(r, array.shape.Item, op)
	if i >= MaxItems || len(array.values) > MaxItems {
		r.failf("an array is longer than the limit of %d items", MaxItems)
	}
	if r.err != nil {
		return
	}
	if op == opDeleteAndMove && i < len(array.values) && array.values[i] != value {
		s.work += len(array.values) - i
		array.values = slices.Delete(array.values, i, i+1)
	}
	if missing := i + 1 - len(array.values); missing > 0 {
		array.values = append(array.values, make([]any, missing)...)
		array.gaps = array.gaps || missing > 1
		s.bytes += valueBytes * missing
	}
	// An add on a taken position inserts: anywhere from schema 5, and before that only at the front.
	if old := array.values[i]; op == opAdd && old != nil && old != value && (i == 0 || s.version >= 5) {
		s.work += len(array.values) - i
		s.bytes += valueBytes
		array.values = slices.Insert(array.values, i, value)
		return
	}
	array.values[i] = value
}
