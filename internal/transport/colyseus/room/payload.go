package room

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/squadmate/squadmate/internal/transport/colyseus/schema"
)

// Limits on a message's payload.
const (
	maxPayloadDepth  = 16
	maxPayloadValues = 1 << 16
)

var (
	errPayloadEnds  = errors.New("it ends too soon")
	errPayloadLarge = fmt.Errorf("it has more than the limit of %d values or %d levels", maxPayloadValues, maxPayloadDepth)
)

// Message is a message from a room.
type Message struct {
	Type any // a string or a float64
	body []byte
	raw  bool
}

// Message reads the type of a frame of CodeMessage or CodeBytes. The result
// shares the frame's memory.
func (f Frame) Message() (Message, error) {
	r, m := schema.NewReader(f.Body), Message{raw: f.Code == CodeBytes}
	if r.AtText() {
		m.Type = r.Text()
	} else {
		m.Type = r.Number()
	}
	m.body = r.Rest()
	return m, malformed("a message's type", r.Err())
}

// Payload returns nil, bool, float64, string, []any or map[string]any. Bytes
// become a list of numbers, and a date milliseconds since 1970. No payload,
// undefined and other extensions are nil.
func (m Message) Payload() (any, error) {
	if len(m.body) == 0 {
		return nil, nil
	}
	source := bytes.NewReader(m.body)
	p := payloadReader{frame: m.body, source: source, decoder: msgpack.NewDecoder(source), left: maxPayloadValues}
	read := func() (any, error) { return p.value(0) }
	if m.raw {
		read = func() (any, error) { return p.byteList(len(m.body)) }
	}
	value, err := read()
	return value, malformed("a message's payload", err)
}

// payloadReader lets the library read only headers and numbers. It would trust
// any length that a header gives, so each is checked against the frame here.
type payloadReader struct {
	frame   []byte
	source  *bytes.Reader // the decoder reads it with no buffer between
	decoder *msgpack.Decoder
	left    int
}

func (p *payloadReader) value(depth int) (any, error) {
	if p.left--; p.left < 0 || depth > maxPayloadDepth {
		return nil, errPayloadLarge
	}
	code, err := p.decoder.PeekCode()
	switch {
	case err != nil:
		return nil, errPayloadEnds
	case code == msgpcode.Nil:
		return nil, p.decoder.DecodeNil()
	case code == msgpcode.True, code == msgpcode.False:
		return p.decoder.DecodeBool()
	case code == msgpcode.Uint64:
		n, err := p.decoder.DecodeUint64()
		return float64(n), err
	case msgpcode.IsString(code), msgpcode.IsBin(code):
		return p.textOrBytes(msgpcode.IsString(code))
	case msgpcode.IsExt(code):
		return p.extension()
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		return p.list(depth)
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		return p.record(depth)
	}
	return p.decoder.DecodeFloat64()
}

func (p *payloadReader) take(n int) ([]byte, error) {
	rest := p.frame[len(p.frame)-p.source.Len():]
	if n < 0 || n > len(rest) {
		return nil, errPayloadEnds
	}
	p.source.Reset(rest[n:])
	return rest[:n], nil
}

func (p *payloadReader) textOrBytes(isText bool) (any, error) {
	n, err := p.decoder.DecodeBytesLen()
	if err != nil {
		return nil, errPayloadEnds
	}
	if !isText {
		return p.byteList(n)
	}
	text, err := p.take(n)
	return string(text), err
}

func (p *payloadReader) byteList(n int) (any, error) {
	data, err := p.take(n)
	if p.left -= len(data); p.left < 0 {
		return nil, errPayloadLarge
	}
	list := make([]any, len(data))
	for i, b := range data {
		list[i] = float64(b)
	}
	return list, err
}

func (p *payloadReader) extension() (any, error) {
	const timestamp, notepackDate = -1, 0
	kind, n, err := p.decoder.DecodeExtHeader()
	if err != nil {
		return nil, errPayloadEnds
	}
	switch data, err := p.take(n); {
	case err != nil:
		return nil, err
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

func (p *payloadReader) list(depth int) (any, error) {
	n, err := p.decoder.DecodeArrayLen()
	list := []any{} // grows only by what is really there
	for ; n > 0 && err == nil; n-- {
		var item any
		item, err = p.value(depth + 1)
		list = append(list, item)
	}
	return list, err
}

func (p *payloadReader) record(depth int) (any, error) {
	n, err := p.decoder.DecodeMapLen()
	record := map[string]any{}
	for ; n > 0 && err == nil; n-- {
		var key, value any
		if key, err = p.value(depth + 1); err == nil {
			value, err = p.value(depth + 1)
		}
		switch key := key.(type) {
		case string:
			record[key] = value
		case float64:
			record[strconv.FormatFloat(key, 'f', -1, 64)] = value
		}
	}
	return record, err
}

// appendMessage writes every number as a float64, since a room would get a wide
// integer as a BigInt.
func appendMessage(frame []byte, messageType any, payload []any) ([]byte, error) {
	if number, ok := messageType.(float64); ok {
		frame = schema.AppendNumber(frame, number)
	} else {
		frame = schema.AppendText(frame, messageType.(string))
	}
	buffer, encoder := bytes.NewBuffer(frame), msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(buffer)
	encoder.SetSortMapKeys(true)
	err := encoder.EncodeMulti(payload...)
	return buffer.Bytes(), err
}
