package watch

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// Limits on the lines between two printings of the state.
const (
	maxLinesOfAKind = 5
	maxKinds        = 64
)

// mistakeMark starts a line about a mistake in the binding. Such lines are never left out.
const mistakeMark = "!!"

// Log gathers lines until [Log.Flush], so that a slow terminal never holds up
// the socket. It is safe for concurrent use, but for Perceived with itself.
type Log struct {
	items   int
	elapsed func() time.Duration
	roster  *protocol.Roster // Perceived's

	mu      sync.Mutex // taken after the connection's
	text    []byte
	counts  map[string]int // of each kind of line since the state was printed
	summary string         // of the newest perception
}

// NewLog returns a log that prints so many items of each collection, and starts
// each line with the time that elapsed gives.
func NewLog(items int, elapsed func() time.Duration) *Log {
	return &Log{items: items, elapsed: elapsed, counts: map[string]int{}}
}

func (l *Log) add(kind, line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.counts[kind]; !known && kind != mistakeMark && len(l.counts) >= maxKinds {
		kind = "other"
	}
	l.counts[kind]++
	if l.counts[kind] <= maxLinesOfAKind || kind == mistakeMark {
		l.text = fmt.Appendf(l.text, "%6.2fs %s\n", l.elapsed().Seconds(), line)
	}
}

// Mistake adds mistakes in the binding, one to a line.
func (l *Log) Mistake(problems string) {
	for problem := range strings.SplitSeq(problems, "\n") {
		l.add(mistakeMark, mistakeMark+" "+problem)
	}
}

// Message adds a message from or to the game.
func (l *Log) Message(outgoing bool, message transport.Message) {
	kind := "<- " + describeValue(message.Type)
	if outgoing {
		kind = "-> " + describeValue(message.Type)
	}
	if outgoing && message.Ack != 0 {
		kind = "-> acknowledgement"
	}
	args := make([]string, len(message.Args))
	for i, arg := range message.Args {
		args[i] = describeValue(arg)
	}
	l.add(kind, strings.TrimSpace(kind+" "+strings.Join(args, ", ")))
}

// Perceived adds what the binding tells the bot.
func (l *Log) Perceived(message protocol.Message) {
	switch m := message.(type) {
	case *protocol.Welcome:
		l.add("=> welcome", "=> "+describeWelcome(m))
	case *protocol.Roster:
		l.roster = m
		l.add("=> roster", "=> "+describeRoster(m))
	case *protocol.Perception:
		for i := range m.Events {
			l.add("=> "+string(m.Events[i].Type), "=> "+describeEvent(&m.Events[i], l.roster))
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.summary = describePerception(m)
	}
}

// State adds the game's state and what is kept, with the entities made from them.
func (l *Log) State(session *engine.Session) {
	drawing := newOutline(l.items)
	session.Sources(drawing.annotate)
	if state := session.State(); state != nil {
		drawing.add("state", state)
	}
	if kept := session.Kept(); len(kept) > 0 {
		drawing.add("kept", kept)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, kind := range slices.Sorted(maps.Keys(l.counts)) {
		if more := l.counts[kind] - maxLinesOfAKind; more > 0 && kind != mistakeMark {
			l.text = fmt.Appendf(l.text, "        %s and %d more\n", kind, more)
		}
	}
	clear(l.counts)
	l.text = fmt.Appendf(l.text, "\n%s=> %s\n\n", drawing, cmp.Or(l.summary, "no perception yet"))
}

// Flush writes the lines gathered so far, without the secrets.
func (l *Log) Flush(out io.Writer, secrets ...string) error {
	l.mu.Lock()
	text := l.text
	l.text = nil
	l.mu.Unlock()
	if len(text) == 0 {
		return nil
	}
	_, err := io.WriteString(out, transport.Redact(string(text), secrets...))
	return err
}
