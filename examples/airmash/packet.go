package main

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// reader takes a packet's fields in order, in the bots' units. Past the end it
// gives zeros and sets short, so a packet needs only one check, after its last field.
type reader struct {
	rest  []byte
	short bool
}

// take returns the next n bytes.
func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.rest = nil
		r.short = true
		return make([]byte, n)
	}
	field := r.rest[:n]
	r.rest = r.rest[n:]
	return field
}

func (r *reader) skip(n int)      { r.take(n) }
func (r *reader) u8() uint8       { return r.take(1)[0] }
func (r *reader) u16() uint16     { return binary.LittleEndian.Uint16(r.take(2)) }
func (r *reader) u32() uint32     { return binary.LittleEndian.Uint32(r.take(4)) }
func (r *reader) id() protocol.ID { return protocol.ID(r.u16()) }
func (r *reader) text() string    { return string(r.take(int(r.u8()))) }

// each calls read for every entry of a list, and stops early if the packet does.
func (r *reader) each(count int, read func()) {
	for i := 0; i < count && !r.short; i++ {
		read()
	}
}

// signed reads a number that is stored with 32,768 added.
func (r *reader) signed() float64 { return float64(r.u16()) - 32768 }

func (r *reader) point() grid.Vec { return toPoint(r.signed()/2, r.signed()/4) }

// finePoint reads three bytes for each axis: the upper two, and then the lowest.
func (r *reader) finePoint() grid.Vec {
	axis := func() float64 { return (r.signed()*256 + float64(r.u8())) / 512 }
	return toPoint(axis(), axis())
}

func (r *reader) floatPoint() grid.Vec {
	axis := func() float64 { return float64(math.Float32frombits(r.u32())) }
	return toPoint(axis(), axis())
}

// minimapPoint reads a place to 128 units. It is absent for a player who is dead or watching.
func (r *reader) minimapPoint() protocol.Optional[grid.Vec] {
	x, y := float64(r.u8()), float64(r.u8())
	return protocol.Optional[grid.Vec]{Value: toPoint((x-127.5)*128, (y-127.5)*128), Present: x != 0 || y != 0}
}

func (r *reader) angle() float64 { return toAngle(float64(r.u16()) / 6553.6) }

// speed is in metres a frame, as is velocity. Acceleration is in metres a frame, each frame.
func (r *reader) speed() float64     { return r.signed() / 1638.4 / metre }
func (r *reader) velocity() grid.Vec { return grid.Vec{X: r.speed(), Y: r.speed()} }
func (r *reader) acceleration() grid.Vec {
	return grid.Vec{X: r.signed(), Y: r.signed()}.Scale(1.0 / 32768 / metre)
}

// share reads a number from 0 to 1.
func (r *reader) share() float64 { return float64(r.u8()) / 255 }

// The types of packet to the server.
const (
	sendLogin   = 0
	sendAck     = 5
	sendPong    = 6
	sendKey     = 10
	sendCommand = 11
)

func loginPacket(name string) []byte {
	const version, maxNameBytes = 5, 20
	packet := appendText([]byte{sendLogin, version}, strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], ""))
	packet = appendText(packet, "none") // no account
	packet = binary.LittleEndian.AppendUint16(packet, viewRange)
	packet = binary.LittleEndian.AppendUint16(packet, viewRange)
	return appendText(packet, "UN") // the flag beside the name
}

func pongPacket(number uint32) []byte {
	return binary.LittleEndian.AppendUint32([]byte{sendPong}, number)
}

func keyPacket(sequence uint32, code byte, down bool) []byte {
	packet := binary.LittleEndian.AppendUint32([]byte{sendKey}, sequence)
	if down {
		return append(packet, code, 1)
	}
	return append(packet, code, 0)
}

func commandPacket(command, argument string) []byte {
	return appendText(appendText([]byte{sendCommand}, command), argument)
}

// appendText takes text of at most 255 bytes.
func appendText(packet []byte, text string) []byte {
	return append(append(packet, byte(len(text))), text...)
}
