package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/protocol"
)

// ioTimeout is how long the game may be silent, or leave an input unread.
const ioTimeout = 15 * time.Second

// game is a client.Game. Reconnecting and its backoff are not its concern.
type game struct{ address string }

func (g game) Join(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
	tcp, err := new(net.Dialer).DialContext(ctx, "tcp", g.address)
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintf(tcp, "JOIN %q\n", hello.Name); err != nil {
		return nil, errors.Join(err, tcp.Close())
	}
	return &conn{tcp: tcp, lines: bufio.NewScanner(tcp)}, nil
}

// conn is a client.Conn. Receive and Send run at the same time, so each has
// its own fields.
type conn struct {
	tcp net.Conn

	// Used only by Receive.
	lines       *bufio.Scanner // refuses a line over 64 KiB
	id          protocol.ID
	fieldHeight float64 // centimetres
	perception  protocol.Perception

	// Used only by Send.
	aim int // the game wants one in every input
}

// Receive reads lines until they make up a message. It fills the same
// perception each time, which the caller has only until the next call.
func (c *conn) Receive() (protocol.Message, error) {
	previous := c.perception.Self.HP
	c.perception = protocol.Perception{Seen: c.perception.Seen[:0], Events: c.perception.Events[:0]}
	for range protocol.MaxEntries {
		_ = c.tcp.SetReadDeadline(time.Now().Add(ioTimeout))
		if !c.lines.Scan() {
			return nil, cmp.Or(c.lines.Err(), io.ErrUnexpectedEOF)
		}
		switch word, rest, _ := strings.Cut(c.lines.Text(), " "); word {
		case "FULL":
			return nil, &protocol.Error{Code: protocol.CodeFull, Message: "every seat is taken", RetryAfter: 5}
		case "FIELD":
			return c.readField(rest)
		case "UNIT":
			if err := c.readUnit(rest); err != nil {
				return nil, err
			}
		case "FRAME":
			c.inferHit(previous)
			return &c.perception, scan("FRAME", rest, &c.perception.Tick, &c.perception.Ack)
		}
	}
	return nil, &protocol.FormatError{Problem: fmt.Sprintf("has too many lines; the limit is %d", protocol.MaxEntries)}
}

func (c *conn) readField(line string) (protocol.Message, error) {
	var width float64
	if err := scan("FIELD", line, &c.id, &width, &c.fieldHeight); err != nil {
		return nil, err
	}
	// With no Terrain, bots find any walls by bumping into them, or take them from BOT_MAP.
	world := protocol.WorldMap{Width: toCells(width), Height: toCells(c.fieldHeight), Cell: 1}
	return &protocol.Welcome{ID: c.id, TickRate: frameRate, Map: world, Rules: rules()}, nil
}

func (c *conn) readUnit(line string) error {
	var id protocol.ID
	var team int
	var x, y, aim, health float64
	if err := scan("UNIT", line, &id, &team, &x, &y, &aim, &health); err != nil {
		return err
	}
	unit := protocol.Entity{
		ID: id, Kind: protocol.KindPlayer, Team: strconv.Itoa(team), Pos: toPoint(x, y, c.fieldHeight),
		Facing: protocol.Some(toAngle(aim)), HP: protocol.Some(health), MaxHP: 100,
	}
	if id == c.id {
		c.perception.Self.Entity = unit
	} else {
		c.perception.Seen = append(c.perception.Seen, unit)
	}
	return nil
}

// inferHit makes the event that the game lacks from the fall in health.
func (c *conn) inferHit(previous protocol.Optional[float64]) {
	if lost := previous.Value - c.perception.Self.HP.Value; lost > 0 {
		c.perception.Events = append(c.perception.Events, protocol.Event{Type: protocol.EventHit, Damage: lost})
	}
}

// scan's error counts as a bad frame in a run's report.
func scan(word, line string, values ...any) error {
	if _, err := fmt.Sscan(line, values...); err != nil {
		return &protocol.FormatError{Path: word, Problem: fmt.Sprintf("needs %d numbers, but has %.64q", len(values), line)}
	}
	return nil
}

// Send uses the command's tick as the input's serial, which then comes back as the Ack.
func (c *conn) Send(command *protocol.Command) error {
	if command.Face.Present {
		c.aim = toCompass(command.Face.Value)
	}
	throttle := int(math.Round(100 * min(command.Move.Len(), 1)))
	_ = c.tcp.SetWriteDeadline(time.Now().Add(ioTimeout))
	_, err := fmt.Fprintln(c.tcp, "INPUT", command.Tick, toCompass(command.Move.Angle()), throttle, c.aim, command.Act.Do == protocol.DoAttack)
	return err
}

func (c *conn) Close() error { return c.tcp.Close() }
