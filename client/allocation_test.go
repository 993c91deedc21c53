//go:build !race

// The race detector makes sync.Pool drop things, so this file is built without it.

package client

import (
	"testing"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// lockstep is a Conn that has the next perception as soon as the last is answered.
type lockstep struct {
	*pipe
	next *protocol.Perception
}

func (l lockstep) step() {
	l.next.Ack, l.next.Tick = l.next.Tick, l.next.Tick+1
	l.toBot <- l.next
	<-l.commands
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	conn := lockstep{newPipe(protocol.Hello{}), perception(0, died(3))}
	conn.next.Seen = []protocol.Entity{{ID: 2, Effects: protocol.Quantities{{Name: "power", Value: 1}}}}
	game, _ := mapped(conn)
	start(t, Options{Game: game, Observer: Observer{Latency: func(time.Duration, LatencyKind) {}, Answered: func(Answer) {}}})
	conn.toBot <- welcome("")
	for range 5 {
		conn.step()
	}
	if allocations := testing.AllocsPerRun(200, conn.step); allocations != 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}
