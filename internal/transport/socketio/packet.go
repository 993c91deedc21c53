package socketio

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/payload"
	"github.com/squadmate/squadmate/protocol"
)

// The first byte of an Engine.IO text frame. A message holds a Socket.IO packet.
const (
	engineOpen    = '0'
	engineClose   = '1'
	enginePing    = '2'
	enginePong    = '3'
	engineMessage = '4'

	binaryMessage = 4 // starts each binary frame of Engine.IO 3
)

// packetKind is the type of a Socket.IO packet.
type packetKind int

const (
	connect packetKind = iota
	disconnect
	event
	ack
	connectError
	binaryEvent // an event whose attachments follow, each in a frame
	binaryAck
)

const rootNamespace = "/"

// Limits on a packet's attachments.
const (
	maxAttachments     = 1024
	maxAttachmentBytes = protocol.MaxServerFrame // all together
)

// errOtherParser is what each parser makes of the other's frames.
var errOtherParser = malformed("is not as this parser writes it")

func malformed(format string, args ...any) error {
	return &protocol.FormatError{Path: "a Socket.IO packet", Problem: fmt.Sprintf(format, args...)}
}

// packet is a packet that was read. It owns its memory.
type packet struct {
	kind        packetKind // never binaryEvent or binaryAck
	namespace   string
	ack         int           // 1 more than the id of an acknowledgement, or 0
	data        payload.Value // may be nil
	attachments [][]byte
}

// parser reads the packets that go one way.
type parser struct {
	transport.SocketIO

	pending         *packet // waits for attachments
	missing         int
	attachmentBytes int
}

// read returns the packet that a frame completes, or nil. Engine.IO's own frames
// give nil. An error is a *[protocol.FormatError].
func (p *parser) read(frame []byte, isText bool) (*packet, error) {
	if isText && !bytes.HasPrefix(frame, []byte{engineMessage}) {
		return nil, nil
	}
	if isText || p.Version == 2 && len(frame) > 0 {
		frame = frame[1:]
	}
	read, err := p.parse(frame, isText)
	if read != nil && read.kind >= binaryEvent {
		read.kind += event - binaryEvent
	}
	return read, err
}

func (p *parser) parse(message []byte, isText bool) (*packet, error) {
	switch {
	case p.Parser == "msgpack" && isText: // as Socket.IO 2 sends all but events and acknowledgements
		return parseMap(payload.JSON(message))
	case p.Parser == "msgpack":
		return parseMap(payload.SharedMessagePack(message))
	case isText:
		return p.parseText(message)
	}
	return p.attach(message)
}

// textHeader matches the kind, the number of attachments, the namespace and the id.
var textHeader = regexp.MustCompile(`^([0-6])(?:(\d{1,9})-)?(?:(/[^,?]*)(?:\?[^,]*)?(?:,|$))?(\d{1,9})?`)

// plainEventStart begins nearly every packet: an event whose header is only its kind.
var plainEventStart = []byte("2[")

func (p *parser) parseText(text []byte) (*packet, error) {
	if p.pending != nil {
		return nil, malformed("came while the last one still lacked attachments")
	}
	if bytes.HasPrefix(text, plainEventStart) {
		return &packet{kind: event, namespace: rootNamespace, data: payload.SharedJSON(text[1:])}, nil
	}
	header := textHeader.FindSubmatch(text)
	if header == nil {
		return nil, errOtherParser
	}
	read := &packet{kind: packetKind(header[1][0] - '0'), namespace: rootNamespace}
	if header[3] != nil {
		read.namespace = string(header[3])
	}
	if header[4] != nil {
		id, _ := strconv.Atoi(string(header[4]))
		read.ack = id + 1
	}
	if data := text[len(header[0]):]; len(data) > 0 {
		read.data = payload.SharedJSON(data)
	}
	if header[2] == nil {
		return read, nil
	}
	p.missing, _ = strconv.Atoi(string(header[2]))
	if p.missing > maxAttachments {
		return nil, malformed("has %d attachments; the limit is %d", p.missing, maxAttachments)
	}
	if p.missing == 0 {
		return read, nil
	}
	p.pending, p.attachmentBytes = read, 0
	return nil, nil
}

func (p *parser) attach(data []byte) (*packet, error) {
	read := p.pending
	if read == nil {
		return nil, errOtherParser
	}
	p.attachmentBytes += len(data)
	if p.attachmentBytes > maxAttachmentBytes {
		return nil, malformed("has attachments of more than the limit of %d bytes", maxAttachmentBytes)
	}
	read.attachments = append(read.attachments, bytes.Clone(data))
	if len(read.attachments) < p.missing {
		return nil, nil
	}
	p.pending = nil
	return read, nil
}

// parseMap reads a packet of the MessagePack parser.
func parseMap(value payload.Value) (*packet, error) {
	if value.Kind() != payload.Map {
		return nil, errOtherParser
	}
	entries, err := value.Parts()
	if err != nil {
		return nil, malformed("cannot be read: %v", err)
	}
	kind, hasKind := entry[float64](entries, "type")
	namespace, hasNamespace := entry[string](entries, "nsp")
	if !hasKind || !hasNamespace || !(kind >= 0 && kind <= float64(binaryAck)) {
		return nil, malformed("lacks its type or its namespace")
	}
	read := &packet{kind: packetKind(kind), namespace: namespace, data: payload.Find(entries, "data")}
	if id, ok := entry[float64](entries, "id"); ok && id >= 0 && id < math.MaxInt32 {
		read.ack = int(id) + 1
	}
	return read, nil
}

// entry returns the value at a key, if it is a T.
func entry[T any](entries []payload.Part, key string) (T, bool) {
	value, _ := payload.Decode(payload.Find(entries, key))
	typed, ok := value.(T)
	return typed, ok
}
