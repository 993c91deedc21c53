package config

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// ServerURL is a game server's address. Printing it leaves out the user, the
// password and the query, where secrets travel.
type ServerURL struct{ url *url.URL }

// UnmarshalText reads a URL or a bare host:port. It turns http into ws and
// https into wss.
func (s *ServerURL) UnmarshalText(text []byte) error {
	address := trailingComment.ReplaceAllString(string(text), "")
	if scheme, _, found := strings.Cut(address, "://"); !found || strings.ContainsAny(scheme, "/?") {
		address = "ws://" + address
	}
	parsed, err := url.Parse(address) // its errors quote the URL
	if err != nil || parsed.Hostname() == "" || strings.HasSuffix(parsed.Host, ":") || strings.Contains(parsed.Path, "@") {
		return errors.New("must be an address such as ws://host:8080/ws, https://host or host:8080")
	}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); parsed.Port() != "" && (err != nil || port == 0) {
		return errors.New("the port must be from 1 to 65535")
	}
	switch parsed.Scheme {
	case "http":
		parsed.Scheme = "ws"
	case "https":
		parsed.Scheme = "wss"
	}
	parsed.Fragment, parsed.RawFragment = "", ""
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

// String returns the scheme, host and path.
func (s ServerURL) String() string {
	if s.url == nil {
		return ""
	}
	return (&url.URL{Scheme: s.url.Scheme, Host: s.url.Host, Path: s.url.Path}).String()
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

	reservedHeaders = []string{"Connection", "Upgrade", "Sec-Websocket-Key", "Sec-Websocket-Version", "Sec-Websocket-Extensions"}
)

// UnmarshalText reads "Name: value" or "Name=value", parted by commas or line ends.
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
		name := http.CanonicalHeaderKey(start[1])
		if slices.Contains(reservedHeaders, name) {
			return fmt.Errorf("%s belongs to the WebSocket handshake and cannot be set", name)
		}
		header.Add(name, trim(line[len(start[0]):]))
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
