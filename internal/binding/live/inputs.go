package live

import (
	"time"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// closeReasonTimeout is how long, after a failed send, the reader may take to find out why.
const closeReasonTimeout = time.Second

// command ignores one that answers the link before.
func (l *link) command(command *protocol.Command) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session.Welcomed() {
		l.session.Command(command, time.Now())
	}
}

// sendInputsSoon is for callers that must not wait for the network. They hold mu.
func (l *link) sendInputsSoon() {
	if !l.inputsDue {
		l.inputsDue = true
		l.inputTimer.Reset(0)
	}
}

// sendInputs sends those that are due, and sets the timer for the next.
func (l *link) sendInputs() {
	defer l.failOnPanic()
	l.sending.Lock()
	defer l.sending.Unlock()
	if l.hasFailed() {
		return
	}
	inputs, seated, err := l.dueInputs()
	if err != nil {
		_ = l.fail(l.player.explain(blame(err)))
		return
	}
	for _, input := range inputs {
		if err := l.wire.Send(input); err != nil {
			l.failAfterSend(err)
			return
		}
	}
	if seated {
		_ = l.fail(errMoving)
	}
}

// dueInputs also reports whether a seat elsewhere waits, once they are sent.
func (l *link) dueInputs() (inputs []transport.Message, seated bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	inputs, next, err := l.session.Inputs(now)
	l.inputsDue = false
	if next.IsZero() {
		l.inputTimer.Stop()
	} else {
		l.inputTimer.Reset(next.Sub(now))
	}
	if l.player.listener.Message != nil {
		for _, input := range inputs {
			l.player.listener.Message(true, input)
		}
	}
	return inputs, l.session.Seat() != nil, err
}

func (l *link) failAfterSend(err error) {
	select {
	case <-l.failed:
	case <-time.After(closeReasonTimeout):
		_ = l.fail(err)
	}
}
