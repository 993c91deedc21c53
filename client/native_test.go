package client

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/testkit/sockettest"
	"github.com/squadmate/squadmate/protocol"
)

// inMemory returns a native game whose server is serve, called after the hello.
func inMemory(t testing.TB, codec protocol.Codec, serve func(*websocket.Conn)) Game {
	game, err := NewNative(NativeOptions{URL: "localhost:1", Codec: codec})
	if err != nil {
		t.Fatal(err)
	}
	game.options.Dial = sockettest.Serve(func(ws *websocket.Conn) {
		kind, frame, _ := ws.ReadMessage()
		if _, err := new(protocol.Decoder).FromClient(codec, frame); err != nil || (kind == websocket.TextMessage) != (codec == protocol.JSON) {
			t.Errorf("the hello came in a frame of kind %d: %v", kind, err)
		}
		serve(ws)
	})
	return game
}

func frameOf(message protocol.Message) []byte {
	frame, _ := new(protocol.Encoder).Append(nil, protocol.MessagePack, message)
	return frame
}

func write(ws *websocket.Conn, messages ...protocol.Message) {
	for _, message := range messages {
		_ = ws.WriteMessage(websocket.BinaryMessage, frameOf(message))
	}
}

func TestABlockedMindKeepsItsConnectionAndLosesNoDeath(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const ticks = 160
		var pongs, deaths, skipped, newest atomic.Int64
		game := inMemory(t, protocol.JSON, func(ws *websocket.Conn) {
			ws.SetPongHandler(func(string) error { pongs.Add(1); return nil })
			go func() {
				write(ws, welcome(""))
				for tick := int64(1); tick <= ticks; tick++ {
					if write(ws, perception(tick, died(tick))); tick%20 == 0 {
						_ = ws.WriteControl(websocket.PingMessage, nil, time.Time{})
					}
					time.Sleep(50 * time.Millisecond)
				}
			}()
			_ = sockettest.Drain(ws)
		})
		s := start(t, Options{
			Game: game, Observer: Observer{Answered: func(a Answer) { skipped.Add(int64(a.Skipped)); newest.Store(a.Tick) }},
			Mind: mindFunc(func(batch *protocol.Batch) protocol.Command {
				if deaths.Add(int64(len(batch.Perception.Events))); batch.Perception.Tick == 10 {
					time.Sleep(5*time.Second + time.Millisecond)
				}
				return protocol.Command{}
			}),
		})
		time.Sleep(5400 * time.Millisecond)
		if pongs.Load() != 5 || newest.Load() != 9 {
			t.Errorf("while the mind was blocked: %d pongs, tick %d", pongs.Load(), newest.Load())
		}
		time.Sleep(4 * time.Second)
		if deaths.Load() != ticks || skipped.Load() != 99 || newest.Load() != ticks || len(s.failures) != 0 {
			t.Errorf("%d deaths, %d skipped, tick %d, %d failures", deaths.Load(), skipped.Load(), newest.Load(), len(s.failures))
		}
	})
}

func TestEachEndOfAConnectionHasItsCause(t *testing.T) {
	for _, c := range []struct {
		cause Cause
		text  string
		code  int // of the close frame that the server must hear; 0 for any
		serve func(*websocket.Conn)
	}{
		{CauseBadFrame, "the limit is 4096", 1007, func(ws *websocket.Conn) { _ = ws.WriteMessage(websocket.BinaryMessage, []byte("\xdd\xff\xff\xff\xff")) }},
		{CauseRefused, "[token] is wrong", 1000, func(ws *websocket.Conn) {
			_ = ws.WriteMessage(websocket.TextMessage, []byte(`["x-news",{}]`))
			write(ws, &protocol.Error{Code: "x-no", Message: "s3cret is wrong"})
		}},
		{CauseBadCommand, "command.face is NaN", 1000, func(ws *websocket.Conn) { write(ws, perception(1)) }},
		{CauseClosed, "1001", 0, func(ws *websocket.Conn) {
			_ = ws.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(1001, ""))
		}},
		{CauseLost, "without a close frame", 0, func(ws *websocket.Conn) { ws.Close() }},
		{CauseSilent, "15 s", 0, func(ws *websocket.Conn) { _, _ = io.Copy(io.Discard, ws.NetConn()) }},
	} {
		synctest.Test(t, func(t *testing.T) {
			heard := make(chan error, 1)
			s := start(t, Options{
				Hello: protocol.Hello{Token: "s3cret"},
				Mind:  mindFunc(func(*protocol.Batch) protocol.Command { return protocol.Command{Face: protocol.Some(math.NaN())} }),
				Game: inMemory(t, protocol.MessagePack, func(ws *websocket.Conn) {
					write(ws, welcome(""))
					c.serve(ws)
					heard <- sockettest.Drain(ws)
				}),
			})
			if f := <-s.failures; f.Cause != c.cause || !strings.Contains(f.Err.Error(), c.text) || !f.Joined || f.Final {
				t.Errorf("want %s: got %+v", c.cause, f)
			}
			if err := <-heard; c.code != 0 && !websocket.IsCloseError(err, c.code) {
				t.Errorf("%s: the server heard %v", c.cause, err)
			}
		})
	}
}

