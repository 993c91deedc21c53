package fleet

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

const (
	refillDelay = 3 * time.Second

	// gatherTime lets the first bots of processes that start together all arrive.
	gatherTime = 500 * time.Millisecond

	// rosterWait is how long a server may take to send its first roster.
	rosterWait = 2 * time.Second

	// A process that has no bot in the room looks again within this time. It looks
	// less often when it saw the bots of two others, each of which can refill.
	lookInterval          = 8 * time.Second
	lookIntervalAmongBots = time.Minute

	// A filler's patience is drawn from this range.
	minPatience, maxPatience = time.Second, 2500 * time.Millisecond

	// lastBotDelay lets every process that has two bots make way before one gives up its last.
	lastBotDelay = maxPatience + 500*time.Millisecond
)

// filler keeps one room at a number of players.
//
// Processes that fill the same room agree through the roster alone. The one
// that leads adds bots, and all pick the same bots to leave. Bots of a process
// that does not fill do neither, so a filler acts out of turn once its patience
// is over; that differs between processes, so the others see it act. Each keeps
// a bot in the room if it can, through which it sees at once when another is lost.
type filler struct {
	target    int
	fixedRoom bool // the user named the room
	random    *rand.Rand
	patience  time.Duration
	warn      func(message string)

	room       string
	roomKnown  bool
	left       map[string]bool // our bots that have left, while the roster lists them
	nextLook   time.Time
	standingBy bool // all its bots have made way, and the server has not failed since
	everNeeded bool // one of its bots has had a seat to keep

	// What it remembers of the room while it has a bot there.
	present   map[string]bool // nil before the first census
	extra     map[string]bool // bots that came when the room was full
	vacated   []time.Time     // seats given up less than refillDelay ago
	since     time.Time       // the last change that was not our own bot arriving
	outOfTurn bool
}

func newFiller(target int, fixedRoom bool, seed uint64, warn func(string)) *filler {
	random := rand.New(rand.NewPCG(seed, 0))
	return &filler{
		target: target, fixedRoom: fixedRoom, random: random, warn: warn,
		patience: minPatience + time.Duration(random.Int64N(int64(maxPatience-minPatience))),
		left:     map[string]bool{}, extra: map[string]bool{},
	}
}

// failed takes note of a failure, and reports whether the room was to blame.
// A room that we chose is given up when none of ours is left in it and it
// cannot be joined, since it may be gone.
func (f *filler) failed(members []*member, full bool) (roomGone bool) {
	if full || eldest(members, f.room) != nil {
		return false
	}
	roomGone = f.roomKnown && f.room != "" && !f.fixedRoom
	f.room, f.roomKnown, f.standingBy = "", false, false
	return roomGone
}

func (f *filler) wanted(now time.Time, present *slots) (count int, leavers []*member) {
	more, leavers := f.plan(now, present.members())
	return present.count() - len(leavers) + max(more, 0), leavers
}

// plan returns how many bots to add, and which to take out.
func (f *filler) plan(now time.Time, members []*member) (more int, leavers []*member) {
	if i := slices.IndexFunc(members, (*member).playing); i >= 0 && !f.roomKnown {
		f.room, f.roomKnown = members[i].room, true
	}
	var inside []*member
	for _, m := range members {
		if !m.playing() || m.room == f.room {
			inside = append(inside, m)
		} else if !m.guest {
			leavers = append(leavers, m)
		}
	}

	observer := eldest(inside, f.room)
	switch {
	case observer == nil:
		f.present = nil
		if len(inside)+len(leavers) == 0 && !now.Before(f.nextLook) {
			more = 1
		}
	case observer.roster != nil:
		var surplus []*member
		more, surplus = f.balance(now, observer.roster, inside)
		leavers = append(leavers, surplus...)
	case now.Sub(observer.joined) >= rosterWait:
		f.warn("the server sends no roster, so BOT_FILL counts only this process's bots")
		f.everNeeded = true
		more = f.target - len(inside)
	}
	if len(leavers) > 0 && len(leavers) == len(members) {
		f.lookLater(now, observer, members)
	}
	return more, leavers
}

