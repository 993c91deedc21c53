package socket

import (
	"bufio"
	"context"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/internal/testkit/sockettest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const secretAddress = "ws://ann:s3cret@game.test/s3cret?key=s3cret"

func noProxy(*http.Request) (*url.URL, error) { return nil, nil }

func dial(ctx context.Context, options Options) (*Conn, error) {
	if options.Proxy == nil {
		options.Proxy = noProxy
	}
	address, _ := ParseURL(secretAddress)
	return Dial(ctx, address, options)
}

func TestAddressesAreReadAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"localhost:8080":                "ws://localhost:8080",
		"\tHTTP://game.test/play\r\n\t": "ws://game.test/play",
		"https://game.test/#top":        "wss://game.test/",
		"[::1]:80/ws?next=a://b":        "ws://[::1]:80/ws?next=a://b",
		"wss://ann:pw@game.test":        "wss://ann:pw@game.test",
	} {
		if got, err := ParseURL(typed); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v; want %s", typed, got, err, want)
		}
	}
	for _, typed := range []string{"", ":8080", "ftp://s3cret", "ws://a:s3cret/x@host", "host:", "host:99999", "ws://ho st/?s3cret"} {
		if _, err := ParseURL(typed); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: got the error %v", typed, err)
		}
	}
}

func TestHeadersAndCredentialsReachTheServer(t *testing.T) {
	var got *http.Request
	_, _ = dial(t.Context(), Options{
		Header: http.Header{"x-region": {"eu"}},
		Dial:   sockettest.Raw(func(_ net.Conn, r *http.Request) { got = r }),
	})
	user, password, _ := got.BasicAuth()
	if user != "ann" || password != "s3cret" || got.Header.Get("X-Region") != "eu" || got.URL.RawQuery != "key=s3cret" {
		t.Errorf("the server got %v with %v", got.URL, got.Header)
	}
	if CheckHeader(http.Header{"sec-websocket-key": {"x"}}) == nil {
		t.Error("a header of the handshake was accepted")
	}
}

func TestABadHandshakeIsNamedWithoutSecrets(t *testing.T) {
	const upgraded = "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ACCEPT\r\n"
	for answer, want := range map[string]string{
		"HTTP/1.1 401 No\r\nContent-Length: 6\r\n\r\ns3cret":                     "HTTP 401 Unauthorized; it may want the Origin header",
		"GET /s3cret HTTP/1.1\r\n\r\n":                                           "is not HTTP",
		"HTTP/1.1 200 OK\r\n\r\n":                                                "check the address's path",
		"HTTP/1.1 302 Found\r\nLocation: wss://other.test/ws?key=s3cret\r\n\r\n": "use wss://other.test/ws",
		upgraded + "Sec-WebSocket-Protocol: chat\r\n\r\n":                        "subprotocol",
		upgraded + "X: " + strings.Repeat("x", 1<<20):                            "limit of 256 KiB",
		upgraded + "Sec-WebSocket-Extensions: permessage-deflate\r\n\r\n":        "extension",
		upgraded + "Sec-WebSocket-Extensions: permessage-deflate; server_no_context_takeover; client_no_context_takeover\r\n\r\n": "extension",
	} {
		_, err := dial(t.Context(), Options{Dial: sockettest.Raw(func(conn net.Conn, r *http.Request) {
			sum := sha1.Sum([]byte(r.Header.Get("Sec-Websocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
			_, _ = io.WriteString(conn, strings.Replace(answer, "ACCEPT", base64.StdEncoding.EncodeToString(sum[:]), 1))
		})})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%.60q: got %.200v; want %q", answer, err, want)
		}
	}
}

func TestRetryAfterIsReadInBothForms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, after := range []string{"90", time.Now().Add(90 * time.Second).UTC().Format(http.TimeFormat)} {
			got := NewStatusError(&http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {after}}})
			if got.RetryAfter != 90*time.Second || got.Final() {
				t.Errorf("%s: got %+v", after, got)
			}
		}
	})
}

func TestAnUnansweredHandshakeEndsInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mute := Options{Dial: sockettest.Raw(func(conn net.Conn, _ *http.Request) { _, _ = io.Copy(io.Discard, conn) })}
		start := time.Now()
		if _, err := dial(t.Context(), mute); err == nil || time.Since(start) != handshakeTimeout {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		start = time.Now()
		if _, err := dial(ctx, mute); !errors.Is(err, context.Canceled) || time.Since(start) != time.Second {
			t.Errorf("cancelled: got %v after %v", err, time.Since(start))
		}
	})
}

func TestAProxyCarriesTheConnection(t *testing.T) {
	via := func(address string) func(*http.Request) (*url.URL, error) {
		return func(*http.Request) (*url.URL, error) { return url.Parse(address) }
	}
	proxy := func(status string) sockettest.DialFunc {
		return sockettest.Raw(func(conn net.Conn, connect *http.Request) {
			if connect.Method != http.MethodConnect || connect.Host != "game.test:80" || connect.Header.Get("Proxy-Authorization") == "" {
				t.Errorf("the proxy got %s %s with %v", connect.Method, connect.Host, connect.Header)
			}
			fmt.Fprintf(conn, "HTTP/1.1 %s\r\n\r\n", status)
			if request, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
				ws, _ := sockettest.Upgrade(conn, request)
				_ = sockettest.Drain(ws)
			}
		})
	}
	conn, err := dial(t.Context(), Options{Proxy: via("http://u:s3cret@proxy.test"), Dial: proxy("200 OK")})
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
	for _, c := range []struct{ address, status, want string }{
		{"http://u:s3cret@proxy.test", "407", "malformed answer"},
		{"http://u:s3cret@proxy.test", "403 Forbidden", "Forbidden"},
		{"https://u:s3cret@proxy.test", "", "only http:// and socks5://"},
		{"http://u:s3cret@pro xy", "", "HTTP_PROXY"},
	} {
		_, err := dial(t.Context(), Options{Proxy: via(c.address), Dial: proxy(c.status)})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestBothUsualPathsAreTriedAndTheRightOneIsRemembered(t *testing.T) {
	for _, c := range []struct {
		address    string
		status     map[string]int // any other path is upgraded
		wantPaths  []string
		wantStatus int
	}{
		{"game.test", nil, []string{"/ws", "/ws"}, 0},
		{"game.test", map[string]int{"/ws": 404}, []string{"/ws", "/", "/"}, 0},
		{"game.test", map[string]int{"/ws": 403}, []string{"/ws", "/", "/"}, 0},
		{"http://game.test/", map[string]int{"/": 200}, []string{"/", "/ws", "/ws"}, 0},
		{"game.test", map[string]int{"/ws": 401, "/": 200}, []string{"/ws", "/", "/ws", "/"}, 401},
		{"game.test", map[string]int{"/ws": 404, "/": 503}, []string{"/ws", "/", "/ws", "/"}, 503},
		{"game.test", map[string]int{"/ws": 503}, []string{"/ws", "/ws"}, 503},
		{"game.test/play", map[string]int{"/play": 404}, []string{"/play", "/play"}, 404},
	} {
		var paths []string
		options := Options{Proxy: noProxy, Dial: sockettest.Raw(func(conn net.Conn, r *http.Request) {
			paths = append(paths, r.URL.Path)
			if status := c.status[r.URL.Path]; status != 0 {
				fmt.Fprintf(conn, "HTTP/1.1 %d X\r\n\r\n", status)
			} else if ws, err := sockettest.Upgrade(conn, r); err == nil {
				_ = sockettest.Drain(ws)
			}
		})}
		endpoint, _ := NewEndpoint(c.address)
		gotStatus := 0
		for range 2 {
			conn, err := endpoint.Dial(t.Context(), options)
			if err == nil {
				conn.Close()
			} else if refusal, ok := errors.AsType[*StatusError](err); ok {
				gotStatus = refusal.Status
			}
		}
		if !slices.Equal(paths, c.wantPaths) || gotStatus != c.wantStatus {
			t.Errorf("%+v: tried %v, and got status %d", c, paths, gotStatus)
		}
	}
}
