package socketio

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/payload"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// Socket.IO has no codes for refusals, so they are sorted by the words that games use.
var (
	deniesAccess = regexp.MustCompile(`(?i)auth|token|jwt|credential|password|log(ged)? ?in|expired|forbidden|denied|origin`)
	isFull       = regexp.MustCompile(`(?i)\bfull\b`)
)

func wrongVersion(finding string) error {
	return &transport.Mistake{Key: []string{"socketio", "version"}, Code: protocol.CodeBadVersion, Err: errors.New(finding)}
}

// explainUpgrade says what a failed upgrade means. Engine.IO answers every
// refusal with HTTP 400, and does not answer on another path than its own.
func (d *Dialer) explainUpgrade(err error) error {
	status, answered := errors.AsType[*socket.StatusError](err)
	switch refused := answered && status.Status == http.StatusBadRequest; {
	case refused && strings.Contains(status.Body, "Transport unknown"):
		return transport.Blame(errors.New("the server allows only HTTP long-polling, and bots need its WebSocket"), "socketio")
	case refused && deniesAccess.MatchString(status.Body):
		return &protocol.Error{Code: protocol.CodeBadToken, Message: fmt.Sprintf("%s denied the upgrade; %s", d, status.AccessAdvice())}
	case !d.proven.Load() && socket.MayBeWrongPath(err) && (!answered || !status.Final()):
		return fmt.Errorf("%w; is it a Socket.IO server, and is socketio.path %s?", err, d.settings.Path)
	}
	return err
}

// explainOpen says what a failure to read the first frame means. Engine.IO 4
// refuses an older client only after the upgrade, but in HTTP, whose "H" reads as these flags.
func (c *conn) explainOpen(err error) error {
	if c.settings.Version == 2 && strings.Contains(err.Error(), "RSV1 set, FIN not set on control") {
		return wrongVersion("the server is Socket.IO 3 or 4")
	}
	transport.RedactClose(err, c.secrets())
	return err
}

// explainConnect says what a failure to connect to the namespace means. From
// Socket.IO 3 on, a server hangs up with no code on a packet that it cannot parse.
func (d *Dialer) explainConnect(err error) error {
	closed, ok := errors.AsType[*socket.CloseError](err)
	hungUp := ok && closed.Code == websocket.CloseNoStatusReceived
	if d.proven.Load() || !hungUp && !errors.Is(err, errOtherParser) {
		return err
	}
	other := "msgpack"
	if d.settings.Parser == other {
		other = "json"
	}
	return transport.Blame(fmt.Errorf("the server seems to use another parser; try %s: %w", other, err), "socketio", "parser")
}

// refusalIn returns what a connectError packet says: text, or from Socket.IO 3 on a map with a message.
func refusalIn(p *packet, secrets []string) error {
	data, _ := payload.Decode(p.data)
	if entries, ok := data.(map[string]any); ok && entries["message"] != nil {
		data = entries["message"]
	}
	words := fmt.Sprint(data)
	if words == "Invalid namespace" {
		return transport.Blame(fmt.Errorf("the server has no namespace %.100q", p.namespace), "socketio", "namespace")
	}
	code := protocol.ErrorCode("refused")
	switch {
	case isFull.MatchString(words):
		code = protocol.CodeFull
	case deniesAccess.MatchString(words):
		code = protocol.CodeBadToken
	}
	return &protocol.Error{Code: code, Message: "the game refused the bot; the server says " + transport.Quote(words, secrets...)}
}