// greeter welcomes whoever upgrades, and turns the rest away.
var greeter = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	if ws, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
		defer ws.Close()
		write(ws, welcome(""))
		_ = sockettest.Drain(ws)
	}
})

// firstOutcome returns the cause of a bot's first failure, or "" if it joins.
func firstOutcome(t *testing.T, options NativeOptions) Cause {
	game, err := NewNative(options)
	if err != nil {
		t.Fatal(err)
	}
	joined := make(chan struct{})
	s := start(t, Options{Game: game, Observer: Observer{Joined: func(string, time.Duration) { close(joined) }}})
	defer s.stop()
	select {
	case <-joined:
		return ""
	case f := <-s.failures:
		t.Log(f.Err)
		return f.Cause
	}
}

func secureServer(t *testing.T) *httptest.Server {
	server := httptest.NewUnstartedServer(greeter)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func TestAPrivateAuthorityMustBeTrusted(t *testing.T) {
	server, roots := secureServer(t), x509.NewCertPool()
	roots.AddCert(server.Certificate())
	if got := firstOutcome(t, NativeOptions{URL: server.URL}); got != CauseTLS {
		t.Errorf("untrusted: got %q", got)
	}
	if got := firstOutcome(t, NativeOptions{URL: server.URL, TLS: &tls.Config{RootCAs: roots}}); got != "" {
		t.Errorf("trusted: got %q", got)
	}
}

// Go reads these variables once, so each case needs a process of its own.
func TestTheUsualVariablesChooseAuthorityAndProxy(t *testing.T) {
	if address := os.Getenv("TEST_JOIN_URL"); address != "" {
		if got := firstOutcome(t, NativeOptions{URL: address}); got != "" {
			t.Fatal(got)
		}
		return
	}
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is read only on Linux")
	}
	server, file := secureServer(t), filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, tunnel, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		request, _ := http.ReadRequest(tunnel.Reader)
		ws, _ := sockettest.Upgrade(conn, request)
		write(ws, welcome(""))
		_ = sockettest.Drain(ws)
	}))
	defer proxy.Close()
	for _, environ := range [][]string{
		{"TEST_JOIN_URL=" + server.URL, "SSL_CERT_FILE=" + file},
		{"TEST_JOIN_URL=game.invalid:80", "HTTP_PROXY=" + proxy.URL},
	} {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = environ
		if output, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %v\n%s", environ, err, output)
		}
	}
}

// BenchmarkNativeTick is a tick over loopback with an idle mind. The server's side is in the figures too.
func BenchmarkNativeTick(b *testing.B) {
	ctx, stop := context.WithCancel(b.Context())
	state := frameOf(perception(1))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer stop()
		ws, _ := new(websocket.Upgrader).Upgrade(w, r, nil)
		defer ws.Close()
		write(ws, welcome(""))
		b.ResetTimer()
		for range b.N {
			_, _, _ = ws.NextReader()
			_ = ws.WriteMessage(websocket.BinaryMessage, state)
		}
	}))
	defer server.Close()
	game, _ := NewNative(NativeOptions{URL: server.URL})
	if err := Run(ctx, Options{Game: game, Mind: idle, Hello: protocol.Hello{Name: "ann"}}); err != nil {
		b.Fatal(err)
	}
}
