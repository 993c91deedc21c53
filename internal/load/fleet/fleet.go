// Package fleet runs many bots in one process: it names and starts them, keeps
// a room filled, logs their troubles briefly, and measures the server.
package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/squadmate/squadmate/internal/load/report"
)

const (
	fillInterval = 100 * time.Millisecond

	// leaveTimeout bounds the wait for bots to stop, as a mind may never return.
	leaveTimeout = 2 * time.Second

	hopelessRefusals = 10
)

// Fleet is a set of bots. It runs once, and its methods may be called concurrently.
type Fleet struct {
	options Options
	id      string // random
	namer   namer
	ramp    *rate.Limiter
	began   time.Time
	ledger  *ledger
	lag     lagWatch
	journal *journal
	changed chan struct{} // holds one signal, that Run should look again

	mu         sync.Mutex
	bots       map[*member]*bot // those that have not been told to stop
	running    int              // goroutines of bots, stopped or not
	playing    int
	mostBots   int
	everJoined bool
	refusals   int          // bots that have stopped for good
	failure    string       // why the first bot stopped for good
	filler     *filler      // nil without Options.Fill
	companions []*companion // asked for and not yet started
}

// New returns a fleet that is ready to run.
func New(options Options) *Fleet {
	options = options.withDefaults()
	f := &Fleet{
		options: options, id: strings.ToLower(rand.Text()), began: time.Now(),
		ramp:   rate.NewLimiter(cmp.Or(rate.Limit(options.Ramp), rate.Inf), 1),
		ledger: newLedger(), journal: newJournal(options.Logger),
		changed: make(chan struct{}, 1), bots: map[*member]*bot{},
	}
	f.lag.began = f.began
	f.namer = namer{prefix: options.Name, single: options.Count == 1 && options.Fill == 0}
	if !options.Alone {
		f.namer.tag = f.id[:tagLength]
	}
	if options.Fill > 0 {
		f.filler = newFiller(options.Fill, f.seat(0), seedFor(options.Seed, f.id), f.journal.warnOnce)
	}
	return f
}

func (f *Fleet) seat(index int) seat {
	return seat{index: index, team: f.options.Team, room: f.options.Room}
}

// Run plays until its context ends or every bot has stopped for good. The bots have
// left when it returns.
func (f *Fleet) Run(until context.Context) {
	// A deadline must not reach the sockets, where it would pass for the server's timeout.
	ctx, stop := context.WithCancel(context.WithoutCancel(until))
	defer context.AfterFunc(until, stop)()
	var watcher sync.WaitGroup
	watcher.Go(func() { f.lag.run(ctx, f.ledger.shard(0)) })

	var fillTicks <-chan time.Time
	if f.filler != nil {
		fillTicks = time.Tick(fillInterval)
	} else {
		f.locked(func() {
			for index := range f.options.Count {
				f.start(ctx, f.seat(index))
			}
		})
	}
	seconds := time.Tick(time.Second)
	for ctx.Err() == nil && f.adjust(ctx) {
		select {
		case <-ctx.Done():
		case <-f.changed:
		case <-fillTicks:
		case <-seconds:
			f.review()
		}
	}

	stop()
	f.awaitBots()
	watcher.Wait()
	f.ledger.closePeriod()
}

// adjust starts and stops bots, and reports whether the run goes on.
func (f *Fleet) adjust(ctx context.Context) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.startCompanions(ctx)
	if f.filler == nil || f.filler.exhausted() {
		return len(f.bots) > 0 && !f.hopeless()
	}
	start, stop := f.filler.plan(time.Now(), f.members())
	for _, m := range stop {
		f.options.Logger.Debug("making way", "bot", m.name)
		f.remove(f.bots[m])
	}
	for _, s := range start {
		f.start(ctx, s)
	}
	return !f.hopeless()
}

// hopeless reports whether the bots that are still to come would say the hello
// that has only ever been refused. It needs the lock.
func (f *Fleet) hopeless() bool {
	return !f.everJoined && len(f.options.Tokens) <= 1 && f.refusals >= hopelessRefusals
}

// members returns the bots in the order of their seats. It needs the lock.
func (f *Fleet) members() []*member {
	members := make([]*member, 0, len(f.bots))
	for m := range f.bots {
		members = append(members, m)
	}
	slices.SortFunc(members, func(a, b *member) int { return cmp.Or(cmp.Compare(a.partner, b.partner), a.index-b.index) })
	return members
}

// start adds a bot, which joins when the ramp allows. It needs the lock.
func (f *Fleet) start(ctx context.Context, s seat) *bot {
	b := &bot{fleet: f, member: member{seat: s, name: f.namer.name(s)}, meter: meter{shard: f.ledger.shard(s.index), lag: &f.lag}}
	ctx, b.stop = context.WithCancel(ctx)
	f.bots[&b.member] = b
	f.running++
	go b.run(ctx, b.hello(), f.ramp.Reserve().Delay())
	return b
}

// remove tells a bot to leave. It needs the lock, and may be called again.
func (f *Fleet) remove(b *bot) {
	b.stop()
	f.setPlaying(b, false)
	delete(f.bots, &b.member)
}

// setPlaying needs the lock.
func (f *Fleet) setPlaying(b *bot, playing bool) {
	if playing == b.playing() || f.bots[&b.member] == nil {
		return
	}
	if playing {
		b.joined = time.Now()
		f.playing++
	} else {
		b.joined, b.roster = time.Time{}, nil
		f.playing--
	}
	f.mostBots = max(f.mostBots, f.playing)
	f.ledger.setPlaying(f.playing)
}

// locked makes a change under the lock, and has Run look at it.
func (f *Fleet) locked(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
	select {
	case f.changed <- struct{}{}:
	default:
	}
}

func (f *Fleet) awaitBots() {
	late := time.After(leaveTimeout)
	for {
		f.mu.Lock()
		running := f.running
		f.mu.Unlock()
		if running == 0 {
			return
		}
		select {
		case <-f.changed:
		case <-late:
			f.options.Logger.Warn("some bots did not stop in time", "bots", running)
			return
		}
	}
}

func (f *Fleet) review() {
	status := f.ledger.closePeriod()
	status.Elapsed = time.Since(f.began)
	status.Playing, status.Wanted = f.Bots()
	f.journal.review(status.Playing, status.Wanted)
	f.options.OnStatus(status)
}

// Bots returns how many bots are in the game, and how many want to be.
func (f *Fleet) Bots() (playing, wanted int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.playing, len(f.bots)
}

// Ready reports whether a bot is playing, or the room to fill needs none.
func (f *Fleet) Ready() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.playing > 0 || f.filler != nil && f.filler.standingBy
}

// Tally returns a copy of all that has been measured so far.
func (f *Fleet) Tally() *report.Tally { return f.ledger.tally() }

// Report returns the report of the run so far, not yet judged. The caller
// gives the process's Host, Server, Brain and Skill.
func (f *Fleet) Report(process report.Process) *report.Report {
	f.mu.Lock()
	process.ID, process.Seed, process.Bots, process.Failure = f.id, f.options.Seed, f.mostBots, f.failure
	if !f.everJoined {
		process.Failure = cmp.Or(f.failure, "no bot ever joined")
	}
	f.mu.Unlock()
	process.Started, process.Ended = f.began.UTC(), time.Now().UTC()
	return f.ledger.report(process)
}
