package payload

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
)

// AppendMessagePack appends a plain value, in which a []byte may stand for bytes.
// Numbers are written as JavaScript writes them: whole ones of up to 32 bits as
// integers, and others as floats, since a wider integer would arrive as a BigInt.
func AppendMessagePack(frame []byte, value any) ([]byte, error) {
	buffer, encoder := bytes.NewBuffer(frame), msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(buffer)
	err := encodePlain(encoder, value)
	return buffer.Bytes(), err
}

// encodePlain writes a map's keys in sorted order.
func encodePlain(encoder *msgpack.Encoder, value any) (err error) {
	switch value := value.(type) {
	case float64:
		if value == math.Trunc(value) && value >= math.MinInt32 && value <= math.MaxUint32 {
			return encoder.EncodeInt(int64(value))
		}
	case []any:
		err = encoder.EncodeArrayLen(len(value))
		for _, item := range value {
			err = cmp.Or(err, encodePlain(encoder, item))
		}
		return err
	case map[string]any:
		err = encoder.EncodeMapLen(len(value))
		keys := slices.AppendSeq(make([]string, 0, usualKeys), maps.Keys(value))
		slices.Sort(keys)
		for _, key := range keys {
			err = cmp.Or(err, encoder.EncodeString(key), encodePlain(encoder, value[key]))
		}
		return err
	}
	return encoder.Encode(value)
}

// usualKeys is how many keys are sorted without an allocation.
const usualKeys = 16
