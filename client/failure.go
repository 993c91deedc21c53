package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"runtime/debug"
	"time"

	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// Failure is the end of an attempt to join, or of a connection.
type Failure struct {
	Cause  Cause
	Err    error
	Joined bool          // the bot had been welcomed: this is a disconnect
	Final  bool          // Run now returns Err
	Retry  time.Duration // the wait before the next attempt
}

// Cause sorts failures into a few kinds, fit for a metric's label.
type Cause string

// The causes. The last three lie with the bot's own process. More may be added.
const (
	CauseUnreachable Cause = "unreachable" // no connection could be made
	CauseTLS         Cause = "tls"         // such as an unknown authority
	CauseHTTP        Cause = "http"        // the upgrade was turned down
	CauseRefused     Cause = "refused"     // the error is a *protocol.Error
	CauseTimeout     Cause = "timeout"     // joining or sending took too long
	CauseSilent      Cause = "silent"      // not even a pong arrived
	CauseClosed      Cause = "closed"      // by the server, with a close frame
	CauseLost        Cause = "lost"        // the connection broke in any other way
	CauseBadFrame    Cause = "bad_frame"   // the error is a *protocol.FormatError

	CauseOverflow   Cause = "overflow"    // the mind fell too far behind
	CauseBadCommand Cause = "bad_command" // the mind's answer cannot be sent
	CausePanic      Cause = "panic"       // the error is a *PanicError
)

var (
	errOverflow   = errors.New("the mind fell too far behind")
	errBadCommand = errors.New("the mind's command cannot be sent")
)

// PanicError is a panic that was stopped from ending the process. One in a
// [Mind] ends that bot; one in a [Game] or [Conn] ends that connection.
type PanicError struct {
	Value  any
	Stack  string
	inMind bool
}

// Error returns the panic's value, without the stack.
func (e *PanicError) Error() string {
	if e.inMind {
		return fmt.Sprintf("the mind panicked: %v", e.Value)
	}
	return fmt.Sprintf("the connection panicked: %v", e.Value)
}

// catchPanic must be deferred itself.
func catchPanic(err *error, inMind bool) {
	if value := recover(); value != nil {
		*err = &PanicError{Value: value, Stack: string(debug.Stack()), inMind: inMind}
	}
}

// classify returns err as a failure whose Retry is the least that the server asked for.
func classify(err error, joined, connected bool) Failure {
	failure := Failure{Cause: causeOf(err, connected), Err: err, Joined: joined}
	if refusal, ok := errors.AsType[*protocol.Error](err); ok {
		failure.Final = refusal.Final()
		if refusal.RetryAfter > 0 {
			failure.Retry = time.Duration(min(refusal.RetryAfter, maxRetryAfter.Seconds()) * float64(time.Second))
		}
	} else if status, ok := errors.AsType[*socket.StatusError](err); ok {
		failure.Final, failure.Retry = status.Final(), min(status.RetryAfter, maxRetryAfter)
	} else if panicked, ok := errors.AsType[*PanicError](err); ok {
		failure.Final = panicked.inMind
	}
	return failure
}

func causeOf(err error, connected bool) Cause {
	network, isNetwork := errors.AsType[net.Error](err)
	switch {
	case is[*PanicError](err):
		return CausePanic
	case errors.Is(err, errOverflow):
		return CauseOverflow
	case errors.Is(err, errBadCommand):
		return CauseBadCommand
	case is[*protocol.Error](err):
		return CauseRefused
	case is[*protocol.FormatError](err):
		return CauseBadFrame
	case is[*socket.StatusError](err):
		return CauseHTTP
	case is[*socket.CloseError](err):
		return CauseClosed
	case errors.Is(err, socket.ErrSilent):
		return CauseSilent
	case is[*tls.CertificateVerificationError](err), is[tls.RecordHeaderError](err):
		return CauseTLS
	case errors.Is(err, context.DeadlineExceeded), isNetwork && network.Timeout():
		return CauseTimeout
	case connected:
		return CauseLost
	}
	return CauseUnreachable
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
