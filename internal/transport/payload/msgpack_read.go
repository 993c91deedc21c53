package payload

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// msgpackr can write an object as a record. The first with some keys is
// recordHeader, an id, the list of keys and then the values. Later ones are the
// id and the values. Until it is defined, an id is the number that it looks like.
const (
	recordHeader  = "\xd4\x72"
	firstRecordID = 0x40
	recordIDs     = 64
)

// Limits on what is skipped as well as on what is built.
const (
	maxSkippedDepth      = 256
	maxRecordDefinitions = 1 << 16
)

var (
	errTruncated = errors.New("it ends too soon")
	errRecord    = errors.New("it has a msgpackr record whose keys cannot be read")
)

// recordKeys are the keys of each id that is defined. Values share them, so a
// definition makes a copy.
type recordKeys [recordIDs][]string

// MessagePack returns the value that data starts with.
func MessagePack(data []byte) Value {
	if len(data) == 0 {
		return leaf{err: errTruncated}
	}
	return packedValue{bytes.Clone(data), &noRecords}
}

var noRecords recordKeys

type packedValue struct {
	data    []byte // from the value's start to the frame's end
	records *recordKeys
}

func (v packedValue) Kind() Kind {
	if len(v.data) == 0 {
		return Invalid
	}
	switch code := v.data[0]; {
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		return List
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32, v.definesRecord(), v.records.of(code) != nil:
		return Map
	}
	return Scalar
}

func (v packedValue) definesRecord() bool { return bytes.HasPrefix(v.data, []byte(recordHeader)) }

func (k *recordKeys) of(id byte) []string {
	if id < firstRecordID || id >= firstRecordID+recordIDs {
		return nil
	}
	return k[id-firstRecordID]
}

func (v packedValue) Parts() (parts []Part, err error) {
	if v.Kind() == Scalar {
		return nil, nil
	}
	r := newPackedReader(v)
	err = r.eachPart(func(key string) error {
		if len(parts) == MaxValues {
			return errTooLarge
		}
		parts = append(parts, Part{key, r.next()})
		return r.skip(0)
	})
	return parts, err
}

func (v packedValue) build(b *Builder, depth int) (any, error) {
	return newPackedReader(v).build(b, depth)
}

// packedReader lets the library read only headers and numbers. It would trust
// any length that a header gives, so each is checked against the frame here.
type packedReader struct {
	data        []byte
	source      bytes.Reader // the decoder reads it with no buffer between
	decoder     *msgpack.Decoder
	records     *recordKeys
	definitions int
	inKey       bool // of a map, and that key is a list or a map
}

func newPackedReader(v packedValue) *packedReader {
	r := &packedReader{data: v.data, records: v.records}
	r.source.Reset(v.data)
	r.decoder = msgpack.NewDecoder(&r.source)
	return r
}

// next returns the value that is about to be read.
func (r *packedReader) next() packedValue {
	return packedValue{r.data[len(r.data)-r.source.Len():], r.records}
}

func (r *packedReader) take(n int) ([]byte, error) {
	rest := r.next().data
	if n < 0 || n > len(rest) {
		return nil, errTruncated
	}
	r.source.Reset(rest[n:])
	return rest[:n], nil
}

func (r *packedReader) build(b *Builder, depth int) (any, error) {
	if err := b.count(1, depth); err != nil {
		return nil, err
	}
	kind := r.next().Kind()
	if kind == Scalar {
		scalar, err := r.scalar()
		if data, isBytes := scalar.([]byte); isBytes && err == nil {
			return b.Bytes(data)
		}
		return scalar, err
	}
	whole := newCollection(kind)
	err := r.eachPart(func(key string) error {
		value, err := r.build(b, depth+1)
		whole.add(key, value)
		return err
	})
	return whole.value(), err
}

func (r *packedReader) skip(depth int) error {
	switch next := r.next(); {
	case depth > maxSkippedDepth:
		return errTooLarge
	case next.Kind() != Scalar:
		return r.eachPart(func(string) error { return r.skip(depth + 1) })
	case msgpcode.IsFixedNum(next.data[0]): // what large maps of tiles are made of
		return r.decoder.Skip()
	}
	_, err := r.scalar()
	return err
}

// eachPart reads a list, a map or a record, and has visit read each value in it.
func (r *packedReader) eachPart(visit func(key string) error) error {
	next := r.next()
	switch {
	case next.Kind() == Invalid:
		return errTruncated
	case next.Kind() == List:
		return r.eachItem(visit)
	case next.definesRecord(), r.records.of(next.data[0]) != nil:
		return r.eachField(visit)
	}
	return r.eachEntry(visit)
}

