package room

import (
	"fmt"
	"net/url"
	"time"

	"github.com/squadmate/squadmate/internal/transport/colyseus/schema"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// The first byte of a frame.
const (
	codeJoin  = 10
	codeError = 11
	codeLeave = 12

	CodeMessage = 13
	CodeState   = 14
	CodePatch   = 15
	CodeBytes   = 17 // a message with raw bytes for a payload

	codeMask  = 0x1f // from 0.18, the other bits are flags
	flagTimed = 0x80 // the room's clock and last input come before the body
)

const (
	closeConsented = 4000
	closeGoingAway = 1001
	leaveWait      = 300 * time.Millisecond
)

// Room is a seat in a room. One goroutine reads; any may send or leave.
type Room struct {
	ID      string
	Session string
	Socket  *socket.Conn
	State   *schema.State // nil if the room has none; changed only by Apply

	version         int
	reconnectionKey string
}

// Frame is a frame from the server. Body is valid until the next read.
type Frame struct {
	Code byte
	Body []byte
}

// Resume returns what [Server.Rejoin] needs.
func (r *Room) Resume() string { return url.PathEscape(r.ID) + " " + r.reconnectionKey }

// Read waits for a frame. The server's error frame is a *[Refusal], after
// which the connection may go on.
func (r *Room) Read() (Frame, error) {
	for {
		data, isText, err := r.Socket.Read()
		if err != nil {
			return Frame{}, err
		}
		if !isText && len(data) > 0 {
			return readFrame(r.version, data)
		}
	}
}

func readFrame(version int, data []byte) (Frame, error) {
	reader := schema.NewReader(data)
	code := reader.Byte()
	if version >= 18 {
		timed := code&flagTimed != 0
		if code &= codeMask; timed && (code == CodeState || code == CodePatch) {
			reader.Bytes(8)
		}
	}
	if code == codeError {
		return Frame{}, &Refusal{Code: int(reader.Number()), Words: reader.Text()}
	}
	return Frame{Code: code, Body: reader.Rest()}, malformed("the frame", reader.Err())
}

func malformed(what string, err error) error {
	if err == nil {
		return nil
	}
	return &protocol.FormatError{Path: what, Problem: fmt.Sprintf("cannot be read: %v", err)}
}

// Apply changes the state by a frame of CodeState or CodePatch.
func (r *Room) Apply(frame Frame) error {
	switch {
	case r.State == nil:
		return nil
	case frame.Code == CodeState:
		return malformed("the state", r.State.Replace(frame.Body))
	}
	return malformed("a patch", r.State.Patch(frame.Body))
}

// Send sends a message whose type is a string or a float64, with at most one
// payload of nil, bool, float64, string, []any and map[string]any.
func (r *Room) Send(messageType any, payload ...any) error {
	frame, err := appendMessage([]byte{CodeMessage}, messageType, payload)
	if err != nil {
		return err
	}
	return r.Socket.Write(frame, false)
}

// Leave gives up the seat. It waits briefly for ended, which the reader closes
// when the server has hung up, and then closes the socket.
func (r *Room) Leave(ended <-chan struct{}) {
	impatience := time.AfterFunc(leaveWait, func() { _ = r.Socket.CloseWith(closeConsented) })
	defer impatience.Stop()
	if r.Socket.Write([]byte{codeLeave}, false) == nil {
		<-ended
	}
	_ = r.Socket.CloseWith(closeConsented)
}

// Drop closes the socket in a way that lets the room hold the seat.
func (r *Room) Drop() { _ = r.Socket.CloseWith(closeGoingAway) }
