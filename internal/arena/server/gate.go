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

// gate bounds the server's connections, and knows them all.
type gate struct {
	limit int
	joins *rate.Limiter
	busy  sync.WaitGroup // one for each admitted socket

	mu        sync.Mutex
	byAddress map[netip.Prefix]int
	admitted  int
	open      map[*conn]struct{}
	plain     int             // connections that still speak HTTP
	farewell  *protocol.Error // set once the gate is shut
}

func newGate(limit int) *gate {
	return &gate{
		limit: limit, joins: rate.NewLimiter(joinsPerSecond, joinBurst),
		byAddress: map[netip.Prefix]int{}, open: map[*conn]struct{}{},
	}
}

// addressOf returns what counts as one address: an IPv6 host owns a whole /64.
func addressOf(remote string) netip.Prefix {
	parsed, _ := netip.ParseAddrPort(remote) // all that have none share the zero prefix
	address := parsed.Addr().Unmap()
	prefix, _ := address.Prefix(min(64, address.BitLen()))
	return prefix
}

// admit reserves a socket, which release must give back, or says why not.
func (g *gate) admit(address netip.Prefix) (refusal string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.farewell != nil:
		return g.farewell.Message
	case g.admitted >= g.limit:
		return "the arena has all the connections that it allows"
	case g.byAddress[address] >= (g.limit+1)/2:
		return "your address has all the connections that the arena allows it"
	case !g.joins.Allow():
		return "too many clients are joining at once"
	}
	g.admitted++
	g.byAddress[address]++
	g.busy.Add(1)
	return ""
}

func (g *gate) track(c *conn) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open[c] = struct{}{}
	if g.farewell != nil {
		c.end(g.farewell)
	}
}

// release gives back an admitted socket. Its conn is nil if the upgrade failed.
func (g *gate) release(address netip.Prefix, c *conn) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.open, c)
	g.admitted--
	if g.byAddress[address]--; g.byAddress[address] == 0 {
		delete(g.byAddress, address)
	}
	g.busy.Done()
}

// watchHTTP bounds the connections that never become sockets.
func (g *gate) watchHTTP(c net.Conn, state http.ConnState) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch state {
	case http.StateNew:
		if g.plain++; g.plain > max(g.limit, joinBurst) {
			c.Close()
		}
	case http.StateHijacked, http.StateClosed:
		g.plain--
	}
}

// shut ends every connection and waits until they have gone.
func (g *gate) shut(farewell *protocol.Error) {
	g.mu.Lock()
	g.farewell = farewell
	for c := range g.open {
		c.end(farewell)
	}
	g.mu.Unlock()
	g.busy.Wait()
}
