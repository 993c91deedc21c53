// Package sockettest serves WebSockets in memory, so that tests can run on the
// simulated clock of testing/synctest.
package sockettest

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"net/http/httptest"

	"github.com/gorilla/websocket"
)

// DialFunc fits socket.Options.Dial.
type DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// Raw returns a dialler whose every connection is served by serve, on its own
// goroutine, and closed afterwards. A write waits until the other end reads it.
func Raw(serve func(conn net.Conn, request *http.Request)) DialFunc {
	return func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			defer server.Close()
			if request, err := http.ReadRequest(bufio.NewReader(server)); err == nil {
				serve(server, request)
			}
		}()
		return client, nil
	}
}

// Serve is [Raw] with the upgrade done.
func Serve(serve func(*websocket.Conn)) DialFunc {
	return Raw(func(conn net.Conn, request *http.Request) {
		if ws, err := Upgrade(conn, request); err == nil {
			serve(ws)
		}
	})
}

// Upgrade answers the request of a [Raw] connection.
func Upgrade(conn net.Conn, request *http.Request) (*websocket.Conn, error) {
	return new(websocket.Upgrader).Upgrade(hijacker{httptest.NewRecorder(), conn}, request, nil)
}

// Drain reads, and so answers pings, until the connection ends. It returns why.
func Drain(ws *websocket.Conn) error {
	for {
		if _, _, err := ws.NextReader(); err != nil {
			return err
		}
	}
}

type hijacker struct {
	http.ResponseWriter
	conn net.Conn
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return h.conn, bufio.NewReadWriter(bufio.NewReader(h.conn), bufio.NewWriter(h.conn)), nil
}
