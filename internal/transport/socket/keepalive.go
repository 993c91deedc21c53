package socket

import (
	"encoding/binary"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

const (
	pingAfterSeconds   = 5
	giveUpAfterSeconds = 15
)

// keepAlive pings a quiet server and cuts off a silent one. Once a second it
// looks whether any byte has arrived, so a frame costs it nothing, it needs no
// goroutine, and a pause of this process is not held against the server.
type keepAlive struct {
	ws     *websocket.Conn
	raw    *meteredConn
	always bool
	opened time.Time // a ping carries the time since

	pingTime   atomic.Int64 // nanoseconds
	gaveUp     atomic.Bool
	notReading atomic.Bool // so the silence is not the server's

	mutex        sync.Mutex
	timer        *time.Timer // nil once stopped
	received     int64
	quietSeconds int
}

func (k *keepAlive) start(ws *websocket.Conn, raw *meteredConn, always bool) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.ws, k.raw, k.always, k.opened, k.received = ws, raw, always, time.Now(), raw.received.Load()
	ws.SetPongHandler(k.timePong)
	k.timer = time.AfterFunc(time.Second, k.look)
}

func (k *keepAlive) stop() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.timer.Stop()
	k.timer = nil
}

func (k *keepAlive) look() {
	switch quiet, running := k.countSecond(); {
	case !running:
	case quiet >= giveUpAfterSeconds:
		k.gaveUp.Store(true)
		_ = k.raw.Close()
	case k.always, quiet > 0 && quiet%pingAfterSeconds == 0:
		stamp := binary.BigEndian.AppendUint64(nil, uint64(time.Since(k.opened)))
		// A ping that cannot be sent gets no pong, which is noticed in time.
		_ = k.ws.WriteControl(websocket.PingMessage, stamp, time.Now().Add(giveUpAfterSeconds*time.Second))
	}
}

func (k *keepAlive) countSecond() (quietSeconds int, running bool) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.timer == nil {
		return 0, false
	}
	k.quietSeconds++
	if received := k.raw.received.Load(); received != k.received || k.notReading.Load() {
		k.received, k.quietSeconds = received, 0
	}
	if k.quietSeconds < giveUpAfterSeconds {
		k.timer.Reset(time.Second)
	}
	return k.quietSeconds, true
}

func (k *keepAlive) timePong(stamp string) error {
	if len(stamp) == 8 {
		now, sent := time.Since(k.opened), time.Duration(binary.BigEndian.Uint64([]byte(stamp)))
		if sent > 0 && sent <= now {
			k.pingTime.Store(max(int64(now-sent), 1)) // a coarse clock must not read as no pong
		}
	}
	return nil
}
