package colyseus

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/binding/display"
	"github.com/squadmate/squadmate/protocol"
)

// Limits on what Watch prints between two showings of the state.
const (
	maxLinesOfAKind = 5
	maxKinds        = 64
)

// mistakeMark starts a line about a mistake in the binding. Such lines are never cut.
const mistakeMark = "!!"

// WatchOptions say where to watch, as whom, and how much to print.
type WatchOptions struct {
	Options                // its Logger is not used
	Hello   protocol.Hello // the watcher's name, team, room and token
	Every   time.Duration  // between two showings of the state; the default is 2 s
	Items   int            // shown of each collection; the default is 12
	Once    bool           // return after the first showing
}

// Watch joins as a player who stands still, and prints the room's state and
// messages with what b makes of them. A binding needs only its version and
// room type for this, and its mistakes are printed and do not end the watch.
// It returns nil when ctx ends, and an error if it cannot join, loses the room
// or cannot write. Only the calling goroutine writes to out, in whole lines. The
// text is for people, and may change in any release.
func Watch(ctx context.Context, b *Binding, out io.Writer, options WatchOptions) error {
	if options.Every < 0 || options.Items < 0 {
		return fmt.Errorf("watch options Every (%v) and Items (%d) must not be negative", options.Every, options.Items)
	}
	g, err := newGame(b, options.Options)
	if err != nil {
		return err
	}
	r, err := g.enter(ctx, &options.Hello)
	if err != nil {
		return unlessEnded(ctx, err)
	}
	w := &watcher{out: out, items: cmp.Or(options.Items, 12), token: options.Hello.Token, began: time.Now(), counts: map[string]int{}}
	w.note("join", fmt.Sprintf("joined room %q at %s as session %q", r.ID, g, r.Session))
	if err := g.checkState(r); err != nil {
		for mistake := range strings.SplitSeq(err.Error(), "\n") {
			w.noteMistake(mistake)
		}
	}
	w.conn = newConn(g, r, options.Hello, true, w.noteMistake)
	w.conn.overhear = w.noteMessage
	w.conn.start()
	var answering sync.WaitGroup
	answering.Go(w.answer)
	defer answering.Wait()
	defer w.conn.Close()
	return w.print(ctx, cmp.Or(options.Every, 2*time.Second), options.Once)
}

func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// watcher gathers lines, so that a slow terminal never holds up the socket.
type watcher struct {
	conn  *conn
	out   io.Writer
	items int
	token string
	began time.Time

	mu      sync.Mutex // taken after the connection's
	lines   []byte
	counts  map[string]int // of each kind of line since the last showing
	summary string         // of the newest perception
}

func (w *watcher) note(kind, line string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, known := w.counts[kind]; !known && kind != mistakeMark && len(w.counts) >= maxKinds {
		kind = "other"
	}
	if w.counts[kind]++; w.counts[kind] <= maxLinesOfAKind || kind == mistakeMark {
		w.lines = fmt.Appendf(w.lines, "%6.2fs %s\n", time.Since(w.began).Seconds(), withoutToken(line, w.token))
	}
}

func (w *watcher) noteMistake(problem string) { w.note(mistakeMark, mistakeMark+" "+problem) }

func (w *watcher) noteMessage(outgoing bool, messageType, payload any) {
	kind := "<- " + display.Value(messageType)
	if outgoing {
		kind = "-> " + display.Value(messageType)
	}
	w.note(kind, kind+" "+display.Value(payload))
}

// answer plays the part of a mind that wants nothing.
func (w *watcher) answer() {
	var roster *protocol.Roster
	for {
		message, err := w.conn.Receive()
		switch m := message.(type) {
		case *protocol.Welcome:
			w.note("=> welcome", "=> "+display.Welcome(m))
		case *protocol.Roster:
			roster = m
			w.note("=> roster", "=> "+display.Roster(m))
		case *protocol.Perception:
			for i := range m.Events {
				w.note("=> "+string(m.Events[i].Type), "=> "+display.Event(&m.Events[i], roster))
			}
			w.mu.Lock()
			w.summary = display.Perception(m)
			w.mu.Unlock()
			err = w.conn.Send(&protocol.Command{Tick: m.Tick})
		}
		if err != nil {
			return
		}
	}
}

func (w *watcher) print(ctx context.Context, every time.Duration, once bool) error {
	flushes, showing := time.NewTicker(100*time.Millisecond), time.NewTimer(min(every, time.Second))
	defer flushes.Stop()
	defer showing.Stop()
	for {
		var ended error
		done := false
		select {
		case <-flushes.C:
		case <-showing.C:
			w.show()
			showing.Reset(every)
			done = once
		case <-ctx.Done():
			done = true
		case <-w.conn.failed:
			w.show() // a room that hangs up on a binding's first message has still sent its state
			done, ended = true, w.conn.err
		}
		if err := w.flush(); err != nil || done {
			return cmp.Or(ended, err)
		}
	}
}

func (w *watcher) show() {
	c := w.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	tree := display.NewTree(w.items)
	c.seat.Sources(tree.Annotate)
	if c.room.State != nil {
		tree.Add("state", c.room.State.Root())
	}
	if kept := c.seat.Kept(); len(kept) > 0 {
		tree.Add("kept", kept)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, kind := range slices.Sorted(maps.Keys(w.counts)) {
		if more := w.counts[kind] - maxLinesOfAKind; more > 0 && kind != mistakeMark {
			w.lines = fmt.Appendf(w.lines, "        %s and %d more\n", kind, more)
		}
	}
	clear(w.counts)
	w.lines = fmt.Appendf(w.lines, "\n%s=> %s\n\n", withoutToken(tree.String(), w.token), cmp.Or(w.summary, "no perception yet"))
}

func (w *watcher) flush() error {
	w.mu.Lock()
	lines := w.lines
	w.lines = nil
	w.mu.Unlock()
	if len(lines) == 0 {
		return nil
	}
	_, err := w.out.Write(lines)
	return err
}
