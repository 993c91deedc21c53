package room

import (
	"errors"
	"strconv"

	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus/schema"
	"github.com/squadmate/squadmate/internal/transport/payload"
)

// Decode gives the receiver what is in a frame, and changes the state by it.
func (r *Room) Decode(frame Frame, receiver transport.Receiver) error {
	switch frame.Code {
	case codeState, codePatch:
		if r.State == nil {
			return nil
		}
		if err := r.apply(frame); err != nil {
			return err
		}
		receiver.State(r.State.Root())
	case codeMessage, codeBytes, codeSchemaMessage:
		return r.decodeMessage(frame, receiver)
	}
	return nil
}

func (r *Room) apply(frame Frame) error {
	if frame.Code == codeState {
		return malformed("the state", r.State.Replace(frame.Body))
	}
	return malformed("a patch", r.State.Patch(frame.Body))
}

func (r *Room) decodeMessage(frame Frame, receiver transport.Receiver) error {
	reader := schema.NewReader(frame.Body)
	var message transport.Message
	switch {
	case frame.Code == codeSchemaMessage:
		message.Type = "schema:" + strconv.Itoa(int(reader.Byte()))
	case reader.AtText():
		message.Type = reader.Text()
	default:
		message.Type = reader.Number()
	}
	if reader.Err() != nil {
		return malformed("a message's type", reader.Err())
	}
	fields, wanted := receiver.Wants(message.Type)
	if !wanted {
		return nil
	}
	if body := reader.Rest(); len(body) > 0 {
		value, err := r.payloadIn(frame, body, fields)
		if err != nil {
			receiver.Unreadable(message.Type, err)
			return nil
		}
		r.args[0] = value
		defer clear(r.args[:])
		message.Args = r.args[:]
	}
	receiver.Message(message)
	return nil
}

// payloadIn builds body, which is the part of the frame after the message's type.
func (r *Room) payloadIn(frame Frame, body []byte, fields []string) (any, error) {
	switch frame.Code {
	case codeMessage:
		return new(payload.Builder).Build(payload.SharedMessagePack(body), fields)
	case codeBytes:
		return new(payload.Builder).Bytes(body)
	}
	if r.State == nil {
		return nil, errors.New("it is a schema instance, and a room with no state does not describe its classes")
	}
	instance, err := r.State.Instance(int(frame.Body[0]), body)
	if err != nil {
		return nil, err
	}
	return formula.Plain(instance)
}

// Send sends a message whose type is a string or a float64, with at most one plain value.
func (r *Room) Send(messageType any, args ...any) error {
	frame, err := encodeMessage(messageType, args)
	if err != nil {
		return err
	}
	return r.Socket.Write(frame, false)
}

func encodeMessage(messageType any, args []any) ([]byte, error) {
	const usualBytes = 96
	frame := append(make([]byte, 0, usualBytes), codeMessage)
	if number, ok := messageType.(float64); ok {
		frame = schema.AppendNumber(frame, number)
	} else {
		frame = schema.AppendText(frame, messageType.(string))
	}
	if len(args) == 0 {
		return frame, nil
	}
	return payload.AppendMessagePack(frame, args[0])
}
