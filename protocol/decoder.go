package protocol

import "encoding/json"

// Decoder reads the frames of one connection. Its zero value is ready. It must
// not be copied or used concurrently.
//
// A *Perception or *Command that it returns is overwritten by its next call,
// which is why a steady stream of them costs no allocation; other messages are
// the caller's. Nothing refers to the frame afterwards. A message of an unknown
// type is nil with no error, and every error is a *[FormatError]. Broken UTF-8
// is replaced by "?".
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
	return d.decode(codec, frame, MaxServerFrame, (*Decoder).serverMessage)
}

// FromClient returns the *Hello, *Command or *Order in frame. A command's Move
// is as it was sent: the server must limit its length.
func (d *Decoder) FromClient(codec Codec, frame []byte) (Message, error) {
	return d.decode(codec, frame, MaxClientFrame, (*Decoder).clientMessage)
}

func (d *Decoder) serverMessage(wireType []byte) (Message, *FormatError) {
	switch string(wireType) {
	case "perception":
		if d.perception == nil {
			d.perception = new(Perception)
		}
		return d.perception, readPerception(&d.reader, d.perception)
	case "welcome":
		m := new(Welcome)
		return m, readWelcome(&d.reader, m)
	case "roster":
		m := new(Roster)
		return m, readRoster(&d.reader, m)
	case "error":
		m := new(Error)
		return m, readError(&d.reader, m)
	}
	return nil, d.reader.skip()
}

func (d *Decoder) clientMessage(wireType []byte) (Message, *FormatError) {
	switch string(wireType) {
	case "command":
		if d.command == nil {
			d.command = new(Command)
		}
		return d.command, readCommand(&d.reader, d.command)
	case "hello":
		m := new(Hello)
		return m, readHello(&d.reader, m)
	case "order":
		m := new(Order)
		return m, readOrder(&d.reader, m)
	}
	return nil, d.reader.skip()
}

// bodyReader reads the body of a message of the given type.
type bodyReader func(d *Decoder, wireType []byte) (Message, *FormatError)

func (d *Decoder) decode(codec Codec, frame []byte, limit int, readBody bodyReader) (Message, error) {
	if len(frame) > limit {
		return nil, tooManyBytes(len(frame), limit)
	}
	defer func() { d.reader.frame, d.reader.mapRows, d.writer.frame = nil, nil, nil }()
	if codec == JSON {
		d.writer.frame = d.scratch[:0]
		err := fromJSON(&d.writer, frame)
		d.scratch = keepIfSmall(d.writer.frame)
		if err != nil {
			return nil, err
		}
		frame = d.writer.frame
	}
	message, err := d.readMessage(frame, readBody)
	if err == nil && d.reader.at == len(frame) {
		return message, nil
	}
	// If the frame is malformed, that is the cause, whatever the reader made of it.
	switch malformed := checkFrame(frame); {
	case malformed == nil:
		return nil, err
	case json.Valid(frame):
		return nil, problem("is binary but holds JSON; JSON belongs in a text frame")
	default:
		return nil, malformed
	}
}

func (d *Decoder) readMessage(frame []byte, readBody bodyReader) (Message, *FormatError) {
	r := &d.reader
	r.start(frame)
	r.misspelt = d.OnMisspelt
	if err := r.openTuple(2, "[type, body]"); err != nil {
		return nil, err
	}
	r.depth++
	if r.next() != classString {
		return nil, problem("has %v for its type; it must be a string", r.next())
	}
	wireType, err := r.bytes()
	if err != nil {
		return nil, err
	}
	message, err := readBody(d, wireType)
	if err != nil {
		return nil, err.under(string(wireType))
	}
	return message, nil
}
