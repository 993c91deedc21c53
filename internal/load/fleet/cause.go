package fleet

import (
	"crypto/x509"
	"errors"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

const maxDetailBytes = 1000

// causeOf names a failure for reports and metrics. A server cannot make up
// names, so their number is bounded.
func causeOf(failure client.Failure) string {
	if refusal, ok := errors.AsType[*protocol.Error](failure.Err); ok {
		switch code := refusal.Code; {
		case refusal.Final(), code == protocol.CodeNameTaken, code == protocol.CodeFull, code == protocol.CodeShutdown:
			return string(code)
		}
	}
	if status, ok := errors.AsType[*socket.StatusError](failure.Err); ok {
		return "http_" + strconv.Itoa(status.Status)
	}
	return string(failure.Cause)
}

// describe returns an error's words without secrets, and short enough for a log.
func (b *bot) describe(err error) string {
	text := b.fleet.options.Redact(err.Error())
	if len(text) > maxDetailBytes {
		text = strings.ToValidUTF8(text[:maxDetailBytes], "") + "…"
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		text += "; BOT_CA_FILE can name a private authority"
	}
	return text
}
