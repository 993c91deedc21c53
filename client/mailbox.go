package client

import (
	"fmt"
	"sync"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// What may wait for a mind that is behind. A batch thus stays within the wire's
// limits, and can be recorded as a perception.
const (
	maxWaitingEvents  = protocol.MaxEntries
	maxWaitingChanges = 1 << 16 // cells, in all those events
)

// batches serve all bots, so that one that waits holds none, and the one in use
// is in the processor's cache. Only the memory of their perceptions is reused.
var batches = sync.Pool{New: func() any { return new(protocol.Batch) }}

// mailbox passes what the reader receives to the thinker. The reader adds to
// what waits and never blocks; the thinker takes it all.
type mailbox struct {
	ready chan struct{} // holds one signal; closed when the reader ends

	mutex   sync.Mutex
	welcome *protocol.Welcome
	roster  *protocol.Roster
	skipped int
	waiting *protocol.Batch // holds the perception; nil if there is none
	arrived time.Time       // of that perception
	changes int             // cells in its events
	closed  bool
}

// putWelcome drops whatever waits of the old world.
func (m *mailbox) putWelcome(welcome *protocol.Welcome) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.waiting != nil {
		m.skipped++
	}
	m.welcome, m.roster, m.waiting = welcome, nil, nil
}

func (m *mailbox) putRoster(roster *protocol.Roster) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.roster = roster
}

// putPerception copies perception. It fails rather than lose an event.
func (m *mailbox) putPerception(perception *protocol.Perception, now time.Time) error {
	if err := m.merge(perception, now); err != nil {
		return err
	}
	select {
	case m.ready <- struct{}{}:
	default:
	}
	return nil
}

func (m *mailbox) merge(perception *protocol.Perception, now time.Time) error {
	changes := 0
	for i := range perception.Events {
		changes += len(perception.Events[i].Changes)
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	switch {
	case m.waiting == nil:
		m.waiting = batches.Get().(*protocol.Batch)
		m.waiting.Perception.CopyFrom(perception)
		m.changes = changes
	case len(m.waiting.Perception.Events)+len(perception.Events) > maxWaitingEvents:
		return fmt.Errorf("%w: the limit is %d waiting events", errOverflow, maxWaitingEvents)
	case changes > 0 && m.changes+changes > maxWaitingChanges:
		return fmt.Errorf("%w: the limit is %d waiting changes of cells", errOverflow, maxWaitingChanges)
	default:
		m.waiting.Perception.Merge(perception)
		m.changes += changes
		m.skipped++
	}
	m.arrived = now
	return nil
}

// take waits for a perception, and returns nil once the mailbox is closed. The
// caller recycles the batch.
func (m *mailbox) take() (batch *protocol.Batch, arrived time.Time) {
	for range m.ready {
		if batch, arrived = m.empty(); batch != nil {
			break
		}
	}
	return batch, arrived
}

func (m *mailbox) empty() (batch *protocol.Batch, arrived time.Time) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.closed || m.waiting == nil {
		return nil, time.Time{}
	}
	batch = m.waiting
	batch.Welcome, batch.Roster, batch.Skipped = m.welcome, m.roster, m.skipped
	m.welcome, m.roster, m.skipped, m.waiting = nil, nil, 0, nil
	return batch, m.arrived
}

func recycle(batch *protocol.Batch) {
	batch.Welcome, batch.Roster = nil, nil
	batches.Put(batch)
}

func (m *mailbox) newWorldWaits() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.welcome != nil
}

// close is the reader's last call.
func (m *mailbox) close() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.closed = true
	close(m.ready)
}

// awaitClose reports whether the mailbox is closed within timeout.
func (m *mailbox) awaitClose(timeout time.Duration) bool {
	late := time.After(timeout)
	for {
		select {
		case _, open := <-m.ready:
			if !open {
				return true
			}
		case <-late:
			return false
		}
	}
}
