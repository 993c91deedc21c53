package transport

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/transport/socket"
)

// minSecretBytes spares very short secrets, which would match ordinary words.
const minSecretBytes = 4

const mark = "[token]"

// Redact returns text that is safe to print, with a mark in place of each secret.
func Redact(text string, secrets ...string) string {
	var found []string
	for _, secret := range secrets {
		for _, form := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret)} {
			if len(secret) >= minSecretBytes && strings.Contains(text, form) {
				found = append(found, form)
			}
		}
	}
	if found == nil {
		return textfile.Printable(text)
	}
	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) }) // the first match wins
	pairs := []string{mark, mark}                                            // the text may have been redacted before
	for _, secret := range found {
		pairs = append(pairs, secret, mark)
	}
	return textfile.Printable(strings.NewReplacer(pairs...).Replace(text))
}

// RedactClose takes secrets out of the server's reason, if err has a close frame.
// Call it before err is wrapped, which copies its text.
func RedactClose(err error, secrets []string) {
	if closed, ok := errors.AsType[*socket.CloseError](err); ok {
		closed.Reason = Redact(closed.Reason, secrets...)
	}
}

// Secrets lists what a server gets from a request to t, and may repeat in a
// refusal. Any part of the path may be a key. Since most are ordinary words, use
// the list on the server's words alone.
func (t Target) Secrets() []string {
	secrets := strings.Split(t.URL.Path+"/"+t.URL.EscapedPath(), "/")
	for _, values := range t.URL.Query() {
		secrets = append(secrets, values...)
	}
	for _, values := range t.Header {
		for _, value := range values {
			secrets = append(secrets, Credentials(value)...)
		}
	}
	if user, password, ok := (&http.Request{Header: t.Header}).BasicAuth(); ok {
		secrets = append(secrets, cmp.Or(password, user))
	}
	if t.Cookies != nil {
		for _, cookie := range t.Cookies.Cookies(t.httpURL()) {
			secrets = append(secrets, cookie.Value)
		}
	}
	return secrets
}

// Credentials returns the values in a header such as "Bearer abc" or "a=1; b=2".
func Credentials(header string) (values []string) {
	for part := range strings.SplitSeq(header, ";") {
		part = strings.TrimSpace(part)
		values = append(values, part[strings.IndexAny(part, " =")+1:])
	}
	return values
}

// maxQuotedBytes is the most of a server's own words that an error repeats.
const maxQuotedBytes = 300

// Quote returns a server's words for an error, without the secrets. Words that are
// too long are cut at a space: the start of a secret would get past a later [Redact].
func Quote(words string, secrets ...string) string {
	words = Redact(words, secrets...)
	if len(words) > maxQuotedBytes {
		words = words[:max(strings.LastIndexByte(words[:maxQuotedBytes], ' '), 0)] + "..."
	}
	return strconv.Quote(words)
}
