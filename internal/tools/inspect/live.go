// Package inspect serves the inspector: a page that shows what a bot believes
// and why it acts, live or from a recording.
//
// A browser asks for one frame at a time. A live bot makes it between two
// ticks and hands it over, so it does no work while nobody asks and never
// waits for a browser.
package inspect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// maxWaiting is how many requests may queue for one bot, which answers one in a tick.
	maxWaiting = 4
	// tickTimeout is how long a request waits for the bot's next tick.
	tickTimeout = 1500 * time.Millisecond
)

// Live is the inspector of running bots. Its zero value has none yet.
type Live struct {
	mu       sync.Mutex
	probes   map[int]*Probe
	lastID   int
	topLevel map[*brain.Definition][]topLevelNote // shared by the bots of a brain
	texts    internTable
}

// Handler serves the page and its data to those whom access lets in.
func (l *Live) Handler(access Access) http.Handler { return newHandler(l, access) }

// Probe connects one bot to the inspector. Its exported methods are for the
// goroutine that the bot thinks on.
type Probe struct {
	next  client.Mind
	inbox atomic.Pointer[inbox] // nil until a browser asks about this bot; set under live.mu
	observer
	live    *Live
	id      int
	sortKey string
}

// inbox carries browsers' requests to one bot.
type inbox struct {
	requests chan request
	closed   chan struct{}
}

type request struct {
	abandoned <-chan struct{}
	view      view
	answer    chan<- *frame // has room for the one answer
}

// Add lists a bot until its probe is closed.
func (l *Live) Add(name string, def *brain.Definition, mind *brain.Mind) *Probe {
	p := &Probe{live: l, sortKey: naturalKey(name), observer: observer{name: name, def: def, mind: mind, timeline: timeline{texts: &l.texts}}}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.probes == nil {
		l.probes = map[int]*Probe{}
		l.topLevel = map[*brain.Definition][]topLevelNote{}
	}
	if _, known := l.topLevel[def]; !known {
		l.topLevel[def] = topLevelNotes(def)
	}
	p.topLevel = l.topLevel[def]
	l.lastID++
	p.id = l.lastID
	l.probes[l.lastID] = p
	return p
}

var digits = regexp.MustCompile(`\d+`)

// naturalKey puts each number's length before it, so that qa-9 sorts before qa-10.
func naturalKey(name string) string {
	return digits.ReplaceAllStringFunc(strings.ToLower(name), func(number string) string { return fmt.Sprintf("%02d%s", len(number), number) })
}

// Wrap returns a mind that thinks with next, which must be or wrap the mind that was added.
func (p *Probe) Wrap(next client.Mind) client.Mind {
	p.next = next
	return p
}

// Think passes the batch on, and then makes a frame if a browser waits for one.
func (p *Probe) Think(batch *protocol.Batch) protocol.Command {
	command := p.think(p.next, batch)
	in := p.inbox.Load()
	for in != nil && len(in.requests) > 0 {
		if r := <-in.requests; !r.isAbandoned() {
			r.answer <- p.capture(r.view, &command)
			break
		}
	}
	return command
}

func (r request) isAbandoned() bool {
	select {
	case <-r.abandoned:
		return true
	default:
		return false
	}
}

// Note adds one of the mind's notes to the timeline.
func (p *Probe) Note(note brain.Note) { p.note(note) }

// Close takes the bot off the list. It never fails.
func (p *Probe) Close() error {
	p.live.mu.Lock()
	defer p.live.mu.Unlock()
	if in := p.inbox.Load(); in != nil && p.live.probes[p.id] != nil {
		close(in.closed)
	}
	delete(p.live.probes, p.id)
	return nil
}

func (p *Probe) botInfo() botInfo { return newBotInfo(p.name, p.def) }

// frame waits for the bot's next tick. If none comes, the frame has only a timeline.
func (p *Probe) frame(ctx context.Context, v view, _ int) (*frame, error) {
	ctx, cancel := context.WithTimeout(ctx, tickTimeout)
	defer cancel()
	in := p.inbox.Load()
	answer := make(chan *frame, 1)
	queue := in.requests // nil once the request is queued
	for {
		select {
		case queue <- request{ctx.Done(), v, answer}:
			queue = nil
		case f := <-answer:
			f.finish()
			return f, nil
		case <-in.closed:
			return nil, errNoSuchBot
		case <-ctx.Done():
			return &frame{Timeline: p.timeline.newestFirst()}, nil
		}
	}
}

// find gives the bot an inbox, if it has none.
func (l *Live) find(id int) (inspectedBot, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p, ok := l.probes[id]
	if ok && p.inbox.Load() == nil {
		p.inbox.Store(&inbox{make(chan request, maxWaiting), make(chan struct{})})
	}
	return p, ok
}

func (l *Live) list(match string) botList {
	l.mu.Lock()
	probes := slices.Collect(maps.Values(l.probes))
	l.mu.Unlock()

	r := botList{Total: len(probes), Bots: []summary{}}
	match = strings.ToLower(match)
	probes = slices.DeleteFunc(probes, func(p *Probe) bool {
		return !strings.Contains(strings.ToLower(p.name), match) && !strings.Contains(strings.ToLower(p.def.Name()), match)
	})
	// An exact match comes first, so that a link to bot-1 finds it among a thousand like it.
	sortKey := func(p *Probe) string {
		if strings.EqualFold(p.name, match) {
			return ""
		}
		return p.sortKey
	}
	slices.SortFunc(probes, func(a, b *Probe) int { return cmp.Or(cmp.Compare(sortKey(a), sortKey(b)), cmp.Compare(a.id, b.id)) })
	r.Matching = len(probes)
	for _, p := range probes[:min(len(probes), maxListed)] {
		r.Bots = append(r.Bots, p.summary(p.id))
	}
	return r
}
