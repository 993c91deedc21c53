// Package fleet runs many bots in one process: it names them, starts and stops
// them by a schedule, logs their failures briefly, and measures the server.
package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/protocol"
)

const (
	scheduleInterval = 25 * time.Millisecond

	// leaveTimeout bounds the wait for bots to stop, as a mind may never return.
	leaveTimeout = 2 * time.Second

	// maxRejections is how many bots may be refused for good before any has joined.
	maxRejections = 10
)

// Fleet is a set of bots. It runs once, and its methods may be called concurrently.
type Fleet struct {
	options Options
	id      string // random
	namer   namer
	ramp    *rate.Limiter
	began   time.Time // Options.Start, unless the process came later
	ledger  *ledger
	lag     lagWatch
	log     *briefLog
	changed chan struct{} // holds one signal, that Run should look again

	mu            sync.Mutex
	schedule      schedule
	filler        *filler // the schedule, with Options.Fill
	slots         slots
	names, tokens pool
	requests      []guestRequest
	regrouper     regrouper
	sessions      int // bots started so far, without guests
	running       int // goroutines of bots, dismissed or not
	playing       int
	mostBots      int
	rejections    int    // bots that have stopped for good
	failure       string // why the first of those stopped
}

// New returns a fleet that is ready to run.
func New(options Options) *Fleet {
	options = options.withDefaults()
	f := &Fleet{
		options: options, id: strings.ToLower(rand.Text()), began: time.Now(),
		ramp: rate.NewLimiter(rate.Inf, 1), log: newBriefLog(options.Logger),
		changed: make(chan struct{}, 1), slots: slots{limit: options.Count},
		names: newPool(options.Names, options), tokens: newPool(options.Tokens, options),
	}
	if options.Start.After(f.began) {
		f.began = options.Start
	}
	f.lag.began = f.began
	f.ledger = newLedger(f.began, options.reportStages())
	f.namer = namer{prefix: options.Name, single: options.hasOneName()}
	if !options.Alone {
		f.namer.tag = f.id[:tagLength]
	}
	if options.Ramp > 0 && options.Stages == nil && options.Arrivals == 0 {
		f.ramp = rate.NewLimiter(rate.Limit(options.Ramp), 1)
	}
	f.schedule = f.newSchedule()
	return f
}

func (f *Fleet) newSchedule() schedule {
	switch o := &f.options; {
	case o.Fill > 0:
		f.filler = newFiller(o.Fill, o.Room != "", seedFor(o.Seed, f.id), f.log.warnOnce)
		return f.filler
	case o.Stages != nil:
		return stagedCount{o.Start, o.Stages}
	case o.Arrivals > 0:
		return &arrivals{start: f.began, perSecond: o.Arrivals, dropped: func(count int) {
			f.ledger.shard(0).update(func(t *report.Tally) { t.DroppedArrivals += int64(count) })
		}}
	}
	return fixedCount(f.options.Count)
}

// Run plays until its context ends or every bot has stopped for good. The bots have
// left when it returns.
func (f *Fleet) Run(until context.Context) {
	select {
	case <-until.Done():
		return
	case <-time.After(time.Until(f.began)):
	}
	// A deadline must not reach the sockets, where it would pass for the server's timeout.
	ctx, stop := context.WithCancel(context.WithoutCancel(until))
	var watcher sync.WaitGroup
	watcher.Go(func() { f.lag.run(ctx, f.ledger.shard(0)) })

	ticks := time.Tick(scheduleInterval)
	for until.Err() == nil && f.adjust(ctx) {
		select {
		case <-until.Done():
		case <-f.changed:
		case <-ticks:
		}
		if f.ledger.periodIsOver() {
			f.review()
			f.regroup()
		}
	}

	f.locked(func() {
		for _, b := range f.slots.bots() {
			f.dismiss(b)
		}
	})
	stop()
	f.awaitBots()
	watcher.Wait()
	f.ledger.closePeriod()
}

// adjust starts and stops bots as the schedule wants, and reports whether the run goes on.
func (f *Fleet) adjust(ctx context.Context) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.startGuests(ctx)
	count, leavers := f.schedule.wanted(time.Now(), &f.slots)
	for _, m := range leavers {
		f.options.Logger.Debug("making way", "bot", m.name)
		f.dismiss(f.slots.holders[m.index])
	}
	for _, b := range f.slots.highest(f.slots.count() - count) {
		f.dismiss(b)
	}
	index := 0
	for range min(count-f.slots.count(), f.slots.free()) {
		index = f.slots.lowestFree(index)
		f.startInSlot(ctx, index)
	}
	allRetired := f.slots.retired == f.slots.limit && f.slots.active() == 0
	return !allRetired && !f.credentialsRejected()
}

// credentialsRejected reports whether the bots that are still to come would send
// the same credentials, which have always been rejected. It needs the lock.
func (f *Fleet) credentialsRejected() bool {
	return f.mostBots == 0 && len(f.options.Tokens) <= 1 && f.rejections >= maxRejections
}

// startInSlot needs the lock.
func (f *Fleet) startInSlot(ctx context.Context, index int) {
	o := &f.options
	serial, replaces := index, false
	if o.hasSessions() {
		serial, replaces = f.sessions, index < len(f.slots.holders)
	}
	f.sessions++
	hello := protocol.Hello{
		Name: cmp.Or(f.names.take(index), f.namer.name(o.Share.Number(serial))),
		Team: o.Team, Room: o.Room, Token: f.tokens.take(index),
	}
	f.regrouper.redirect(index, &hello)
	b := f.newBot(member{index: index, serial: serial}, hello)
	b.mayRegroup = o.Team == "" && o.Fill == 0 && o.SeeksPartner != nil && o.SeeksPartner(o.Share.Number(index))
	f.slots.take(b)
	if replaces {
		f.start(ctx, b, 0)
	} else {
		f.start(ctx, b, f.ramp.Reserve().Delay())
	}
}

// start has a bot join after a delay. It needs the lock.
func (f *Fleet) start(ctx context.Context, b *bot, delay time.Duration) {
	ctx, b.stop = context.WithCancel(ctx)
	f.running++
	go func() {
		b.run(ctx, delay)
		f.locked(func() { f.release(b) })
	}()
}

// dismiss tells a bot to leave, and ends its measurements. It needs the lock,
// and may be called again.
func (f *Fleet) dismiss(b *bot) {
	if b.dismissed {
		return
	}
	b.stop()
	b.abandonJoin()
	f.setPlaying(b, false)
	b.meter.close()
	b.dismissed = true
	f.slots.dismiss(b)
}

// release takes back what a bot that has gone was given. It needs the lock.
func (f *Fleet) release(b *bot) {
	f.dismiss(b)
	f.running--
	if b.guest {
		return
	}
	f.slots.release(b)
	if !b.stoppedForGood {
		f.names.giveBack(b.hello.Name)
		f.tokens.giveBack(b.hello.Token)
	}
}

// setPlaying needs the lock.
func (f *Fleet) setPlaying(b *bot, playing bool) {
	if playing == b.playing() {
		return
	}
	if playing {
		b.joined = time.Now()
		f.playing++
	} else {
		b.joined, b.roster = time.Time{}, nil
		b.meter.disconnected(time.Now())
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
