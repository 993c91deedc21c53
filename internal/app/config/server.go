package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/squadmate/squadmate/internal/transport/socket"
)

// ServerURL is a game server's address. Printing it leaves out the parts where
// secrets travel.
type ServerURL struct{ url *url.URL }

var schemePrefix = regexp.MustCompile(`^([A-Za-z][\w+.-]*)://`)

// UnmarshalText reads a URL, a bare host:port, or a port on loopback. It turns
// http into ws and https into wss, and keeps any other scheme, which a program's
// own game may have.
func (s *ServerURL) UnmarshalText(text []byte) error {
	address, scheme := PortOnLoopback(trim(trailingComment.ReplaceAllString(string(text), ""))), ""
	if found := schemePrefix.FindStringSubmatch(address); found != nil && !strings.HasPrefix(strings.ToLower(found[1]), "http") {
		address, scheme = "ws://"+address[len(found[0]):], strings.ToLower(found[1])
	}
	parsed, err := socket.ParseURL(address)
	if err != nil {
		return err
	}
	if parsed.Port() != "" && parsed.User == nil && strings.Contains(parsed.Path, "@") {
		return errors.New("a / in a password must be written as %2F")
	}
	parsed.Scheme = cmp.Or(scheme, parsed.Scheme)
	s.url = parsed
	return nil
}

// URL returns a copy of the whole URL, secrets and all, or nil if there is none.
func (s ServerURL) URL() *url.URL {
	if s.url == nil {
		return nil
	}
	return new(*s.url)
}

// String returns the scheme and host, and the path if it is a usual one.
func (s ServerURL) String() string {
	if s.url == nil {
		return ""
	}
	return socket.Redacted(s.url)
}

// Headers are HTTP headers, whose values may be secrets.
type Headers struct{ header http.Header }

var (
	headerStart = regexp.MustCompile(`^\s*([\w-]+)\s*([:=])`)

	// nextHeader finds where a header starts, by the sign after the first name.
	// A value may hold commas and semicolons, as in "Cookie: a=1; b=2".
	nextHeader = map[string]*regexp.Regexp{
		":": regexp.MustCompile(`[,;]\s*([\w-]+\s*:([^/]|/[^/]))`),
		"=": regexp.MustCompile(`,\s*([\w-]+\s*=)`),
	}
)

// UnmarshalText reads "Name: value" or "Name=value", separated by commas or line ends.
func (h *Headers) UnmarshalText(text []byte) error {
	lines := string(text)
	if first := headerStart.FindStringSubmatch(lines); first != nil {
		lines = nextHeader[first[2]].ReplaceAllString(lines, "\n$1")
	}
	header, number := http.Header{}, 0
	for line := range strings.Lines(lines) {
		if line = strings.TrimRight(trim(line), ","); line == "" {
			continue
		}
		number++
		start := headerStart.FindStringSubmatch(line)
		if start == nil || strings.ContainsFunc(trim(line[len(start[0]):]), unicode.IsControl) {
			return fmt.Errorf("header %d must be written as Name: value", number)
		}
		header.Add(start[1], trim(line[len(start[0]):]))
	}
	if err := socket.CheckHeader(header); err != nil {
		return err
	}
	h.header = header
	return nil
}

// Header returns a copy of the headers, which is never nil.
func (h Headers) Header() http.Header {
	if h.header == nil {
		return http.Header{}
	}
	return h.header.Clone()
}

// String hides the headers.
func (Headers) String() string { return hidden }
