package socket

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
)

var schemes = map[string]string{"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}

// ParseURL reads a server's address as people type it: with ws, wss, http or
// https, or as a bare host:port. The result's scheme is ws or wss. Errors never
// repeat the address, which may hold a secret.
func ParseURL(address string) (*url.URL, error) {
	const example = "; write it like ws://127.0.0.1:8080/ws or game.example:8080"
	address = strings.TrimSpace(address)
	if beforeQuery, _, _ := strings.Cut(address, "?"); !strings.Contains(beforeQuery, "://") {
		address = "ws://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("the address is not a URL" + example)
	}
	if u.Scheme = schemes[u.Scheme]; u.Scheme == "" {
		return nil, errors.New("the address must start with ws://, wss://, http:// or https://")
	}
	if u.Hostname() == "" || strings.HasSuffix(u.Host, ":") {
		return nil, errors.New("the address lacks its host or port" + example)
	}
	if port, _ := strconv.Atoi(u.Port()); u.Port() != "" && (port < 1 || port > 65535) {
		return nil, errors.New("the address's port must be from 1 to 65535")
	}
	u.Fragment, u.RawFragment = "", ""
	return u, nil
}

// Redacted returns what may be shown of u. Secrets are put in the user, the
// query and the path alike, so only the usual paths are kept.
func Redacted(u *url.URL) string {
	shown := (&url.URL{Scheme: u.Scheme, Host: u.Host}).String()
	if u.Path == "" || u.Path == "/" || u.Path == "/ws" {
		return shown + u.Path
	}
	return shown + "/..."
}
