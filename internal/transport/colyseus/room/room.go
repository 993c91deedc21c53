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

	codeMessage       = 13
	codeState         = 14
	codePatch         = 15
	codeSchemaMessage = 16 // up to 0.15, a message that is an instance of a schema class
	codeBytes         = 17 // a message with raw bytes for a payload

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
	State   *schema.State // nil if the room has none; changed only by Decode
	Version int           // 14 for Colyseus 0.14, and so on

	reconnectionKey string
	args            [1]any // of the message being decoded
}

// Frame is a frame from the server. Body is valid until the next read.
type Frame struct {
	Code byte
	Body []byte
}

// Resume returns what [Client.Rejoin] needs.
func (r *Room) Resume() string { return url.PathEscape(r.ID) + " " + r.reconnectionKey }

// Key returns the secret part of [Room.Resume].
func (r *Room) Key() string { return r.reconnectionKey }

// Read waits for a frame. The server's error frame is a *[Refusal], after
// which the connection may go on.
func (r *Room) Read() (Frame, error) {
	for {
		data, isText, err := r.Socket.Read()
		if err != nil {
			return Frame{}, err
		}
		if !isText && len(data) > 0 {
			return r.Parse(data)
		}
	}
}

// Parse is [Room.Read] for a frame that is already there.
func (r *Room) Parse(data []byte) (Frame, error) {
	reader := schema.NewReader(data)
	code := reader.Byte()
	if r.Version >= 18 {
		timed := code&flagTimed != 0
		code &= codeMask
		if timed && (code == codeState || code == codePatch) {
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
