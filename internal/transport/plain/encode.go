package plain

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/payload"
)

// encode is the reverse of decode, with no batches.
func encode(settings transport.Plain, message transport.Message) (frame []byte, isText bool, err error) {
	if message.Bare {
		frame, err = payload.EncodeText(message.Type, "")
		return frame, true, err
	}
	value, err := assemble(settings.Framing, message)
	if err != nil {
		return nil, false, err
	}
	switch settings.Codec {
	case "msgpack":
		frame, err = payload.AppendMessagePack(nil, value)
		return frame, false, err
	case "text":
		frame, err = payload.EncodeText(value, settings.Separator)
	default:
		frame, err = json.Marshal(value)
	}
	return frame, true, err
}

// assemble puts a message's type and payload in their places.
func assemble(framing transport.Framing, message transport.Message) (any, error) {
	body := message.Payload()
	if framing.Wrapped {
		key, err := payload.EncodeText(message.Type, "")
		return map[string]any{string(key): body}, err
	}
	if framing.Payload != nil {
		frame := put(nil, framing.Type, message.Type)
		if len(message.Args) > 0 {
			frame = put(frame, framing.Payload, body)
		}
		return frame, nil
	}
	switch place := framing.Type.(type) {
	case string:
		entries, isMap := body.(map[string]any)
		if !isMap && body != nil {
			return nil, errors.New("its payload must be a map, since the type is a key in it; or name a key for it in websocket.payload")
		}
		return put(maps.Clone(entries), place, message.Type), nil
	case float64:
		items, isList := body.([]any)
		if !isList && body != nil {
			items = []any{body}
		}
		return slices.Insert(padded(slices.Clone(items), int(place)), int(place), message.Type), nil
	}
	return body, nil
}

// put returns frame with a value at a key or a position. A nil frame is an empty one.
func put(frame, place, value any) any {
	switch place := place.(type) {
	case string:
		entries, _ := frame.(map[string]any)
		if entries == nil {
			entries = map[string]any{}
		}
		entries[place] = value
		return entries
	case float64:
		items, _ := frame.([]any)
		items = padded(items, int(place)+1)
		items[int(place)] = value
		return items
	}
	return frame
}

func padded(items []any, length int) []any {
	return append(items, make([]any, max(length-len(items), 0))...)
}
