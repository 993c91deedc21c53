package payload

import (
	"bytes"
	"math"

	"github.com/vmihailenco/msgpack/v5"
)

// AppendMessagePack appends a plain value, in which a []byte may stand for bytes.
// Numbers are written as JavaScript writes them: whole ones of up to 32 bits as
// integers, and others as floats, since a wider integer would arrive as a BigInt.
func AppendMessagePack(frame []byte, value any) ([]byte, error) {
	buffer, encoder := bytes.NewBuffer(frame), msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(buffer)
	encoder.SetSortMapKeys(true)
	encoder.UseCompactInts(true)
	err := encoder.Encode(Replace(value, asInteger))
	return buffer.Bytes(), err
}

func asInteger(value any) (any, bool) {
	number, isNumber := value.(float64)
	if !isNumber || number != math.Trunc(number) || number < math.MinInt32 || number > math.MaxUint32 {
		return nil, false
	}
	return int64(number), true
}
