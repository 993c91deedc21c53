package socket

import (
	"bytes"
	"errors"
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/testkit/sockettest"
)

// sentFrames returns connections that are each sent the same frames. It must be called on the simulated clock.
func sentFrames(t *testing.T, count int, frames ...[]byte) (conns []*Conn) {
	t.Helper()
	outer := largeTurns
	largeTurns = make(chan struct{}, maxLargeFrames) // the clock runs only while all wait on channels of its own
	t.Cleanup(func() {
		for _, conn := range conns {
			_ = conn.Close()
		}
		synctest.Wait() // for the turns that lapsed
		if held := len(largeTurns); held > 0 {
			t.Errorf("%d turns outlive their connections", held)
		}
		largeTurns = outer
	})
	for range count {
		conn, err := dial(t.Context(), Options{Dial: sockettest.Serve(func(ws *websocket.Conn) {
			for _, frame := range frames {
				_ = ws.WriteMessage(websocket.BinaryMessage, frame)
			}
			_ = sockettest.Drain(ws)
		})})
		if err != nil {
			t.Fatal(err)
		}
		conns = append(conns, conn)
	}
	return conns
}

func counting(size int) []byte {
	frame := make([]byte, size)
	for i := range frame {
		frame[i] = byte(i % 251)
	}
	return frame
}

func TestFramesOfEverySizeArriveWholeAndAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit = largeFrame - bytes.MinRead
		var frames [][]byte
		for _, size := range []int{0, limit - 1, limit, limit + 1, 5 * limit, 1, 2 * limit, 2 * limit, 2 * limit} {
			frames = append(frames, counting(size))
		}
		conn, start := sentFrames(t, 1, frames...)[0], time.Now()
		for _, want := range frames {
			if got, _, err := conn.Read(); err != nil || !bytes.Equal(got, want) || time.Since(start) > 0 {
				t.Fatalf("of %d bytes came %d after %v: %v", len(want), len(got), time.Since(start), err)
			}
		}
	})
}

func TestLargeFramesTakeTurnsAndAStalledReaderHoldsUpNobodyForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rounds = giveUpAfterSeconds + 3 // waiting for a turn is not the server's silence
		conns, start := sentFrames(t, rounds*maxLargeFrames, counting(largeFrame)), time.Now()
		waits := make(chan time.Duration)
		for _, conn := range conns {
			go func() {
				if frame, _, err := conn.Read(); len(frame) != largeFrame {
					t.Errorf("got %d bytes: %v", len(frame), err)
				}
				waits <- time.Since(start)
			}()
		}
		var got, want []time.Duration
		for i := range conns {
			got = append(got, <-waits)
			want = append(want, time.Duration(i/maxLargeFrames)*longestTurn)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the frames came after %v", got)
		}
	})
}

func TestCloseEndsTheWaitForATurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conns := sentFrames(t, maxLargeFrames+1, counting(largeFrame))
		for _, conn := range conns[1:] {
			if _, _, err := conn.Read(); err != nil {
				t.Fatal(err)
			}
		}
		start := time.Now()
		time.AfterFunc(longestTurn/10, func() { _ = conns[0].Close() })
		if _, _, err := conns[0].Read(); !errors.Is(err, net.ErrClosed) || time.Since(start) != longestTurn/10 {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}
