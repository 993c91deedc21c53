package server

import (
	"net"
	"net/http"
	"net/netip"
	"sync"

	"golang.org/x/time/rate"

	"github.com/squadmate/squadmate/protocol"
)

// New sockets, for the whole server.
const (
	joinsPerSecond = 1000
	joinBurst      = 2000
)

// limiter bounds the server's connections, and tracks them so that it can end them.
type limiter struct {
	limit   int
	joins   *rate.Limiter
	sockets sync.WaitGroup // one for each admitted socket

	mu            sync.Mutex
	byAddress     map[netip.Prefix]int
	admitted      int
	open          map[*conn]struct{}
	httpConns     int             // not upgraded to WebSocket
	shutdownError *protocol.Error // set by shutDown
}

func newLimiter(limit int) *limiter {
	return &limiter{
		limit: limit, joins: rate.NewLimiter(joinsPerSecond, joinBurst),
		byAddress: map[netip.Prefix]int{}, open: map[*conn]struct{}{},
	}
}

// addressOf returns what counts as one address: an IPv6 host owns a whole /64.
func addressOf(remote string) netip.Prefix {
	parsed, _ := netip.ParseAddrPort(remote) // clients with no IP address share the zero prefix
	address := parsed.Addr().Unmap()
	prefix, _ := address.Prefix(min(64, address.BitLen()))
	return prefix
}

// admit reserves a socket, which release must give back, or says why not.
func (l *limiter) admit(address netip.Prefix) (refusal string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.shutdownError != nil:
		return l.shutdownError.Message
	case l.admitted >= l.limit:
		return "the arena has all the connections that it allows"
	case l.byAddress[address] >= (l.limit+1)/2:
		return "your address has all the connections that the arena allows it"
	case !l.joins.Allow():
		return "too many clients are joining at once"
	}
	l.admitted++
	l.byAddress[address]++
	l.sockets.Add(1)
	return ""
}

func (l *limiter) track(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open[c] = struct{}{}
	if l.shutdownError != nil {
		c.end(l.shutdownError)
	}
}

// release gives back an admitted socket. Its conn is nil if the upgrade failed.
func (l *limiter) release(address netip.Prefix, c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.open, c)
	l.admitted--
	l.byAddress[address]--
	if l.byAddress[address] == 0 {
		delete(l.byAddress, address)
	}
	l.sockets.Done()
}

// watchHTTP bounds the connections that never become sockets.
func (l *limiter) watchHTTP(c net.Conn, state http.ConnState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch state {
	case http.StateNew:
		l.httpConns++
		if l.httpConns > max(l.limit, joinBurst) {
			c.Close()
		}
	case http.StateHijacked, http.StateClosed:
		l.httpConns--
	}
}

// shutDown ends every connection and waits until they have gone.
func (l *limiter) shutDown(shutdownError *protocol.Error) {
	l.mu.Lock()
	l.shutdownError = shutdownError
	for c := range l.open {
		c.end(shutdownError)
	}
	l.mu.Unlock()
	l.sockets.Wait()
}
