package protocol

import (
	"bytes"
	"maps"
	"slices"
)

// readData reads into new memory every time, since a mind may keep it.
func readData(r *reader, d *Data) *FormatError {
	// The nesting and the lengths are checked before any memory is taken for them.
	if _, err := checkValue(r.frame, r.at, r.depth); err != nil {
		return err
	}
	values, err := readDataMap(r)
	*d = nil
	if len(values) > 0 {
		*d = values
	}
	return err
}

// maxSharedData is the most bytes of data that are remembered, to be shared.
const maxSharedData = 512

// sharedData is what readSharedData last read.
type sharedData struct {
	encoded []byte
	values  int // as counted against maxDataValues
	data    Data
}

// readSharedData returns the same map as last time if the bytes are the same,
// as when one Decoder reads a room's events for each of its bots.
func readSharedData(r *reader, d *Data) *FormatError {
	last := &r.lastShared
	// No whole value starts with another, so a matching prefix is the whole value.
	if len(last.encoded) > 0 && bytes.HasPrefix(r.frame[r.at:], last.encoded) && r.dataValues+last.values <= maxDataValues {
		*d = last.data
		r.at += len(last.encoded)
		r.dataValues += last.values
		return nil
	}
	start, valuesBefore := r.at, r.dataValues
	err := readData(r, d)
	if err == nil && r.at-start <= maxSharedData {
		*last = sharedData{append(last.encoded[:0], r.frame[start:r.at]...), r.dataValues - valuesBefore, *d}
	}
	return err
}

func readDataValue(r *reader) (any, *FormatError) {
	r.dataValues++
	if r.dataValues > maxDataValues {
		return nil, tooMuchData()
	}
	switch r.next() {
	case classBool:
		return r.bool()
	case classNumber:
		var x float64
		err := readNumber(r, &x, &finiteRange)
		return x, err
	case classString:
		raw, err := r.bytes()
		return validText(string(raw)), err
	case classList:
		count, err := r.open(classList)
		values := make([]any, count)
		for i := range values {
			if values[i], err = readDataValue(r); err != nil {
				return nil, err.at(i)
			}
		}
		return values, err
	case classMap:
		return readDataMap(r)
	}
	return nil, r.skip()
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
		if values[key], err = readDataValue(r); err != nil {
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

func checkData(c *checker, d *Data) *FormatError { return checkDataMap(c, *d) }

// checkDataMap goes by the order of the keys, so that the error is always the same one.
func checkDataMap(c *checker, values map[string]any) *FormatError {
	if c.depth >= maxNesting {
		return tooDeep()
	}
	if len(values) > MaxEntries {
		return tooManyEntries(len(values))
	}
	c.depth++
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := checkDataValue(c, values[key]); err != nil {
			return err.under(key)
		}
	}
	c.depth--
	return nil
}

func checkDataValue(c *checker, value any) *FormatError {
	c.dataValues++
	if c.dataValues > maxDataValues {
		return tooMuchData()
	}
	switch v := value.(type) {
	case nil, bool, string, int: // an untyped constant becomes an int
		return nil
	case float64:
		return finiteRange.check(v)
	case []any:
		if c.depth >= maxNesting {
			return tooDeep()
		}
		return checkList(c, &v, func(c *checker, entry *any) *FormatError { return checkDataValue(c, *entry) })
	case map[string]any:
		return checkDataMap(c, v)
	case Data:
		return checkDataMap(c, v)
	}
	return problem("is a %T; data holds only nil, bool, float64, string, []any and map[string]any", value)
}

// writeData sorts the keys, so that equal messages have equal bytes.
func writeData(w *writer, d *Data) {
	w.mapHeader(len(*d))
	for _, key := range slices.Sorted(maps.Keys(*d)) {
		w.string(validText(key))
		writeDataValue(w, (*d)[key])
	}
}

func writeDataValue(w *writer, value any) {
	switch v := value.(type) {
	case nil:
		w.nil()
	case bool:
		w.bool(v)
	case int:
		w.number(float64(v))
	case float64:
		w.number(v)
	case string:
		w.string(validText(v))
	case []any:
		w.list(len(v))
		for _, entry := range v {
			writeDataValue(w, entry)
		}
	case map[string]any:
		writeData(w, (*Data)(&v))
	case Data:
		writeData(w, &v)
	}
}

// countValues counts the values within a list or a map, however deep.
func countValues(container any) (count int) {
	switch v := container.(type) {
	case []any:
		for _, entry := range v {
			count += 1 + countValues(entry)
		}
	case map[string]any:
		for _, entry := range v {
			count += 1 + countValues(entry)
		}
	case Data:
		return countValues(map[string]any(v))
	}
	return count
}

func tooMuchData() *FormatError {
	return problem("is too much: the limit is %d values in all the data of a frame", maxDataValues)
}