func (f *filler) balance(now time.Time, roster *protocol.Roster, members []*member) (more int, leavers []*member) {
	target := f.target
	if roster.Seats > 0 && roster.Seats <= target {
		f.warn("BOT_FILL leaves no seat free, so nobody can join for a bot to make way")
		target = roster.Seats
	}
	maps.DeleteFunc(f.left, func(name string, _ bool) bool {
		return !slices.ContainsFunc(roster.Players, func(p protocol.Player) bool { return p.Name == name })
	})
	room := takeCensus(roster, members, f.left)
	f.noteChanges(now, room, target)
	f.everNeeded = f.everNeeded || len(room) <= target

	if len(room) < target {
		return f.shortfall(now, room, target, members), nil
	}
	f.outOfTurn = false
	for _, m := range members {
		if !m.playing() && !room.has(m) && !m.guest {
			leavers = append(leavers, m) // its seat was taken while it was on its way
		}
	}
	for _, m := range f.surplus(now, room, target) {
		f.left[m.name] = true
		leavers = append(leavers, m)
	}
	return 0, leavers
}

// surplus returns our bots that are to make way now.
func (f *filler) surplus(now time.Time, room census, target int) (leavers []*member) {
	waited := now.Sub(f.since)
	ours, theirs := room.bots()
	spare := ours
	if theirs >= 2 && (ours > 1 || waited < lastBotDelay) {
		spare--
	} else if theirs >= 2 {
		waited -= lastBotDelay
	}
	mayLeave := func(o occupant) bool {
		if o.ours == nil {
			return waited < f.patience
		}
		return !o.ours.guest
	}
	for _, o := range room.leavers(len(room)-target, f.extra, mayLeave) {
		if o.ours != nil && len(leavers) < spare {
			leavers = append(leavers, o.ours)
		}
	}
	return leavers
}

// noteChanges compares the room with the last census.
func (f *filler) noteChanges(now time.Time, room census, target int) {
	first := f.present == nil
	if first {
		f.since, f.vacated, f.outOfTurn = now, nil, false
		clear(f.extra)
	}
	present := make(map[string]bool, len(room))
	for _, o := range room {
		present[o.Name] = true
		if f.present[o.Name] || first && room.cameBeforeOurs(o) {
			continue
		}
		f.extra[o.Name] = o.isBot() && len(room) > target
		if o.ours == nil {
			f.since, f.outOfTurn = now, false
		}
	}
	if len(present) < len(f.present) {
		f.since = now
	}
	for range min(len(f.present), target) - len(present) {
		f.vacated = append(f.vacated, now)
	}
	f.vacated = slices.DeleteFunc(f.vacated, func(at time.Time) bool { return now.Sub(at) >= refillDelay })
	maps.DeleteFunc(f.extra, func(name string, extra bool) bool { return !extra || !present[name] || len(room) <= target })
	f.present = present
}

// shortfall returns how many bots to start now, in a room that is short of players.
func (f *filler) shortfall(now time.Time, room census, target int, members []*member) int {
	open := target - len(room) - len(f.vacated)
	switch waited := now.Sub(f.since); {
	case f.outOfTurn:
	case room.ledByUs():
		if now.Sub(eldest(members, f.room).joined) < gatherTime {
			return 0
		}
	case open <= 0:
		f.since = now // patience starts when the leader should have acted
		return 0
	case waited < f.patience:
		return 0
	default:
		f.outOfTurn = true
	}
	onTheirWay := 0
	for _, m := range members {
		if !room.has(m) {
			onTheirWay++
		}
	}
	// A third at a time, so that others who are joining overfill it by little.
	return (open+2)/3 - onTheirWay
}

// lookLater sets when to send a bot again, as the last ones leave.
func (f *filler) lookLater(now time.Time, observer *member, members []*member) {
	interval := lookInterval
	if observer != nil && observer.roster != nil {
		room := takeCensus(observer.roster, members, f.left)
		ours, theirs := room.bots()
		people := len(room) - ours - theirs
		if staying := min(theirs, f.target-people); staying >= 2 {
			interval = lookIntervalAmongBots
		}
	}
	f.standingBy = true
	f.nextLook = now.Add(interval - time.Duration(f.random.Int64N(int64(interval/4))))
}
