package fleet

import (
	"context"
	"crypto/x509"
	"errors"
	"net"
	"strconv"
	"strings"
	"syscall"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

const (
	maxDetailBytes = 1000

	// minKeyBytes keeps a short resume key from hiding ordinary words.
	minKeyBytes = 4
)

// Causes are the names that a failure may have, with the usual statuses of HTTP.
var Causes = strings.Fields(`unreachable tls timeout refused closed lost silent bad_frame
	full shutdown kicked bad_token bad_version bad_request
	http_401 http_403 http_404 http_429 http_500 http_502 http_503 http_504
	overflow bad_command bad_hello panic ` + report.CauseOutOfFiles + " " + report.CauseOutOfPorts)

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
	switch {
	case outOfFiles(failure.Err):
		return report.CauseOutOfFiles
	case outOfPorts(failure.Err):
		return report.CauseOutOfPorts
	}
	return string(failure.Cause)
}

func loginCause(err error) string {
	cause := client.CauseRefused
	if errors.Is(err, context.DeadlineExceeded) {
		cause = client.CauseTimeout
	} else if _, ok := errors.AsType[*net.OpError](err); ok {
		cause = client.CauseUnreachable
	}
	return causeOf(client.Failure{Cause: cause, Err: err})
}

func outOfFiles(err error) bool {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return strings.Contains(lookup.Err, syscall.EMFILE.Error()) // it keeps only the words
	}
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}

// outOfPorts leaves out IPv6, for which a machine without it gives the same error.
func outOfPorts(err error) bool {
	dial, ok := errors.AsType[*net.OpError](err)
	if !ok || !errors.Is(err, syscall.EADDRNOTAVAIL) {
		return false
	}
	address, ok := dial.Addr.(*net.TCPAddr)
	return ok && address.IP.To4() != nil
}

// describe returns an error's words without secrets, and short enough for a log.
func (b *bot) describe(err error) string {
	text := err.Error()
	for _, key := range b.resumeKeys {
		for part := range strings.SplitSeq(key, ":") { // Colyseus joins a room's id and a token
			if len(part) >= minKeyBytes {
				text = strings.ReplaceAll(text, part, "[hidden]")
			}
		}
	}
	text = b.fleet.options.Redact(text)
	if len(text) > maxDetailBytes {
		text = strings.ToValidUTF8(text[:maxDetailBytes], "") + "…"
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		text += "; BOT_CA_FILE can name a private authority"
	}
	return text
}
