package protocol

// Encoder writes messages. Its zero value is ready. It must not be copied or
// used concurrently.
type Encoder struct {
	checker checker
	writer  writer
	reader  *reader // for JSON
	scratch []byte  // for JSON
}

// checker is the state of a walk that holds a message to the limits.
type checker struct {
	depth      int // lists and maps around the next value
	dataValues int // in this message so far
}

// Check returns the *[FormatError] with which [Encoder.Append] would refuse
// message, without writing it. So it does not know if the frame is too large.
func (e *Encoder) Check(message Message) error {
	c := &e.checker
	*c = checker{depth: 1} // the list [type, body]
	var err *FormatError
	switch m := message.(type) {
	case nil:
		return problem("has no message")
	case *Hello:
		err = checkHello(c, m)
	case *Command:
		err = checkCommand(c, m)
	case *Order:
		err = checkOrder(c, m)
	case *Welcome:
		err = checkWelcome(c, m)
	case *Perception:
		err = checkPerception(c, m)
	case *Roster:
		err = checkRoster(c, m)
	case *Error:
		err = checkError(c, m)
	default: // a type that embeds a message
		err = problem("is a %T; pass the message itself", m)
	}
	if err != nil {
		return err.under(message.wireType())
	}
	return nil
}

// Append appends message's frame to dst. It refuses, with a *[FormatError],
// whatever a [Decoder] would. Given room in dst, a command or a perception
// without [Data] costs no allocation. Equal messages give equal bytes, and
// decode to the same values bit for bit.
func (e *Encoder) Append(dst []byte, codec Codec, message Message) ([]byte, error) {
	if err := e.Check(message); err != nil {
		return dst, err
	}
	var frame []byte
	if codec == JSON {
		frame = e.appendJSON(dst, message)
	} else {
		frame = e.appendMessagePack(dst, message)
	}
	limit := MaxServerFrame
	switch message.(type) {
	case *Hello, *Command, *Order:
		limit = MaxClientFrame
	}
	if size := len(frame) - len(dst); size > limit {
		return dst, tooManyBytes(size, limit)
	}
	return frame, nil
}

func (e *Encoder) appendMessagePack(dst []byte, message Message) []byte {
	w := &e.writer
	w.frame = dst
	w.list(2)
	w.string(message.wireType())
	switch m := message.(type) {
	case *Hello:
		writeHello(w, m)
	case *Command:
		writeCommand(w, m)
	case *Order:
		writeOrder(w, m)
	case *Welcome:
		writeWelcome(w, m)
	case *Perception:
		writePerception(w, m)
	case *Roster:
		writeRoster(w, m)
	case *Error:
		writeError(w, m)
	}
	frame := w.frame
	w.frame = nil
	return frame
}

func (e *Encoder) appendJSON(dst []byte, message Message) []byte {
	packed := e.appendMessagePack(e.scratch[:0], message)
	e.scratch = keepIfSmall(packed)
	if e.reader == nil {
		e.reader = new(reader)
	}
	e.reader.start(packed)
	dst = appendJSON(dst, e.reader)
	e.reader.frame = nil
	return dst
}
