// Package schema decodes the state of a Colyseus room, as @colyseus/schema 1 to
// 5 encodes it, from the reflection that the server sends when a client joins.
package schema

import (
	"fmt"

	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/internal/prefetch"
)

// Limits on what a server can make a client hold and do.
const (
	MaxBytes = 32 << 20 // estimated memory of a state; twice that in the middle of a frame
	MaxItems = 1 << 18  // in one array
	maxWork  = 1 << 26  // items moved or searched in one frame
)

// Rough costs in memory, for MaxBytes.
const (
	objectBytes = 192
	valueBytes  = 32
)

// Bytes with a meaning of their own in a frame.
const (
	switchObject = 255
	subclassTag  = 213
)

// State is a room's state. It is not safe for concurrent use.
type State struct {
	version int
	types   map[int]*tree.Shape
	root    *Object
	objects map[int]*Object
	strict  bool // refuse changes to unknown objects

	bytes   int  // what the last sweep found, plus all that was added since
	dropped bool // a reference may have gone since the last sweep
	sweeps  uint64
	work    int
	reader  Reader    // of the frame in hand; a local one would be allocated
	reached []*Object // by the last sweep
}

func newState(version int, root *tree.Shape, types map[int]*tree.Shape) *State {
	s := &State{version: version, types: types}
	s.reset(root)
	return s
}

func (s *State) reset(root *tree.Shape) {
	s.objects, s.bytes = map[int]*Object{}, 0
	s.root = s.newObject(0, root)
}

// Root returns the root struct. [State.Replace] makes a new one.
func (s *State) Root() *Object { return s.root }

// Objects counts the structs and collections that s holds.
func (s *State) Objects() int { return len(s.objects) }

// Replace forgets the state and reads a whole one.
func (s *State) Replace(frame []byte) error {
	s.reset(s.root.shape)
	return s.Patch(frame)
}

// Instance reads an instance of one of s's classes that was encoded on its own.
func (s *State) Instance(class int, encoded []byte) (*Object, error) {
	if s.types[class] == nil {
		return nil, fmt.Errorf("the room has not described its class %d", class)
	}
	instance := newState(s.version, s.types[class], s.types)
	return instance.root, instance.Patch(encoded)
}

// Patch applies the changes in frame and frees what they drop. After an error
// the state is safe to read but no longer the server's.
func (s *State) Patch(frame []byte) error {
	s.prefetch()
	s.reader, s.work = Reader{rest: frame}, 0
	r, current := &s.reader, s.root
	for len(r.rest) > 0 {
		if r.accept(switchObject) {
			s.leave(current)
			current = s.switchTo(r)
		} else {
			s.change(r, current)
		}
		if s.bytes > 2*MaxBytes {
			r.fail(errTooLarge)
		} else if s.work > maxWork {
			r.failf("one frame moves more than %d items", maxWork)
		}
	}
	s.leave(current)
	if s.dropped || s.bytes > MaxBytes {
		s.sweep()
	}
	if s.bytes > MaxBytes {
		r.fail(errTooLarge)
	}
	return r.err
}

// prefetch asks for the objects nearest the root, which a patch and then a tick will read.
func (s *State) prefetch() {
	const most = 128
	objects := s.reached[:min(len(s.reached), most)]
	for _, o := range objects {
		prefetch.Value(o)
	}
	for _, o := range objects {
		prefetch.Slice(o.values)
	}
}

var errTooLarge = fmt.Errorf("the state is larger than the limit of %d MiB", MaxBytes>>20)

func (s *State) leave(o *Object) {
	if o.gaps {
		s.work += len(o.values)
		o.closeGaps()
	}
}

// switchTo reads an object's id. Servers do send changes to objects that they
// have already removed; like their own client, it skips to the next known one.
func (s *State) switchTo(r *Reader) *Object {
	id := r.Index()
	if o := s.objects[id]; o != nil {
		return o
	}
	if s.strict {
		r.failf("there is no object %d", id)
	}
	for len(r.rest) > 0 {
		if r.Byte() != switchObject {
			continue
		}
		ahead := Reader{rest: r.rest}
		if o := s.objects[ahead.Index()]; o != nil && ahead.err == nil {
			r.rest = ahead.rest
			return o
		}
	}
	return s.root
}

func (s *State) newObject(id int, shape *tree.Shape) *Object {
	o := &Object{id: id, shape: shape, values: make([]any, len(shape.Fields))}
	s.objects[id] = o
	s.bytes += objectBytes + valueBytes*len(o.values)
	return o
}

// readValue reads a primitive, or a reference to an object that may be new.
func (s *State) readValue(r *Reader, shape *tree.Shape, op byte) any {
	if read, ok := shape.Encoding.(readPrimitive); ok {
		value := read(r)
		if text, ok := value.(string); ok {
			s.bytes += len(text)
		}
		return value
	}
	s.dropped = true
	id, named := r.Index(), false
	if shape.Kind == tree.Struct && op&opAdd != 0 && r.accept(subclassTag) {
		if subclass := s.types[r.Index()]; subclass != nil {
			shape, named = subclass, true
		}
	}
	known := s.objects[id]
	if known == s.root && shape.Kind != tree.Struct {
		r.failf("a collection has the id of the root")
		return nil
	}
	if known == s.root || known != nil && known.fits(shape, named) {
		return known
	}
	return s.newObject(id, shape)
}

// fits tells an object that is sent again from a new one with a reused id.
func (o *Object) fits(shape *tree.Shape, exactly bool) bool {
	if exactly {
		return o.shape == shape
	}
	return o.shape.Kind == shape.Kind
}

// sweep frees the objects that the root no longer reaches, cycles included, and
// measures the rest.
func (s *State) sweep() {
	s.sweeps++
	s.bytes, s.dropped = 0, false
	s.root.mark = s.sweeps
	clear(s.reached)
	s.reached = append(s.reached[:0], s.root)
	for i := 0; i < len(s.reached); i++ { //nolint:intrange // visit appends
		s.visit(s.reached[i])
	}
	for id, o := range s.objects {
		if o.mark != s.sweeps {
			delete(s.objects, id)
		}
	}
}

func (s *State) visit(o *Object) {
	if cap(o.values) > 4*len(o.values)+64 {
		o.shrink()
	}
	s.bytes += objectBytes + valueBytes*len(o.values) + len(o.key)
	for _, key := range o.keys {
		s.bytes += valueBytes + len(key)
	}
	for _, value := range o.values {
		switch value := value.(type) {
		case string:
			s.bytes += len(value)
		case *Object:
			if value.mark != s.sweeps {
				value.mark = s.sweeps
				s.reached = append(s.reached, value)
			}
		}
	}
}
