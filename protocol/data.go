package protocol

import (
	"bytes"
	"maps"
	"math"
	"slices"
)

var anyFinite = span{-math.MaxFloat64, math.MaxFloat64, ""}

// data is read into new memory every time, since a mind may keep it.
var data = shape[Data]{
	read: func(r *reader, d *Data) (err *FormatError) {
		if *d, err = readDataMap(r); len(*d) == 0 {
			*d = nil
		}
		return err
	},
	write:  func(w *writer, d *Data) *FormatError { return writeDataMap(w, *d, 0) },
	absent: func(d *Data) bool { return len(*d) == 0 },
}

// maxSharedData is the most bytes of data that are remembered, to be shared.
const maxSharedData = 512

// lastData is the latest data of an event, and how it was written.
type lastData struct {
	written []byte
	values  int // as counted against maxDataValues
	data    Data
}

// eventData is data that is shared with the last event's if it is the same, as
// when one Decoder reads a room's news for each of its bots.
var eventData = shape[Data]{
	read: func(r *reader, d *Data) *FormatError {
		last, start, before := &r.lastEvent, r.at, r.dataValues
		// No whole value starts with another, so a prefix is all of it.
		if len(last.written) > 0 && bytes.HasPrefix(r.frame[start:], last.written) && before+last.values <= maxDataValues {
			*d, r.at, r.dataValues = last.data, start+len(last.written), before+last.values
			return nil
		}
		err := data.read(r, d)
		if err == nil && r.at-start <= maxSharedData {
			*last = lastData{append(last.written[:0], r.frame[start:r.at]...), r.dataValues - before, *d}
		}
		return err
	},
	write:  data.write,
	absent: data.absent,
}

func tooMuchData() *FormatError {
	return problem("is too much: the limit is %d values in all the data of a frame", maxDataValues)
}

func readData(r *reader) (any, *FormatError) {
	if r.dataValues++; r.dataValues > maxDataValues {
		return nil, tooMuchData()
	}
	switch r.next() {
	case classBool:
		return r.bool()
	case classNumber:
		x, err := r.number()
		if err != nil {
			return nil, err
		}
		return x, anyFinite.check(x)
	case classString:
		raw, err := r.bytes()
		return validText(string(raw)), err
	case classList:
		count, err := r.open(classList)
		values := make([]any, count)
		for i := range values {
			if values[i], err = readData(r); err != nil {
				return nil, err.at(i)
			}
		}
		return values, err
	case classMap:
		return readDataMap(r)
	}
	r.skip()
	return nil, nil
}

func readDataMap(r *reader) (map[string]any, *FormatError) {
	count, err := r.open(classMap)
	values := make(map[string]any, count)
	for range count {
		raw, err := r.key()
		if err != nil {
			return nil, err
		}
		key := r.dataKey(raw)
		if values[key], err = readData(r); err != nil {
			return nil, err.under(key)
		}
	}
	return values, err
}

// dataKey reuses a short key's string, since keys come again.
func (r *reader) dataKey(raw []byte) string {
	if len(raw) <= MaxName {
		return r.word(raw)
	}
	return validText(string(raw))
}

// writeData stops a value that holds itself; the whole frame's depth is checked afterwards.
func writeData(w *writer, value any, depth int) *FormatError {
	if depth > maxNesting {
		return tooDeep()
	}
	if w.dataValues++; w.dataValues > maxDataValues {
		return tooMuchData()
	}
	switch v := value.(type) {
	case nil:
		w.nil()
	case bool:
		w.bool(v)
	case int: // what an untyped constant becomes
		w.number(float64(v))
	case float64:
		w.number(v)
		return anyFinite.check(v)
	case string:
		w.string(validText(v))
	case []any:
		if len(v) > MaxEntries {
			return tooManyEntries(len(v))
		}
		w.list(len(v))
		for i, entry := range v {
			if err := writeData(w, entry, depth+1); err != nil {
				return err.at(i)
			}
		}
	case map[string]any:
		return writeDataMap(w, v, depth)
	case Data:
		return writeDataMap(w, v, depth)
	default:
		return problem("is a %T; data holds only nil, bool, float64, string, []any and map[string]any", v)
	}
	return nil
}

// writeDataMap sorts the keys, so that equal messages have equal bytes.
func writeDataMap(w *writer, values map[string]any, depth int) *FormatError {
	if len(values) > MaxEntries {
		return tooManyEntries(len(values))
	}
	w.table(len(values))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		w.string(validText(key))
		if err := writeData(w, values[key], depth+1); err != nil {
			return err.under(key)
		}
	}
	return nil
}
