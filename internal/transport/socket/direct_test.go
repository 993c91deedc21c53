package socket

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"time"
)

func directPair(t *testing.T) (ours net.Conn, theirs *net.TCPConn) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if ours, err = net.Dial("tcp", listener.Addr().String()); err != nil {
		t.Fatal(err)
	}
	if theirs, err = listener.AcceptTCP(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = ours.Close(), theirs.Close() })
	return direct(ours), theirs
}

func TestADirectSocketCarriesMoreThanItsBuffersHold(t *testing.T) {
	ours, theirs := directPair(t)
	sent := make([]byte, 16<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	go func() {
		_, _ = io.CopyN(theirs, theirs, int64(len(sent)))
		_ = theirs.Close()
	}()
	written := make(chan int)
	go func() {
		n, _ := ours.Write(sent)
		written <- n
	}()
	echoed, err := io.ReadAll(ours)
	if n := <-written; n != len(sent) || err != nil || !bytes.Equal(echoed, sent) {
		t.Errorf("wrote %d and read %d of %d bytes; %v", n, len(echoed), len(sent), err)
	}
}

func TestADirectSocketReportsDeadlinesResetsAndItsOwnClose(t *testing.T) {
	ours, theirs := directPair(t)
	_ = ours.SetWriteDeadline(time.Now().Add(20 * time.Millisecond))
	if _, err := ours.Write(make([]byte, 64<<20)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a write that nobody takes gave %v", err)
	}
	_ = theirs.SetLinger(0)
	_ = theirs.Close()
	if n, err := ours.Read(make([]byte, 1)); n != 0 || !errors.As(err, new(*os.SyscallError)) {
		t.Errorf("a reset gave %d, %v", n, err)
	}

	ours, _ = directPair(t)
	time.AfterFunc(10*time.Millisecond, func() { _ = ours.Close() })
	if _, err := ours.Read(make([]byte, 1)); !errors.Is(err, net.ErrClosed) {
		t.Errorf("a close gave %v", err)
	}
}
