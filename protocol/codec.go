package protocol

import "encoding/json"

// Codec is a way of writing messages.
type Codec uint8

// The codecs. On a WebSocket, MessagePack travels in binary frames and JSON in text frames.
const (
	MessagePack Codec = iota
	JSON
)

// String returns "msgpack" or "json".
func (c Codec) String() string {
	if c == JSON {
		return "json"
	}
	return "msgpack"
}

// maxKeptScratch is the most memory, in bytes, that one large frame leaves held.
const maxKeptScratch = 64 << 10

// Encoder writes messages. Its zero value is ready. It must not be copied or
// used concurrently.
type Encoder struct {
	writer  writer
	reader  *reader // for JSON
	scratch []byte  // for JSON
}

// Append appends message's frame to dst. It refuses, with a *[FormatError],
// whatever a [Decoder] would. Given room in dst, a command or a perception
// without [Data] costs no allocation. Equal messages give equal bytes, and
// decode to the same values bit for bit.
func (e *Encoder) Append(dst []byte, codec Codec, message Message) ([]byte, error) {
	w, start := &e.writer, len(dst)
	if codec == JSON {
		w.start(e.scratch[:0])
		start = 0
	} else {
		w.start(dst)
	}
	limit, err := writeMessage(w, message)
	frame := []byte(w.frame)
	w.frame = nil
	if err == nil && w.dataValues > 0 {
		err = checkFrame(frame[start:])
	}
	if err != nil {
		return dst, err
	}
	if codec == JSON {
		e.scratch = kept(frame)
		if e.reader == nil {
			e.reader = new(reader)
		}
		e.reader.start(frame)
		frame = appendJSON(dst, e.reader)
		e.reader.frame = nil
	}
	if size := len(frame) - len(dst); size > limit {
		return dst, tooManyBytes(size, limit)
	}
	return frame, nil
}

// writeMessage also returns the most bytes that the message's frame may have.
func writeMessage(w *writer, message Message) (limit int, err *FormatError) {
	if message == nil {
		return 0, problem("has no message")
	}
	w.list(2)
	w.string(message.wireType())
	limit = MaxServerFrame
	switch m := message.(type) {
	case *Hello:
		limit, err = MaxClientFrame, helloShape.write(w, m)
	case *Command:
		limit, err = MaxClientFrame, commandShape.write(w, m)
	case *Order:
		limit, err = MaxClientFrame, orderShape.write(w, m)
	case *Welcome:
		err = welcomeShape.write(w, m)
	case *Perception:
		err = perceptionShape.write(w, m)
	case *Roster:
		err = rosterShape.write(w, m)
	case *Error:
		err = errorShape.write(w, m)
	default: // a type that embeds a message
		err = problem("is a %T; pass the message itself", m)
	}
	if err != nil {
		return 0, err.under(message.wireType())
	}
	return limit, nil
}

func kept(scratch []byte) []byte {
	if cap(scratch) > maxKeptScratch {
		return nil
	}
	return scratch
}

// Decoder reads the frames of one connection. Its zero value is ready. It must
// not be copied or used concurrently.
//
// A *Perception or *Command that it returns is overwritten by its next call,
// which is why a steady stream of them costs no allocation; other messages are
// the caller's. Nothing refers to the frame afterwards. A message of an unknown
// type is nil with no error, and every error is a *[FormatError]. Broken UTF-8
// is mended with "?".
type Decoder struct {
	// OnMisspelt, if set, hears of each key that is ignored only because of
	// its style, such as maxHp for max_hp. It makes reading slower.
	OnMisspelt func(sent, meant string)

	reader     reader
	writer     writer // for JSON
	scratch    []byte // for JSON
	perception *Perception
	command    *Command
}

// FromServer returns the *Welcome, *Perception, *Roster or *Error in frame.
func (d *Decoder) FromServer(codec Codec, frame []byte) (Message, error) {
	defer d.release()
	frame, err := d.asMessagePack(codec, frame, MaxServerFrame)
	if err != nil {
		return nil, err
	}
	if d.perception == nil {
		d.perception = new(Perception)
	}
	if d.OnMisspelt == nil && quickPerception(&d.reader, frame, d.perception) {
		return d.perception, nil
	}
	wireType, err := d.open(codec, frame)
	if err != nil {
		return nil, err
	}
	switch string(wireType) {
	case "perception":
		return readBody(&d.reader, perceptionShape, d.perception)
	case "welcome":
		return readBody(&d.reader, welcomeShape, new(Welcome))
	case "roster":
		return readBody(&d.reader, rosterShape, new(Roster))
	case "error":
		return readBody(&d.reader, errorShape, new(Error))
	}
	return nil, nil
}

// FromClient returns the *Hello, *Command or *Order in frame. A command's Move
// is as it was sent: the server must limit its length.
func (d *Decoder) FromClient(codec Codec, frame []byte) (Message, error) {
	defer d.release()
	frame, err := d.asMessagePack(codec, frame, MaxClientFrame)
	if err != nil {
		return nil, err
	}
	wireType, err := d.open(codec, frame)
	if err != nil {
		return nil, err
	}
	switch string(wireType) {
	case "command":
		if d.command == nil {
			d.command = new(Command)
		}
		return readBody(&d.reader, commandShape, d.command)
	case "hello":
		return readBody(&d.reader, helloShape, new(Hello))
	case "order":
		return readBody(&d.reader, orderShape, new(Order))
	}
	return nil, nil
}

// asMessagePack checks a frame's size, and translates it if it is JSON.
func (d *Decoder) asMessagePack(codec Codec, frame []byte, limit int) ([]byte, *FormatError) {
	if len(frame) > limit {
		return nil, tooManyBytes(len(frame), limit)
	}
	if codec != JSON {
		return frame, nil
	}
	d.writer.start(d.scratch[:0])
	err := fromJSON(&d.writer, frame)
	d.scratch = kept(d.writer.frame)
	return d.writer.frame, err
}

// open checks what asMessagePack returned, returns its message's type, and
// leaves the reader at the body.
func (d *Decoder) open(codec Codec, frame []byte) (wireType []byte, err *FormatError) {
	if codec != JSON { // which was checked as it was translated
		if err = checkFrame(frame); err != nil && json.Valid(frame) {
			err = problem("is binary but holds JSON; JSON belongs in a text frame")
		}
		if err != nil {
			return nil, err
		}
	}
	d.reader.start(frame)
	d.reader.misspelt = d.OnMisspelt
	if err := openTuple(&d.reader, 2, "[type, body]"); err != nil {
		return nil, err
	}
	if d.reader.next() != classString {
		return nil, problem("has %v for its type; it must be a string", d.reader.next())
	}
	return d.reader.bytes()
}

func (d *Decoder) release() { d.reader.frame, d.writer.frame = nil, nil }

func readBody[T any, M interface {
	*T
	Message
}](r *reader, body shape[T], message M) (Message, error) {
	if err := body.read(r, message); err != nil {
		return nil, err.under(message.wireType())
	}
	return message, nil
}
