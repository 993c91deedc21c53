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

// mailbox passes what the reader receives to the thinker. The reader adds to
// the waiting batch and never blocks; the thinker swaps it for its last one.
type mailbox struct {
	ready chan struct{} // holds one signal; closed when the reader ends

	mutex   sync.Mutex
	waiting protocol.Batch
	arrived time.Time // of the waiting perception; zero if there is none
	changes int       // cells in the waiting events
	closed  bool
}

// putWelcome drops whatever waits of the old world.
func (m *mailbox) putWelcome(welcome *protocol.Welcome) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.arrived.IsZero() {
		m.waiting.Skipped++
	}
	m.waiting.Welcome, m.waiting.Roster, m.arrived = welcome, nil, time.Time{}
}

func (m *mailbox) putRoster(roster *protocol.Roster) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.waiting.Roster = roster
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
	waiting := &m.waiting.Perception
	switch {
	case m.arrived.IsZero():
		waiting.CopyFrom(perception)
		m.changes = changes
	case len(waiting.Events)+len(perception.Events) > maxWaitingEvents:
		return fmt.Errorf("%w: the limit is %d waiting events", errOverflow, maxWaitingEvents)
	case changes > 0 && m.changes+changes > maxWaitingChanges:
		return fmt.Errorf("%w: the limit is %d waiting changes of cells", errOverflow, maxWaitingChanges)
	default:
		waiting.Merge(perception)
		m.changes += changes
		m.waiting.Skipped++
	}
	m.arrived = now
	return nil
}

// take waits for a perception and swaps the waiting batch with batch. It
// reports false once the mailbox is closed.
func (m *mailbox) take(batch *protocol.Batch) (arrived time.Time, ok bool) {
	for range m.ready {
		if arrived = m.swap(batch); !arrived.IsZero() {
			return arrived, true
		}
	}
	return time.Time{}, false
}

func (m *mailbox) swap(batch *protocol.Batch) (arrived time.Time) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.closed || m.arrived.IsZero() {
		return time.Time{}
	}
	*batch, m.waiting = m.waiting, protocol.Batch{Perception: batch.Perception}
	arrived, m.arrived = m.arrived, time.Time{}
	return arrived
}

func (m *mailbox) newWorldWaits() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.waiting.Welcome != nil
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
