//go:build e2e

package colyseus

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/plain"
	"github.com/squadmate/squadmate/internal/transport/socketio"
	"github.com/squadmate/squadmate/protocol"
)

// balancer sends each request to the server that choose returns, and gives its own address.
func balancer(t *testing.T, choose func(http.ResponseWriter, *http.Request) string) string {
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: choose(w, r)}).ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.Listener.Addr().String()
}

// testTwoProcesses adds one that has a public address, and wants an Origin if the query says "strict".
func testTwoProcesses(t *testing.T, first *realServer) {
	var secondURL atomic.Value
	public := balancer(t, func(http.ResponseWriter, *http.Request) string { return secondURL.Load().(string) })
	second := startServer(t, first.version, first.minor, "PUBLIC_ADDRESS="+public)
	secondURL.Store(second.url)
	request := transport.Request{Options: object{}}

	t.Run("a sticky cookie", func(t *testing.T) {
		var requests atomic.Int32
		dialer := first.dialer(t, balancer(t, func(w http.ResponseWriter, r *http.Request) string {
			if cookie, err := r.Cookie("node"); err == nil {
				return cookie.Value
			}
			node := []string{first.url, second.url}[requests.Add(1)%2]
			http.SetCookie(w, &http.Cookie{Name: "node", Value: node, Path: "/"})
			return node
		}), false)
		for range 5 {
			transporttest.Dial(t, dialer, request)
		}
	})
	t.Run("a public address", func(t *testing.T) {
		if first.minor == 14 {
			t.Skip("0.15 added it")
		}
		front := balancer(t, func(_ http.ResponseWriter, r *http.Request) string {
			if r.Method == http.MethodPost {
				return second.url
			}
			return first.url
		})
		failure := transporttest.Failure(t, first.dialer(t, front, false), request)
		transporttest.WantError(t, failure, "the room is at ws://"+public+"; set join.public_address", false)
		transporttest.Dial(t, first.dialer(t, front, true), request)
	})
	t.Run("an Origin", func(t *testing.T) {
		strict := request
		strict.Query = url.Values{"strict": {"1"}}
		transporttest.WantError(t, transporttest.Failure(t, second.dialer(t, second.url, false), strict), "it may want the Origin header", true)
		strict.Header = http.Header{"Origin": {"https://game.example"}}
		transporttest.Dial(t, second.dialer(t, second.url, false), strict)
	})
	t.Run("the wrong transport", func(t *testing.T) { testWrongTransport(t, second) })
}

func testWrongTransport(t *testing.T, s *realServer) {
	const want = "the server speaks Colyseus"
	options := transport.Options{URL: s.url}
	var socketIO transport.SocketIO
	socketIO.SetDefaults()
	for _, dialer := range []transport.Dialer{
		must(socketio.NewDialer(options, socketIO))(t), must(plain.NewDialer(options, transport.Plain{Codec: "json"}))(t),
	} {
		transporttest.WantError(t, transporttest.Failure(t, dialer, transport.Request{}), want, true)
	}
	for _, codec := range []protocol.Codec{protocol.JSON, protocol.MessagePack} {
		game := must(client.NewNative(client.NativeOptions{URL: s.url, Codec: codec}))(t)
		err := client.Run(patient(t), client.Options{Game: game, Mind: idler{}, Hello: protocol.Hello{Name: "Bot"}})
		if refusal, ok := errors.AsType[*protocol.Error](err); !ok || !strings.Contains(refusal.Message, want) {
			t.Errorf("the native transport in %v got %v", codec, err)
		}
	}
}
