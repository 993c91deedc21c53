package plain

import (
	"bytes"
	"errors"
	"slices"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/payload"
)

// untyped is the type of a frame that states none.
const untyped = "message"

// maxBareBytes is the longest text that can be a message's type.
const maxBareBytes = 256

var errBinary = errors.New("it is a binary frame that is not JSON; if it is MessagePack, set websocket.codec to msgpack")

// decode gives the receiver the messages in a frame.
func decode(settings transport.Plain, frame []byte, isText bool, receiver transport.Receiver) {
	d := decoder{Plain: settings, receiver: receiver}
	value := parse(settings, frame, isText)
	switch invalid := value.Kind() == payload.Invalid; {
	case invalid && isText && isBare(frame):
		d.deliver(transport.Message{Type: string(frame), Bare: true}, nil)
	case invalid && !isText && settings.Codec == "json":
		receiver.Unreadable(untyped, errBinary)
	default:
		if err := d.frame(value); err != nil {
			receiver.Unreadable(untyped, err)
		}
	}
}

// parse reads a text frame as JSON even in a MessagePack game, many of which
// send their rarer messages that way.
func parse(settings transport.Plain, frame []byte, isText bool) payload.Value {
	switch {
	case settings.Codec == "text":
		return payload.Text(frame, settings.Separator)
	case settings.Codec == "msgpack" && !isText:
		return payload.SharedMessagePack(frame)
	}
	return payload.SharedJSON(frame)
}

// isBare tells a word such as "go" from broken JSON.
func isBare(text []byte) bool {
	return len(text) <= maxBareBytes && !bytes.HasPrefix(text, []byte("{")) && !bytes.HasPrefix(text, []byte("["))
}

// decoder takes one frame apart.
type decoder struct {
	transport.Plain
	receiver transport.Receiver
	builder  payload.Builder
}

func (d *decoder) frame(frame payload.Value) error {
	batch, isBatch, err := d.batchIn(frame)
	if err != nil {
		return err
	}
	if !isBatch {
		return d.message(frame)
	}
	for _, member := range batch {
		if err := d.message(member.Value); err != nil {
			return err
		}
	}
	return nil
}

// batchIn returns the frames that a frame holds. A message can be a list too,
// but then it starts with a scalar, or has one where its type belongs.
func (d *decoder) batchIn(frame payload.Value) (members []payload.Part, isBatch bool, err error) {
	if key, isKey := d.Batch.(string); isKey && frame.Kind() == payload.Map {
		entries, err := frame.Parts()
		list := payload.Find(entries, key)
		if list == nil || list.Kind() != payload.List {
			return nil, false, err
		}
		members, err = list.Parts()
		return members, true, err
	}
	if d.Batch != true || frame.Kind() != payload.List {
		return nil, false, nil
	}
	members, err = frame.Parts()
	isScalar := func(member payload.Part) bool { return member.Kind() == payload.Scalar }
	return members, !slices.ContainsFunc(members, isScalar), err
}

func (d *decoder) message(frame payload.Value) error {
	if d.Type == nil && d.Payload == nil && (!d.Wrapped || frame.Kind() != payload.Map) {
		d.deliver(transport.Message{Type: untyped}, frame)
		return nil
	}
	parts, err := frame.Parts()
	if err != nil {
		return err
	}
	if d.Wrapped {
		for _, entry := range parts {
			d.deliver(transport.Message{Type: entry.Key}, entry.Value)
		}
		return nil
	}
	messageType, body := d.split(frame, parts)
	d.deliver(transport.Message{Type: messageType}, body)
	return nil
}

// split returns a frame's type, and its payload or nil.
func (d *decoder) split(frame payload.Value, parts []payload.Part) (messageType any, body payload.Value) {
	messageType = untyped
	typeAt := indexOf(d.Type, frame.Kind(), parts)
	if d.Type != nil {
		if messageType = typeIn(parts, typeAt); messageType == nil {
			return untyped, frame
		}
	}
	switch bodyAt := indexOf(d.Payload, frame.Kind(), parts); {
	case bodyAt >= 0:
		return messageType, parts[bodyAt].Value
	case d.Payload != nil:
		return messageType, nil
	case frame.Kind() == payload.List:
		return messageType, payload.Join(payload.List, slices.Delete(parts, typeAt, typeAt+1))
	}
	return messageType, frame
}

// indexOf returns which part is at a key or a position, or -1.
func indexOf(place any, kind payload.Kind, parts []payload.Part) int {
	switch place := place.(type) {
	case string:
		if kind == payload.Map {
			return slices.IndexFunc(parts, func(entry payload.Part) bool { return entry.Key == place })
		}
	case float64:
		if kind == payload.List && int(place) < len(parts) {
			return int(place)
		}
	}
	return -1
}

// typeIn returns nil unless there is a string or a number at the index.
func typeIn(parts []payload.Part, index int) any {
	if index < 0 || parts[index].Kind() != payload.Scalar {
		return nil
	}
	switch value, _ := payload.Decode(parts[index].Value); value.(type) {
	case string, float64:
		return value
	}
	return nil
}

func (d *decoder) deliver(message transport.Message, body payload.Value) {
	if body == nil {
		transport.Deliver(d.receiver, &d.builder, message)
	} else {
		transport.Deliver(d.receiver, &d.builder, message, payload.Part{Value: body})
	}
}
