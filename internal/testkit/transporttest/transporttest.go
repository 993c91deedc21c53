// Package transporttest receives from transports in their tests.
package transporttest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// Inbox is a [transport.Receiver] that keeps what it gets.
type Inbox struct {
	Fields   []string // what it wants of every payload
	Unwanted any      // a type

	Root     tree.Object
	Messages []transport.Message
	Problems []string
}

// State keeps the root.
func (i *Inbox) State(root tree.Object) { i.Root = root }

// Wants wants all but Unwanted.
func (i *Inbox) Wants(messageType any) ([]string, bool) {
	return i.Fields, i.Unwanted == nil || messageType != i.Unwanted
}

// Message keeps a message.
func (i *Inbox) Message(message transport.Message) {
	message.Args = slices.Clone(message.Args)
	i.Messages = append(i.Messages, message)
}

// Unreadable keeps a problem.
func (i *Inbox) Unreadable(messageType any, why error) {
	i.Problems = append(i.Problems, fmt.Sprintf("%v: %v", messageType, why))
}

// Message returns a message with these arguments.
func Message(messageType any, args ...any) transport.Message {
	return transport.Message{Type: messageType, Args: args}
}

// Diff is "" if the messages are the same.
func Diff(want, got []transport.Message) string { return cmp.Diff(want, got, cmpopts.EquateEmpty()) }

// Client is a connection whose failures fail the test.
type Client struct {
	transport.Conn
	Inbox Inbox
	t     testing.TB
}

// Dial connects until the test ends, and for at most a minute.
func Dial(t testing.TB, dialer transport.Dialer, request transport.Request) *Client {
	t.Helper()
	conn, err := dialer.Dial(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	timeout := time.AfterFunc(time.Minute, conn.Drop)
	t.Cleanup(func() {
		timeout.Stop()
		conn.Drop()
	})
	return &Client{Conn: conn, t: t}
}

// Say sends a message.
func (c *Client) Say(message transport.Message) {
	c.t.Helper()
	if err := c.Send(message); err != nil {
		c.t.Fatal(err)
	}
}

func (c *Client) read() error {
	if err := c.Next(); err != nil {
		return err
	}
	return c.Decode(&c.Inbox)
}

// Until reads until done is true.
func (c *Client) Until(done func() bool) {
	c.t.Helper()
	for !done() {
		if err := c.read(); err != nil || len(c.Inbox.Problems) > 0 {
			c.t.Fatal(err, c.Inbox.Problems)
		}
	}
}

// Hear returns the next message.
func (c *Client) Hear() transport.Message {
	c.t.Helper()
	c.Until(func() bool { return len(c.Inbox.Messages) > 0 })
	message := c.Inbox.Messages[0]
	c.Inbox.Messages = c.Inbox.Messages[1:]
	return message
}

// Expect checks the next message.
func (c *Client) Expect(want transport.Message) {
	c.t.Helper()
	if diff := cmp.Diff(want, c.Hear(), cmpopts.EquateEmpty()); diff != "" {
		c.t.Errorf("(-want +got):\n%s", diff)
	}
}

// End reads until the connection ends, and returns why.
func (c *Client) End() error {
	for {
		if err := c.read(); err != nil {
			return err
		}
	}
}

// Failure returns why a dial fails, or else why its connection ends.
func Failure(t testing.TB, dialer transport.Dialer, request transport.Request) error {
	conn, err := dialer.Dial(t.Context(), request)
	if err != nil {
		return err
	}
	defer conn.Drop()
	defer time.AfterFunc(time.Minute, conn.Drop).Stop()
	return (&Client{Conn: conn, t: t}).End()
}

// WantError checks what an error says, and whether it ends the bot for good.
func WantError(t testing.TB, err error, text string, final bool) {
	t.Helper()
	refusal, refused := errors.AsType[interface {
		error
		Final() bool
	}](err)
	if mistake, ok := errors.AsType[*transport.Mistake](err); ok {
		refusal, refused = &protocol.Error{Code: mistake.Code}, true
	}
	if isFinal := refused && refusal.Final(); err == nil || !strings.Contains(err.Error(), text) || isFinal != final {
		t.Errorf("got %v (final: %v), want %q (final: %v)", err, isFinal, text, final)
	}
}
