package socket

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// StatusError is an HTTP response that turns a client away.
type StatusError struct {
	Status     int
	RetryAfter time.Duration // 0 if the server named no time
	Location   string        // redacted; empty unless this is a redirect
	Body       string        // the start of an upgrade's; never shown, since it may repeat a secret

	lackedOrigin bool
}

// NewStatusError describes response, without reading its body.
func NewStatusError(response *http.Response) *StatusError {
	refusal := &StatusError{Status: response.StatusCode}
	refusal.lackedOrigin = response.Request != nil && response.Request.Header.Get("Origin") == ""
	after := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
		refusal.RetryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(after); err == nil {
		refusal.RetryAfter = max(time.Until(date), 0)
	}
	if location, err := response.Location(); err == nil {
		refusal.Location = Redacted(location)
	}
	return refusal
}

// Final reports whether asking again with the same credentials is pointless.
func (e *StatusError) Final() bool {
	return e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden
}

// Busy reports whether the trouble is the server's own, and may pass.
func (e *StatusError) Busy() bool {
	return e.Status == http.StatusTooManyRequests || e.Status >= http.StatusInternalServerError
}

// Error returns the status and what to try.
func (e *StatusError) Error() string {
	answer := strings.TrimSpace(fmt.Sprintf("the server answered HTTP %d %s", e.Status, http.StatusText(e.Status)))
	switch {
	case e.Location != "":
		return answer + "; redirects are not followed, so use " + e.Location
	case e.Final():
		return answer + "; " + e.AccessAdvice()
	case e.Busy():
		return answer
	}
	return answer + "; check the address's path"
}

// AccessAdvice says what to try if the server denied access.
func (e *StatusError) AccessAdvice() string {
	const credentials = "check the credentials in the address and the headers"
	if e.lackedOrigin {
		return "it may want the Origin header that a browser sends, such as BOT_HEADERS='Origin: https://game.example'; if not, " + credentials
	}
	return credentials
}

// WithoutAnswer replaces an error in which net/http quotes an answer that it
// cannot parse, since that may be an echo of the request.
func WithoutAnswer(err error) error {
	if strings.Contains(err.Error(), "malformed HTTP") || strings.Contains(err.Error(), "malformed MIME") {
		return errors.New("the server's answer is not HTTP; check the port, and whether it wants TLS")
	}
	return err
}
