// Package faultproxy is a TCP proxy on loopback that makes a bad network for tests.
package faultproxy

import (
	"bytes"
	"context"
	"io"
	"math"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// maxChunks bounds what is under way in one direction. When it is full, the
// sender is held up.
const maxChunks = 256

// Proxy passes connections on to a target. Its methods may be called concurrently.
type Proxy struct {
	listener net.Listener
	workers  sync.WaitGroup

	mu      sync.Mutex
	target  string
	delay   time.Duration // each way
	stalled time.Time     // nothing is forwarded before this time
	links   map[*link]bool
	closed  bool
}

type link struct {
	client   net.Conn
	cut      context.CancelFunc
	halfOpen atomic.Bool
}

// Start listens on a free loopback port, for a target such as 127.0.0.1:4000.
func Start(target string) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{listener: listener, target: target, links: map[*link]bool{}}
	p.workers.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			p.workers.Go(func() { p.serve(client) })
		}
	})
	return p, nil
}

// Addr returns the host and port to connect to.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// SetTarget sends new connections elsewhere. With "" they are closed at once.
func (p *Proxy) SetTarget(target string) { p.locked(func() { p.target = target }) }

// SetDelay adds a time to every round trip, half of it each way.
func (p *Proxy) SetDelay(roundTrip time.Duration) { p.locked(func() { p.delay = roundTrip / 2 }) }

// Stall holds back all data for a time, and loses none.
func (p *Proxy) Stall(d time.Duration) { p.locked(func() { p.stalled = time.Now().Add(d) }) }

// Cut closes a share (0 to 1) of the connections.
func (p *Proxy) Cut(share float64) { p.pick(share, func(l *link) { l.cut() }) }

// HalfOpen ends a share of the connections without telling their clients, whose
// writes still succeed and who never hear anything again.
func (p *Proxy) HalfOpen(share float64) {
	p.pick(share, func(l *link) {
		l.halfOpen.Store(true)
		l.cut()
	})
}

// Close ends every connection, and returns when nothing is left running.
func (p *Proxy) Close() {
	p.listener.Close()
	p.locked(func() { p.closed = true })
	p.pick(1, func(l *link) {
		l.cut()
		l.client.Close()
	})
	p.workers.Wait()
}

func (p *Proxy) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *Proxy) pick(share float64, do func(*link)) {
	p.locked(func() {
		left := int(math.Ceil(share * float64(len(p.links))))
		for l := range p.links {
			if left > 0 {
				left--
				do(l)
			}
		}
	})
}

func (p *Proxy) serve(client net.Conn) {
	defer client.Close()
	ctx, cut := context.WithCancel(context.Background())
	defer cut()
	l := &link{client: client, cut: cut}
	target := ""
	p.locked(func() {
		if !p.closed {
			p.links[l] = true
			target = p.target
		}
	})
	defer p.locked(func() { delete(p.links, l) })
	if target == "" {
		return
	}
	server, err := new(net.Dialer).DialContext(ctx, "tcp", target)
	if err != nil {
		return
	}
	var pumps sync.WaitGroup
	pumps.Go(func() { p.pump(ctx, l, client, server) })
	pumps.Go(func() { p.pump(ctx, l, server, client) })
	<-ctx.Done()
	server.Close()
	if l.halfOpen.Load() {
		_, _ = io.Copy(io.Discard, client) // until the client gives up
	}
	client.Close()
	pumps.Wait()
}

type chunk struct {
	data []byte
	due  time.Time
}

// pump copies one direction, and cuts the link when all has been passed on.
func (p *Proxy) pump(ctx context.Context, l *link, from, to net.Conn) {
	defer l.cut()
	chunks := make(chan chunk, maxChunks)
	p.workers.Go(func() {
		defer close(chunks)
		buffer := make([]byte, 8<<10)
		for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
			next := chunk{data: bytes.Clone(buffer[:n])}
			p.locked(func() { next.due = time.Now().Add(max(p.delay, time.Until(p.stalled))) })
			select {
			case chunks <- next:
			case <-ctx.Done():
				return
			}
		}
	})
	for next := range chunks {
		select {
		case <-time.After(time.Until(next.due)):
		case <-ctx.Done():
			return
		}
		if _, err := to.Write(next.data); err != nil {
			return
		}
	}
}
