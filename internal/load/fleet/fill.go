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

	// A process that has no bot in the room looks again after about this long.
	// It looks less often when it saw other bots, whose process will refill.
	lookInterval          = 8 * time.Second
	lookIntervalAmongBots = 45 * time.Second
)

// filler keeps one room at a number of players.
//
// Processes that fill the same room agree through the roster alone. The one
// that leads adds bots, and all pick the same bots to leave. Bots of a process
// that does not fill do neither, so a filler acts out of turn once its patience
// is over; that differs between processes, so the others see it act.
type filler struct {
	target   int
	template seat
	dice     *rand.Rand
	patience time.Duration
	warn     func(message string)

	room       string
	roomKnown  bool
	retired    []int           // indices that the server refused for good
	left       map[string]bool // our bots that have left, while the roster lists them
	nextLook   time.Time
	standingBy bool // all its bots have made way, and the server has not failed since

	// What it remembers of the room while it has a bot there.
	present   map[string]bool // nil before the first census
	extra     map[string]bool // bots that came when the room was full
	vacated   []time.Time     // seats given up less than refillDelay ago
	since     time.Time       // the last change that was not our own bot arriving
	outOfTurn bool
}

func newFiller(target int, template seat, seed uint64, warn func(string)) *filler {
	dice := rand.New(rand.NewPCG(seed, 0))
	return &filler{
		target: target, template: template, dice: dice, warn: warn,
		patience: time.Second + time.Duration(dice.Int64N(int64(1500*time.Millisecond))),
		left:     map[string]bool{}, extra: map[string]bool{},
	}
}

// exhausted reports whether every bot that it could start has been refused.
func (f *filler) exhausted() bool { return len(f.retired) >= f.target }

// failed takes note of a failure, and reports whether the room was to blame.
// A room that we chose is given up when none of ours is left in it and it
// cannot be joined, since it may be gone.
func (f *filler) failed(members []*member, full bool) (roomGone bool) {
	if full || eldest(members, f.room) != nil {
		return false
	}
	roomGone = f.roomKnown && f.room != "" && f.template.room == ""
	f.room, f.roomKnown, f.standingBy = "", false, false
	return roomGone
}

// plan is asked after each change, and ten times a second.
func (f *filler) plan(now time.Time, members []*member) (start []seat, stop []*member) {
	if i := slices.IndexFunc(members, (*member).playing); i >= 0 && !f.roomKnown {
		f.room, f.roomKnown = members[i].inRoom, true
	}
	var inside []*member
	for _, m := range members {
		if m.playing() && m.inRoom != f.room {
			stop = append(stop, m)
		} else {
			inside = append(inside, m)
		}
	}

	eye := eldest(inside, f.room)
	switch {
	case eye == nil:
		f.present = nil
		if len(inside) == 0 && len(stop) == 0 && !now.Before(f.nextLook) {
			start = f.seats(1, members)
		}
	case eye.roster != nil:
		var leaving []*member
		start, leaving = f.balance(now, eye.roster, inside)
		stop = append(stop, leaving...)
	case now.Sub(eye.joined) >= rosterWait:
		f.warn("the server sends no roster, so BOT_FILL counts only this process's bots")
		start = f.seats(f.target-len(inside), members)
	}
	if len(stop) > 0 && len(stop) == len(members) {
		f.lookLater(now, eye, members)
	}
	return start, stop
}

func (f *filler) balance(now time.Time, roster *protocol.Roster, members []*member) (start []seat, stop []*member) {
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

	if len(room) < target {
		return f.seats(f.wanted(now, room, target, members), members), nil
	}
	f.outOfTurn = false
	for _, m := range members {
		if !m.playing() && !room.has(m) && m.partner == "" {
			stop = append(stop, m) // its seat was taken while it was on its way
		}
	}
	impatient := now.Sub(f.since) >= f.patience
	for _, o := range room.leavers(len(room)-target, f.extra, func(o occupant) bool {
		return o.ours == nil && !impatient || o.ours != nil && o.ours.partner == ""
	}) {
		if o.ours != nil {
			stop, f.left[o.Name] = append(stop, o.ours), true
		}
	}
	return nil, stop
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
		if f.present[o.Name] || first && o.ours == nil {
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

// wanted returns how many bots to start now, in a room that is short of players.
func (f *filler) wanted(now time.Time, room census, target int, members []*member) int {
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

// seats returns up to count seats that no member has.
func (f *filler) seats(count int, members []*member) (seats []seat) {
	if count <= 0 {
		return nil
	}
	taken := slices.Clone(f.retired)
	for _, m := range members {
		if m.partner == "" {
			taken = append(taken, m.index)
		}
	}
	for range count {
		next := f.template
		if next.index = freeIndex(taken); next.index >= f.target {
			break
		}
		seats, taken = append(seats, next), append(taken, next.index)
	}
	return seats
}

// lookLater sets when to send a bot again, as the last ones leave.
func (f *filler) lookLater(now time.Time, eye *member, members []*member) {
	interval := lookInterval
	if eye != nil && eye.roster != nil && slices.ContainsFunc(takeCensus(eye.roster, members, f.left), func(o occupant) bool {
		return o.ours == nil && o.isBot()
	}) {
		interval = lookIntervalAmongBots
	}
	f.standingBy = true
	f.nextLook = now.Add(interval*3/4 + time.Duration(f.dice.Int64N(int64(interval/2))))
}
