package socketio

import (
	"errors"
	"strconv"
	"sync"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/payload"
)

// unnamed is the type under which an event is reported if its name cannot be read.
const unnamed = "unknown"

// deliverEvent gives the receiver an event.
func (p *packet) deliverEvent(receiver transport.Receiver) {
	name, args, err := p.event()
	if err != nil {
		receiver.Unreadable(unnamed, err)
		return
	}
	p.deliver(receiver, transport.Message{Type: name, Ack: p.ack}, args)
}

// deliverAck gives the receiver an acknowledgement, as a message with its arguments.
func (p *packet) deliverAck(receiver transport.Receiver, message transport.Message) {
	args, err := p.list()
	if err != nil {
		receiver.Unreadable(message.Type, err)
		return
	}
	p.deliver(receiver, message, args)
}

func (p *packet) list() ([]payload.Part, error) {
	if p.data == nil || p.data.Kind() == payload.Scalar || p.data.Kind() == payload.Map {
		return nil, errors.New("it is not a list of arguments")
	}
	return p.data.Parts()
}

// event gives a number as text, as the server's own handlers take it.
func (p *packet) event() (name string, args []payload.Part, err error) {
	list, err := p.list()
	if err != nil {
		return "", nil, err
	}
	if len(list) > 0 && list[0].Kind() == payload.Scalar {
		switch first, _ := payload.Decode(list[0].Value); first := first.(type) {
		case string:
			return first, list[1:], nil
		case float64:
			return strconv.FormatFloat(first, 'f', -1, 64), list[1:], nil
		}
	}
	return "", nil, errors.New("it has no name")
}

func (p *packet) deliver(receiver transport.Receiver, message transport.Message, args []payload.Part) {
	builder := new(payload.Builder)
	if len(p.attachments) > 0 {
		receiver = attacher{Receiver: receiver, builder: builder, attachments: p.attachments}
	}
	transport.Deliver(receiver, builder, message, args...)
}

// attacher puts attachments in place of their placeholders.
type attacher struct {
	transport.Receiver
	builder     *payload.Builder
	attachments [][]byte
}

// Wants asks for all fields, since the payload may itself be a placeholder.
func (a attacher) Wants(messageType any) (fields []string, wanted bool) {
	_, wanted = a.Receiver.Wants(messageType)
	return nil, wanted
}

func (a attacher) Message(message transport.Message) {
	var failure error
	message.Args = payload.Replace(message.Args, func(part any) (any, bool) {
		entries, _ := part.(map[string]any)
		number, _ := entries["num"].(float64)
		if entries["_placeholder"] != true || !(number >= 0 && number < float64(len(a.attachments))) {
			return nil, false
		}
		list, err := a.builder.Bytes(a.attachments[int(number)])
		if err != nil {
			failure = err
		}
		return list, true
	}).([]any)
	if failure != nil {
		a.Unreadable(message.Type, failure)
		return
	}
	a.Receiver.Message(message)
}

// maxUnanswered is how many of the latest events can still get their acknowledgement.
const maxUnanswered = 1024

// answers holds the type of message as which each awaited acknowledgement
// arrives. It is safe for concurrent use.
type answers struct {
	mu    sync.Mutex
	types map[int]any
}

// await takes the numbers in rising order.
func (a *answers) await(ackNumber int, messageType any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.types == nil {
		a.types = map[int]any{}
	}
	a.types[ackNumber] = messageType
	delete(a.types, ackNumber-maxUnanswered)
}

// deliver gives the receiver a packet from the server, if it is an event or an
// awaited acknowledgement.
func (a *answers) deliver(p *packet, receiver transport.Receiver) {
	if p.kind == event {
		p.deliverEvent(receiver)
	}
	if p.kind != ack {
		return
	}
	a.mu.Lock()
	messageType, awaited := a.types[p.ack]
	delete(a.types, p.ack)
	a.mu.Unlock()
	if awaited {
		p.deliverAck(receiver, transport.Message{Type: messageType})
	}
}
