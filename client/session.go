package client

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// closeReasonTimeout is how long, after a failed send, the reader may take to find out why.
const closeReasonTimeout = time.Second

// session is one attempt to join, and the connection that comes of it.
// The thinker is the goroutine that runs it.
type session struct {
	*bot
	conn    Conn
	began   time.Time
	mailbox mailbox
	unacked unacked

	// These are the reader's while it runs.
	checker        checker
	welcomed       func() bool // calls off the join timeout; false if it is too late
	joined         time.Time   // zero before the first Welcome
	played         time.Duration
	lastPing       time.Duration
	received, sent int64 // bytes already reported

	command protocol.Command // the thinker's
}

// run returns why the session ended, once the connection is closed and its reader gone.
func (s *session) run(ctx context.Context) error {
	s.began = time.Now()
	joining, cancel := context.WithTimeout(ctx, s.JoinTimeout)
	defer cancel()
	if err := s.join(joining); err != nil {
		return err
	}
	defer s.reportTraffic()
	defer context.AfterFunc(ctx, s.close)()
	s.welcomed = context.AfterFunc(joining, s.close)
	defer s.welcomed()
	s.checker = newChecker(s.conn, s.Hello.Kind)
	s.mailbox.ready = make(chan struct{}, 1)

	var readErr error
	readerGone := make(chan struct{})
	go func() {
		defer close(readerGone)
		readErr = s.read()
		if !s.joined.IsZero() {
			s.played = time.Since(s.joined)
		} else if joining.Err() != nil {
			readErr = fmt.Errorf("no welcome within %v: %w", s.JoinTimeout, joining.Err())
		}
		s.mailbox.close()
		s.close()
	}()

	err := s.think()
	ownFault := is[*PanicError](err) || errors.Is(err, errBadCommand)
	if err != nil && !ownFault && s.mailbox.awaitClose(closeReasonTimeout) {
		err = nil // a kick, say, shows first as a failed send
	}
	s.close()
	<-readerGone
	if err != nil {
		return err
	}
	return readErr
}

func (s *session) join(ctx context.Context) (err error) {
	defer catchPanic(&err, false)
	conn, err := s.Game.Join(ctx, s.Hello)
	if err == nil {
		s.conn = conn
	}
	return err
}

// close has no use for an error or a panic: the connection is over either way.
func (s *session) close() {
	defer func() { _ = recover() }()
	_ = s.conn.Close()
}

// read fills the mailbox until the connection fails.
func (s *session) read() (err error) {
	defer catchPanic(&err, false)
	for {
		message, err := s.conn.Receive()
		if err != nil {
			return err
		}
		if message, err = s.checker.admit(message); err != nil {
			return err
		}
		switch m := message.(type) {
		case *protocol.Welcome:
			err = s.takeWelcome(m)
		case *protocol.Roster:
			s.mailbox.putRoster(m)
			if s.Observer.Roster != nil {
				s.Observer.Roster(m)
			}
		case *protocol.Perception:
			err = s.takePerception(m)
		}
		if err != nil {
			return err
		}
		s.reportTraffic()
	}
}

func (s *session) takeWelcome(welcome *protocol.Welcome) error {
	if s.joined.IsZero() {
		if !s.welcomed() {
			return context.DeadlineExceeded
		}
		s.joined = time.Now()
		if s.Observer.Joined != nil {
			s.Observer.Joined(s.Hello.Name, s.joined.Sub(s.began))
		}
	}
	s.Hello.Resume = welcome.Resume
	s.unacked.forget()
	s.mailbox.putWelcome(welcome)
	if s.Observer.Welcome != nil {
		s.Observer.Welcome(welcome)
	}
	return nil
}

func (s *session) takePerception(perception *protocol.Perception) error {
	now := time.Now()
	if s.Observer.Perceived != nil {
		s.Observer.Perceived(perception, now)
	}
	if s.Observer.Latency != nil {
		s.reportLatency(perception.Ack, now)
		s.unacked.setPaused(perception.Phase == protocol.PhaseWait)
	}
	return s.mailbox.putPerception(perception, now)
}

func (s *session) reportLatency(ack int64, now time.Time) {
	if latest, noAck := pingTimeOf(s.conn); noAck {
		if latest != s.lastPing {
			s.lastPing = latest
			s.Observer.Latency(latest, LatencyPing)
		}
		return
	}
	for sent, ok := s.unacked.take(ack); ok; sent, ok = s.unacked.take(ack) {
		s.Observer.Latency(max(now.Sub(s.began)-sent, 0), LatencyAck)
	}
}

func (s *session) reportTraffic() {
	if meter, ok := s.conn.(Meter); ok && s.Observer.Traffic != nil {
		received, sent := meter.Traffic()
		s.Observer.Traffic(received-s.received, sent-s.sent)
		s.received, s.sent = received, sent
	}
}

func pingTimeOf(conn Conn) (latest time.Duration, noAck bool) {
	if pinger, ok := conn.(Pinger); ok {
		return pinger.PingTime()
	}
	return 0, false
}

// think answers batches. It returns nil when the reader has ended.
func (s *session) think() error {
	for {
		batch, arrived := s.mailbox.take()
		if batch == nil {
			return nil
		}
		answer := Answer{Tick: batch.Perception.Tick, Skipped: batch.Skipped}
		began := time.Since(s.began)
		if err := s.askMind(batch); err != nil {
			return err
		}
		recycle(batch)
		answer.Waited = began - arrived.Sub(s.began)
		answer.Thinking = time.Since(s.began) - began
		s.command.Tick = answer.Tick

		// Bots that heard of the same tick all think before any sends. Writes that
		// follow each other cost both ends less than writes that each wake the server.
		runtime.Gosched()
		if s.Observer.Answered != nil {
			s.Observer.Answered(answer)
		}
		if s.mailbox.newWorldWaits() {
			continue // the command is for a world that is gone
		}
		if s.Observer.Latency != nil {
			s.unacked.add(answer.Tick, time.Since(s.began))
		}
		if err := s.send(); err != nil {
			return err
		}
	}
}

func (s *session) askMind(batch *protocol.Batch) (err error) {
	defer catchPanic(&err, true)
	s.command = s.Mind.Think(batch)
	return nil
}

func (s *session) send() (err error) {
	defer catchPanic(&err, false)
	if err = s.conn.Send(&s.command); err != nil && is[*protocol.FormatError](err) {
		return fmt.Errorf("%w: %w", errBadCommand, err)
	}
	return err
}