func (r *packedReader) eachItem(visit func(key string) error) error {
	n, err := r.decoder.DecodeArrayLen()
	if err != nil {
		return errTruncated
	}
	for ; n > 0 && err == nil; n-- {
		err = visit("")
	}
	return err
}

func (r *packedReader) eachEntry(visit func(key string) error) error {
	n, err := r.decoder.DecodeMapLen()
	if err != nil {
		return errTruncated
	}
	for range n {
		key, err := r.key()
		if err != nil {
			return err
		}
		if err := visit(key); err != nil {
			return err
		}
	}
	return nil
}

func (r *packedReader) eachField(visit func(key string) error) error {
	keys, err := r.recordStart()
	for i := 0; i < len(keys) && err == nil; i++ {
		err = visit(keys[i])
	}
	return err
}

// recordStart reads all that comes before a record's values, and returns its keys.
func (r *packedReader) recordStart() ([]string, error) {
	if next := r.next(); !next.definesRecord() {
		_, err := r.take(1)
		return r.records.of(next.data[0]), err
	}
	r.definitions++
	if r.definitions > maxRecordDefinitions {
		return nil, fmt.Errorf("it defines more than the limit of %d msgpackr records", maxRecordDefinitions)
	}
	header, err := r.take(len(recordHeader) + 1)
	if err != nil {
		return nil, err
	}
	index := header[len(recordHeader)] - firstRecordID
	if index >= recordIDs || r.next().Kind() != List {
		return nil, errRecord
	}
	keys := []string{}
	err = r.eachItem(func(string) error {
		if len(keys) == MaxValues {
			return errTooLarge
		}
		key, err := r.key()
		keys = append(keys, key)
		return err
	})
	r.records = new(*r.records)
	r.records[index] = keys
	return keys, err
}

// key reads a scalar as the text that JavaScript would make of it. The keys of
// its Map may be objects too.
func (r *packedReader) key() (string, error) {
	if kind := r.next().Kind(); kind == List || kind == Map {
		return "object", r.skipKey()
	}
	scalar, err := r.scalar()
	switch key := scalar.(type) {
	case string:
		return key, err
	case []byte:
		return string(key), err
	case float64:
		return strconv.FormatFloat(key, 'f', -1, 64), err
	case bool:
		return strconv.FormatBool(key), err
	}
	return "null", err
}

func (r *packedReader) skipKey() error {
	if r.inKey {
		return errors.New("it has an object as a key within another")
	}
	r.inKey = true
	defer func() { r.inKey = false }()
	return r.skip(0)
}

// scalar returns bytes as a []byte that shares the frame's memory.
func (r *packedReader) scalar() (any, error) {
	code, err := r.decoder.PeekCode()
	switch {
	case err != nil:
		return nil, errTruncated
	case code == msgpcode.Nil:
		return nil, r.decoder.DecodeNil()
	case code == msgpcode.True, code == msgpcode.False:
		return r.decoder.DecodeBool()
	case code == msgpcode.Uint64:
		n, err := r.decoder.DecodeUint64()
		return float64(n), err
	case msgpcode.IsString(code):
		text, err := r.bytes()
		return string(text), err
	case msgpcode.IsBin(code):
		return r.bytes()
	case msgpcode.IsExt(code):
		return r.extension()
	}
	return r.decoder.DecodeFloat64()
}

func (r *packedReader) bytes() ([]byte, error) {
	n, err := r.decoder.DecodeBytesLen()
	if err != nil {
		return nil, errTruncated
	}
	return r.take(n)
}

func (r *packedReader) extension() (any, error) {
	const timestamp, notepackDate, wideRecord = -1, 0, 0x72
	kind, n, err := r.decoder.DecodeExtHeader()
	if err != nil {
		return nil, errTruncated
	}
	switch data, err := r.take(n); {
	case err != nil:
		return nil, err
	case kind == wideRecord:
		return nil, errRecord
	case kind == notepackDate && n == 8:
		return float64(int64(binary.BigEndian.Uint64(data))), nil
	case kind == timestamp && n == 4:
		return 1000 * float64(binary.BigEndian.Uint32(data)), nil
	case kind == timestamp && n == 8:
		packed := binary.BigEndian.Uint64(data)
		return 1000*float64(packed&(1<<34-1)) + float64(packed>>34)/1e6, nil
	}
	return nil, nil
}
