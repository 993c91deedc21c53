package socketio

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/payload"
)

// frame is a WebSocket frame to send.
type frame struct {
	data   []byte
	isText bool
}

// encode returns the frames of a packet. ackNumber is as in [packet], and data may be nil.
func encode(settings transport.SocketIO, kind packetKind, ackNumber int, data any) ([]frame, error) {
	var binaryPrefix []byte
	if settings.Version == 2 {
		binaryPrefix = []byte{binaryMessage}
	}
	if settings.Parser == "msgpack" {
		entries := map[string]any{"type": int(kind), "nsp": settings.Namespace}
		if ackNumber > 0 {
			entries["id"] = ackNumber - 1
		}
		if data != nil {
			entries["data"] = data
		}
		packed, err := payload.AppendMessagePack(binaryPrefix, entries)
		return []frame{{data: packed}}, err
	}
	data, attachments := detach(data, binaryPrefix)
	text := header(kind, len(attachments), settings.Namespace, ackNumber)
	if data != nil {
		encoded, err := json.Marshal(data)
		if err != nil {
			return nil, err
		}
		text = append(text, encoded...)
	}
	return append([]frame{{data: text, isText: true}}, attachments...), nil
}

// detach puts a placeholder where data has bytes, and returns those as frames.
func detach(data any, binaryPrefix []byte) (any, []frame) {
	if !hasBytes(data) {
		return data, nil
	}
	var attachments []frame
	data = payload.Replace(data, func(part any) (any, bool) {
		attachment, isBytes := part.([]byte)
		if !isBytes {
			return nil, false
		}
		attachments = append(attachments, frame{data: append(bytes.Clone(binaryPrefix), attachment...)})
		return map[string]any{"_placeholder": true, "num": len(attachments) - 1}, true
	})
	return data, attachments
}

func hasBytes(value any) bool {
	switch value := value.(type) {
	case []byte:
		return true
	case []any:
		return slices.ContainsFunc(value, hasBytes)
	case map[string]any:
		for _, item := range value {
			if hasBytes(item) {
				return true
			}
		}
	}
	return false
}

func header(kind packetKind, attachments int, namespace string, ackNumber int) []byte {
	text := []byte{engineMessage}
	if attachments > 0 {
		text = fmt.Appendf(text, "%d%d-", kind+binaryEvent-event, attachments)
	} else {
		text = append(text, '0'+byte(kind))
	}
	if namespace != rootNamespace {
		text = append(text, namespace+","...)
	}
	if ackNumber > 0 {
		text = strconv.AppendInt(text, int64(ackNumber-1), 10)
	}
	return text
}
