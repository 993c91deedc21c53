// Package socket is a WebSocket client that a bad server cannot hang, exhaust
// or crash: gorilla/websocket with limits, deadlines and a keep-alive.
package socket

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const (
	handshakeTimeout  = 10 * time.Second
	maxHandshakeBytes = 256 << 10 // received before the upgrade, certificates included
	defaultMaxFrame   = 8 << 20
	readBufferBytes   = 4096 // most frames then take one system call
	writeBufferBytes  = 1024 // each connection has its own: gorilla's pool allocates for every frame
)

// Options are the settings of a connection. The zero value is fine.
type Options struct {
	Header     http.Header    // added to the upgrade request
	Cookies    http.CookieJar // sent with the upgrade unless Header has a Cookie, and given those that it sets; may be nil
	TLS        *tls.Config    // nil trusts the system's authorities
	MaxFrame   int            // bytes; 0 is 8 MiB
	PingAlways bool           // ping every second, for [Conn.PingTime], and not only when it is quiet

	// Proxy chooses a request's proxy; nil goes by HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
	Proxy func(*http.Request) (*url.URL, error)
	// Dial opens the connection underneath; nil uses TCP.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// CheckHeader refuses the headers that belong to the WebSocket handshake.
func CheckHeader(header http.Header) error {
	for name := range header {
		if name = http.CanonicalHeaderKey(name); name == "Upgrade" || name == "Connection" ||
			strings.HasPrefix(name, "Sec-Websocket-") && name != "Sec-Websocket-Protocol" {
			return fmt.Errorf("the header %s belongs to the WebSocket handshake and cannot be set", name)
		}
	}
	return nil
}

// Dial opens a connection to a ws or wss address. The context bounds only the
// handshake. A refusal is a *[StatusError], and no error holds a secret of address.
func Dial(ctx context.Context, address *url.URL, options Options) (*Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	attempt := handshake{Options: options}
	ws, err := attempt.run(ctx, address)
	if attempt.raw != nil && !attempt.stopWatching() || err != nil {
		if attempt.raw != nil {
			_ = attempt.raw.Close()
		}
		if ctx.Err() != nil {
			err = fmt.Errorf("no answer to the handshake: %w", ctx.Err())
		}
		return nil, fmt.Errorf("%s: %w", Redacted(address), err)
	}
	attempt.raw.upgraded = true
	return newConn(ws, attempt.raw, options), nil
}

// handshake is one attempt to connect.
type handshake struct {
	Options
	raw          *meteredConn // nil until the network connects
	stopWatching func() bool
}

func (h *handshake) run(ctx context.Context, address *url.URL) (ws *websocket.Conn, err error) {
	defer func() {
		if recover() != nil { // gorilla panics at a proxy's status line with no reason phrase
			ws, err = nil, errors.New("the proxy or server gave a malformed answer")
		}
	}()
	dialer := websocket.Dialer{
		TLSClientConfig: h.TLS, Proxy: h.proxy, Jar: h.Cookies,
		ReadBufferSize: readBufferBytes, WriteBufferSize: writeBufferBytes,
		NetDialContext: func(_ context.Context, network, host string) (net.Conn, error) { return h.connect(ctx, network, host) },
	}
	target, header := request(address, h.Header)
	ws, response, err := dialer.DialContext(ctx, target, header)
	if response == nil {
		return nil, WithoutAnswer(err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode != http.StatusSwitchingProtocols:
		refusal := NewStatusError(response)
		body, _ := io.ReadAll(response.Body) // gorilla has kept the first KiB in memory
		refusal.Body = string(body)
		return nil, refusal
	case response.Header.Get("Sec-Websocket-Extensions") != "":
		// gorilla would turn compression on, and then count only the compressed bytes.
		return nil, errors.New("the server chose a WebSocket extension that was not offered")
	case err != nil:
		return nil, errors.New("the server's upgrade has a wrong Upgrade, Connection or Sec-WebSocket-Accept header")
	case ws.Subprotocol() != "" && header.Get("Sec-Websocket-Protocol") == "":
		return nil, errors.New("the server chose a WebSocket subprotocol, but none was offered")
	}
	return ws, nil
}

// request moves an address's user and password into a header, as browsers do.
func request(address *url.URL, extra http.Header) (target string, header http.Header) {
	header = http.Header{}
	for name, values := range extra {
		for _, value := range values {
			header.Add(name, value)
		}
	}
	if user := address.User; user != nil && header.Get("Authorization") == "" {
		password, _ := user.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	bare := *address
	bare.User = nil
	return bare.String(), header
}

func (h *handshake) connect(ctx context.Context, network, host string) (net.Conn, error) {
	dial := h.Dial
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	conn, err := dial(ctx, network, host)
	if err != nil {
		return nil, err
	}
	h.raw = &meteredConn{Conn: direct(conn)}
	// gorilla does not watch the context while it waits for the response.
	h.stopWatching = context.AfterFunc(ctx, func() { _ = conn.Close() })
	return h.raw, nil
}

func (h *handshake) proxy(r *http.Request) (*url.URL, error) {
	choose := h.Proxy
	if choose == nil {
		choose = http.ProxyFromEnvironment
	}
	proxy, err := choose(r)
	switch {
	case err != nil: // it would quote the proxy's address, password and all
		return nil, errors.New("the proxy's address is not valid; check HTTP_PROXY and HTTPS_PROXY")
	case proxy == nil, proxy.Scheme == "http", proxy.Scheme == "socks5":
		return proxy, nil
	case proxy.Scheme == "socks5h": // gorilla's socks5 already leaves names to the proxy
		same := *proxy
		same.Scheme = "socks5"
		return &same, nil
	}
	return nil, errors.New("only http:// and socks5:// proxies are supported; check HTTP_PROXY and HTTPS_PROXY")
}
