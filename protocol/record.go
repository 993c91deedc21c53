package protocol

import (
	"math/bits"
	"slices"
	"strings"
)

// field is one key of a map, or one place of a tuple, that stands for part of a T.
type field[T any] struct {
	shape[T]
	key      string
	required bool          // always written, and must be there to read
	neededIf func(*T) bool // required only of some values; may be nil
	always   bool          // always written, but may be left out by others
}

// optional returns a field that is left out when its shape calls it absent.
func optional[T, V any](key string, of shape[V], part func(*T) *V) field[T] {
	return field[T]{key: key, shape: shape[T]{
		read:   func(r *reader, t *T) *FormatError { return of.read(r, part(t)) },
		write:  func(w *writer, t *T) *FormatError { return of.write(w, part(t)) },
		absent: func(t *T) bool { return of.absent(part(t)) },
	}}
}

func required[T, V any](key string, of shape[V], part func(*T) *V) field[T] {
	f := optional(key, of, part)
	f.required = true
	return f
}

// defaulted returns a field that may be left out, but not to mean zero.
func defaulted[T, V any](key string, of shape[V], part func(*T) *V) field[T] {
	f := optional(key, of, part)
	f.always = true
	return f
}

func (f field[T]) requiredIf(needed func(*T) bool) field[T] {
	f.neededIf = needed
	return f
}

func (f *field[T]) neededBy(value *T) bool {
	return f.required || f.neededIf != nil && f.neededIf(value)
}

// embedded returns the fields of a struct as fields of one that embeds it.
// None of them may be conditional.
func embedded[T, V any](fields []field[V], part func(*T) *V) []field[T] {
	outer := make([]field[T], len(fields))
	for i, f := range fields {
		outer[i] = optional(f.key, f.shape, part)
		outer[i].required, outer[i].always = f.required, f.always
	}
	return outer
}

// record describes a map with up to 32 known keys.
type record[T any] struct {
	fields []field[T]
	reset  func(*T)      // sets a value to what an empty map means; nil for the zero T
	absent func(*T) bool // needed only if the record is itself optional

	keys      [][]byte // of fields, as they are written
	packed    []uint64 // the same, by packKey
	mayBeOwed uint32   // a bit for each field that is or can be required
}

func (rec record[T]) shape() shape[T] { return rec.prepared().asShape() }

func (rec *record[T]) asShape() shape[T] {
	return shape[T]{read: rec.read, write: rec.write, absent: rec.absent}
}

func (rec record[T]) prepared() *record[T] {
	var w writer
	for i, f := range rec.fields {
		w.start(nil)
		w.string(f.key)
		rec.keys, rec.packed = append(rec.keys, w.frame), append(rec.packed, packKey(w.frame))
		if f.required || f.neededIf != nil {
			rec.mayBeOwed |= 1 << i
		}
	}
	if rec.reset == nil {
		rec.reset = func(value *T) { *value = *new(T) }
	}
	return &rec
}

func (rec *record[T]) read(r *reader, value *T) *FormatError {
	count, err := r.open(classMap)
	if err != nil {
		return err
	}
	rec.reset(value)
	first, present := r.at, uint32(0)
	for range count {
		i, err := rec.readKey(r)
		if err != nil {
			return err
		}
		if i < 0 || r.next() == classNil {
			r.skip()
			continue
		}
		if err := rec.fields[i].read(r, value); err != nil {
			return err.under(rec.fields[i].key)
		}
		present |= 1 << i
	}
	for owed := rec.mayBeOwed &^ present; owed != 0; owed &= owed - 1 {
		if f := &rec.fields[bits.TrailingZeros32(owed)]; f.neededBy(value) {
			r.at = first
			return missingFrom(r, count, f.key).under(f.key)
		}
	}
	return nil
}

// readKey reads a key and returns the index of its field, or -1.
func (rec *record[T]) readKey(r *reader) (int, *FormatError) {
	if packed := r.peekKey(); packed != 0 {
		if i := slices.Index(rec.packed, packed); i >= 0 {
			r.at += len(rec.keys[i])
			return i, nil
		}
	}
	key, err := r.key()
	if err != nil {
		return 0, err
	}
	i := rec.find(key)
	if i < 0 && r.misspelt != nil {
		rec.reportMisspelling(r, string(key))
	}
	return i, nil
}

// find returns the index of key's field, or -1.
func (rec *record[T]) find(key []byte) int {
	for i := range rec.fields {
		if rec.fields[i].key == string(key) {
			return i
		}
	}
	return -1
}

func (rec *record[T]) write(w *writer, value *T) *FormatError {
	header, count := w.reserve(), 0
	for i := range rec.fields {
		f := &rec.fields[i]
		if !f.always && !f.neededBy(value) && f.absent(value) {
			continue
		}
		w.frame = append(w.frame, rec.keys[i]...)
		if err := f.write(w, value); err != nil {
			return err.under(f.key)
		}
		count++
	}
	w.fill(header, classMap, count)
	return nil
}

func (rec *record[T]) reportMisspelling(r *reader, sent string) {
	for i := range rec.fields {
		if meant := rec.fields[i].key; misspells(sent, meant) {
			r.misspelt(sent, meant)
		}
	}
}

func missing() *FormatError { return problem("is missing") }

// missingFrom explains why key is not among the count entries that r is at.
func missingFrom(r *reader, count int, key string) *FormatError {
	for range count {
		if sent, _ := r.key(); misspells(string(sent), key) {
			return problem("is missing; rename %q", sent)
		}
		r.skip()
	}
	return missing()
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// misspells reports whether sent is key in another language's style, such as
// tickRate or TickRate for tick_rate.
func misspells(sent, key string) bool {
	return sent != key && len(sent) <= MaxName &&
		strings.EqualFold(withoutSeparators.Replace(sent), withoutSeparators.Replace(key))
}

// tuple describes a list with a fixed meaning for each place.
func tuple[T any](fields ...field[T]) shape[T] {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	form := "[" + strings.Join(keys, ", ") + "]"
	return shape[T]{
		read: func(r *reader, value *T) *FormatError {
			if err := openTuple(r, len(fields), form); err != nil {
				return err
			}
			for i := range fields {
				if err := fields[i].read(r, value); err != nil {
					return err.at(i)
				}
			}
			return nil
		},
		write: func(w *writer, value *T) *FormatError {
			w.list(len(fields))
			for i := range fields {
				if err := fields[i].write(w, value); err != nil {
					return err.at(i)
				}
			}
			return nil
		},
	}
}

func openTuple(r *reader, length int, form string) *FormatError {
	if r.next() != classList {
		return problem("is %v; it must be the list %s", r.next(), form)
	}
	count, err := r.header(classList)
	if err == nil && count != length {
		return problem("has %d entries; it must be the list %s", count, form)
	}
	return err
}
