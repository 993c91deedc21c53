//go:build !race

package socket

import (
	"io"
	"net"
	"os"
	"syscall"
	"unsafe"
)

// directConn reads and writes a TCP socket without telling the Go scheduler of
// each system call, which is safe because the socket never blocks. Every call
// that the scheduler hears of after a pause wakes its monitor thread, which then
// polls every 20 µs; a fleet pauses many times a tick.
//
// Builds with the race detector do without it, since the detector learns from
// the usual calls that a write happens before its read.
type directConn struct {
	net.Conn
	read, write transfer
}

// direct returns conn as it is unless it is a plain TCP connection.
func direct(conn net.Conn) net.Conn {
	tcp, isTCP := conn.(*net.TCPConn)
	if !isTCP {
		return conn
	}
	raw, _ := tcp.SyscallConn() // fails only for a nil connection
	c := &directConn{Conn: conn}
	c.read = transfer{name: "read", trap: syscall.SYS_READ, whenReady: raw.Read, attempt: c.read.try}
	c.write = transfer{name: "write", trap: syscall.SYS_WRITE, whenReady: raw.Write, attempt: c.write.try}
	return c
}

// Read is for one goroutine at a time.
func (c *directConn) Read(p []byte) (int, error) {
	n, err := c.read.run(p)
	if n == 0 && err == nil && len(p) > 0 {
		return 0, io.EOF
	}
	return n, err
}

// Write is for one goroutine at a time.
func (c *directConn) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		var n int
		n, err = c.write.run(p[written:])
		written += n
	}
	return written, err
}

// transfer is one direction of a socket.
type transfer struct {
	name      string
	trap      uintptr
	whenReady func(attempt func(fd uintptr) (done bool)) error
	attempt   func(fd uintptr) (done bool) // try, bound once so that a call allocates nothing

	data  []byte
	count uintptr
	errno syscall.Errno
}

// run waits until some of data can be transferred, and returns how much was.
func (t *transfer) run(data []byte) (int, error) {
	t.data = data
	err := t.whenReady(t.attempt)
	t.data = nil
	switch {
	case err != nil:
		return 0, err
	case t.errno != 0:
		return 0, &net.OpError{Op: t.name, Net: "tcp", Err: os.NewSyscallError(t.name, t.errno)}
	}
	return int(t.count), nil
}

func (t *transfer) try(fd uintptr) (done bool) {
	for {
		t.count, _, t.errno = syscall.RawSyscall(t.trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(t.data))), uintptr(len(t.data)))
		if t.errno != syscall.EINTR {
			return t.errno != syscall.EAGAIN
		}
	}
}
