package faultproxy

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// connect returns both ends of a connection through a new proxy.
func connect(t *testing.T) (proxy *Proxy, client, server net.Conn) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	defer listener.Close()
	proxy, err = Start(listener.Addr().String())
	check(err)
	client, err = net.Dial("tcp", proxy.Addr())
	check(err)
	server, err = listener.Accept()
	check(err)
	t.Cleanup(func() { proxy.Close(); client.Close(); server.Close() })
	return proxy, client, server
}

func pass(from, to net.Conn) error {
	_, writeErr := from.Write([]byte{1})
	_, readErr := to.Read(make([]byte, 1))
	return errors.Join(writeErr, readErr)
}

func TestDelaysAndStallsLoseNothing(t *testing.T) {
	const wait = 40 * time.Millisecond
	for name, fault := range map[string]func(*Proxy, time.Duration){"delay": (*Proxy).SetDelay, "stall": (*Proxy).Stall} {
		proxy, client, server := connect(t)
		began := time.Now()
		fault(proxy, wait)
		if err := errors.Join(pass(client, server), pass(server, client)); err != nil || time.Since(began) < wait {
			t.Errorf("%s: %v after %v", name, err, time.Since(began))
		}
	}
}

func TestOnlyACutTellsTheClient(t *testing.T) {
	for _, c := range []struct {
		fault func(*Proxy, float64)
		wait  time.Duration
		want  error
	}{{(*Proxy).Cut, time.Minute, io.EOF}, {(*Proxy).HalfOpen, 50 * time.Millisecond, os.ErrDeadlineExceeded}} {
		proxy, client, server := connect(t)
		if err := pass(client, server); err != nil {
			t.Fatal(err)
		}
		c.fault(proxy, 1)
		_, serverErr := server.Read(make([]byte, 1))
		_ = client.SetReadDeadline(time.Now().Add(c.wait))
		if _, err := client.Read(make([]byte, 1)); !errors.Is(err, c.want) || !errors.Is(serverErr, io.EOF) {
			t.Errorf("the client got %v and the server %v; want %v", err, serverErr, c.want)
		}
	}
}
