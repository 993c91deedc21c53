package transport

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// Mistake is a refusal that a key of the binding is to blame for.
type Mistake struct {
	Key  []string // the path to it, such as "join", "room"
	Code protocol.ErrorCode
	Err  error
}

func (m *Mistake) Error() string { return strings.Join(m.Key, ".") + ": " + m.Err.Error() }

func (m *Mistake) Unwrap() error { return m.Err }

// Blame returns a [Mistake] that is final.
func Blame(err error, key ...string) error {
	return &Mistake{Key: key, Code: protocol.CodeBadRequest, Err: err}
}

// ExplainClose is [RedactClose], and blames the binding if a server hung up on a frame for its size.
func ExplainClose(err error, secrets []string) error {
	RedactClose(err, secrets)
	if closed, ok := errors.AsType[*socket.CloseError](err); ok && closed.Code == websocket.CloseMessageTooBig {
		return Blame(fmt.Errorf("a payload is larger than the server takes: %w", err), "send")
	}
	return err
}
