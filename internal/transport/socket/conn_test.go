package socket

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/testkit/sockettest"
	"github.com/squadmate/squadmate/protocol"
)

// against runs test on the simulated clock, with a connection to serve.
func against(t *testing.T, options Options, serve func(*websocket.Conn), test func(*testing.T, *Conn)) {
	synctest.Test(t, func(t *testing.T) {
		options.Dial = sockettest.Serve(serve)
		conn, err := dial(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		defer time.Sleep(time.Hour) // for a server that sleeps
		defer conn.Close()
		test(t, conn)
	})
}

func deaf(ws *websocket.Conn) { _, _ = io.Copy(io.Discard, ws.NetConn()) }

func TestASilentServerIsLeftAfterFifteenSeconds(t *testing.T) {
	against(t, Options{}, deaf, func(t *testing.T, conn *Conn) {
		start := time.Now()
		if _, _, err := conn.Read(); !errors.Is(err, ErrSilent) || time.Since(start) != 15*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		for range 2000 {
			if _, _, err := conn.Read(); !errors.Is(err, ErrSilent) {
				t.Fatalf("a later read gave %v", err)
			}
		}
	})
}

func TestAQuietServerThatAnswersPingsIsKept(t *testing.T) {
	against(t, Options{}, func(ws *websocket.Conn) {
		time.AfterFunc(10*time.Minute, func() { _ = ws.WriteMessage(websocket.TextMessage, []byte("go")) })
		_ = sockettest.Drain(ws)
	}, func(t *testing.T, conn *Conn) {
		if frame, isText, err := conn.Read(); err != nil || !isText || string(frame) != "go" {
			t.Errorf("got %q, %v, %v", frame, isText, err)
		}
	})
}

func TestPingTimeIsTheRoundTrip(t *testing.T) {
	against(t, Options{PingAlways: true}, func(ws *websocket.Conn) {
		ws.SetPingHandler(func(stamp string) error {
			time.Sleep(70 * time.Millisecond)
			_ = ws.WriteMessage(websocket.PongMessage, []byte(stamp))
			return ws.WriteMessage(websocket.BinaryMessage, []byte{1})
		})
		_ = sockettest.Drain(ws)
	}, func(t *testing.T, conn *Conn) {
		if _, _, err := conn.Read(); err != nil || conn.PingTime() != 70*time.Millisecond {
			t.Errorf("got %v, %v", conn.PingTime(), err)
		}
	})
}

func TestAFrameOverTheLimitNamesIt(t *testing.T) {
	against(t, Options{MaxFrame: 5000}, func(ws *websocket.Conn) {
		go func() { _ = sockettest.Drain(ws) }()
		_ = ws.WriteMessage(websocket.BinaryMessage, make([]byte, 5000))
		_ = ws.WriteMessage(websocket.BinaryMessage, make([]byte, 5001))
	}, func(t *testing.T, conn *Conn) {
		if frame, _, err := conn.Read(); len(frame) != 5000 {
			t.Fatalf("at the limit: %v", err)
		}
		_, _, err := conn.Read()
		if _, ok := errors.AsType[*protocol.FormatError](err); !ok || !strings.Contains(err.Error(), "5000") {
			t.Errorf("got %v", err)
		}
	})
}

func TestCloseSendsCode1000(t *testing.T) {
	var heard error
	against(t, Options{}, func(ws *websocket.Conn) { heard = sockettest.Drain(ws) }, func(t *testing.T, conn *Conn) {
		start := time.Now()
		conn.Close()
		synctest.Wait()
		if !websocket.IsCloseError(heard, websocket.CloseNormalClosure) || time.Since(start) != 0 {
			t.Errorf("the server heard %v after %v", heard, time.Since(start))
		}
	})
}

func TestCloseEndsAReadAndAWriteWithinASecond(t *testing.T) {
	against(t, Options{}, func(*websocket.Conn) { time.Sleep(time.Minute) }, func(t *testing.T, conn *Conn) {
		read, wrote := make(chan error), make(chan error)
		go func() { _, _, err := conn.Read(); read <- err }()
		go func() { wrote <- conn.Write([]byte("x"), false) }()
		synctest.Wait()
		start := time.Now()
		conn.Close()
		if readErr, writeErr := <-read, <-wrote; !errors.Is(readErr, net.ErrClosed) || writeErr == nil || time.Since(start) > time.Second {
			t.Errorf("got %v and %v after %v", readErr, writeErr, time.Since(start))
		}
	})
}

func TestAWriteThatNobodyTakesFails(t *testing.T) {
	against(t, Options{}, func(ws *websocket.Conn) {
		for ws.WriteMessage(websocket.BinaryMessage, []byte{1}) == nil {
			time.Sleep(time.Second)
		}
	}, func(t *testing.T, conn *Conn) {
		go func() {
			for err := error(nil); err == nil; {
				_, _, err = conn.Read()
			}
		}()
		start := time.Now()
		if err := conn.Write([]byte("x"), false); err == nil || time.Since(start) != 15*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestAServersCloseGivesItsCodeAndQuotesItsReason(t *testing.T) {
	against(t, Options{}, func(ws *websocket.Conn) {
		_ = ws.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(4001, "bye\nnow"))
		deaf(ws)
	}, func(t *testing.T, conn *Conn) {
		if _, _, err := conn.Read(); err == nil || !strings.Contains(err.Error(), `4001: "bye\nnow"`) {
			t.Errorf("got %v", err)
		}
	})
}
