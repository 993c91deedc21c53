// Package logqueue keeps bots from waiting for their log, whose reader may have
// stopped reading.
package logqueue

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	maxQueued = 4096 // writes; a newer one is dropped

	// stallTimeout is how long one write may take before Flush gives up.
	stallTimeout = time.Second
)

// Queue does writes in order, on a goroutine that lasts while there are any.
type Queue struct {
	handler slog.Handler
	wrote   chan struct{} // holds one signal

	mu      sync.Mutex
	writes  []func()  // the first is under way
	began   time.Time // of that one
	dropped int
}

// New returns a queue that writes a log to handler.
func New(handler slog.Handler) *Queue { return &Queue{handler: handler, wrote: make(chan struct{}, 1)} }

// Logger returns a logger that never waits.
func (q *Queue) Logger() *slog.Logger { return slog.New(queuedHandler{q.handler, q}) }

// Do has write called after all that is queued, unless the queue is full.
func (q *Queue) Do(write func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.writes) >= maxQueued {
		q.dropped++
		return
	}
	q.writes = append(q.writes, write)
	if len(q.writes) == 1 {
		q.began = time.Now()
		go q.work(write)
	}
}

func (q *Queue) work(write func()) {
	for write != nil {
		write()
		write = q.next()
		select {
		case q.wrote <- struct{}{}:
		default:
		}
	}
}

// next takes the finished write off the queue. Once there is room, it adds a
// line that says how many were dropped.
func (q *Queue) next() func() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.writes = q.writes[1:]
	q.began = time.Now()
	if dropped := q.dropped; dropped > 0 && len(q.writes) <= maxQueued/2 {
		q.dropped = 0
		q.writes = append(q.writes, func() {
			slog.New(q.handler).Warn("the log was read too slowly, so lines were dropped", "lines", dropped)
		})
	}
	if len(q.writes) == 0 {
		return nil
	}
	return q.writes[0]
}

// Flush waits until the queue is empty, or a write stalls.
func (q *Queue) Flush() {
	for patience := q.patience(); patience > 0; patience = q.patience() {
		select {
		case <-q.wrote:
		case <-time.After(patience):
		}
	}
}

// patience returns how much longer to wait for the write that is under way, if any is.
func (q *Queue) patience() time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.writes) == 0 {
		return 0
	}
	return stallTimeout - time.Since(q.began)
}

type queuedHandler struct {
	slog.Handler
	queue *Queue
}

func (h queuedHandler) Handle(ctx context.Context, record slog.Record) error {
	record = record.Clone()
	h.queue.Do(func() { _ = h.Handler.Handle(ctx, record) }) // a log that fails has nowhere to say so
	return nil
}

func (h queuedHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return queuedHandler{h.Handler.WithAttrs(attrs), h.queue}
}

func (h queuedHandler) WithGroup(name string) slog.Handler {
	return queuedHandler{h.Handler.WithGroup(name), h.queue}
}
