package socketio

import (
	"bytes"
	"encoding/json"
	"fmt"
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
	var attachments []frame
	data = payload.Replace(data, func(part any) (any, bool) {
		attachment, isBytes := part.([]byte)
		if !isBytes {
			return nil, false
		}
		attachments = append(attachments, frame{data: append(bytes.Clone(binaryPrefix), attachment...)})
		return map[string]any{"_placeholder": true, "num": len(attachments) - 1}, true
	})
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
