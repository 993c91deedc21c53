package live

import "time"

// lockPeriods is for how many periods patches are awaited, after two came one period apart.
const lockPeriods = 4

// pacer makes steady ticks out of patches, which come only when something has
// changed. Each tick has a window, and falls on the first patch in it, so that no
// news waits; with no patch it falls at the window's end. The window is narrower
// than a period, or a load test would take our own unevenness for missing ticks.
type pacer struct {
	period    time.Duration
	tick      int64
	due       time.Time // of the next tick
	lastPatch time.Time
	lockEnds  time.Time
}

// opens returns the start of the next tick's window.
func (p *pacer) opens() time.Time { return p.due.Add(-p.period / 2) }

// closes returns the time at which the next tick falls, patch or not.
func (p *pacer) closes() time.Time {
	if p.due.Before(p.lockEnds) {
		return p.due.Add(p.period / 3)
	}
	return p.due
}

// patched notes a patch, and reports whether the next tick falls on it.
func (p *pacer) patched(now time.Time) bool {
	gap := now.Sub(p.lastPatch)
	p.lastPatch = now
	// Patches at about the tick rate pull the windows round them. On a window's
	// edge they would give two ticks at once, and then one with no news.
	if off := now.Sub(p.due) % p.period; (gap-p.period).Abs() < p.period/5 && !p.due.IsZero() {
		if off.Abs() > p.period/2 {
			off -= p.period * (off / off.Abs())
		}
		p.due = p.due.Add(off / 8)
		p.lockEnds = now.Add(lockPeriods * p.period)
	}
	return !now.Before(p.opens())
}

// advance returns the number of the tick that falls now. Ticks that the process
// slept through are skipped, so game time keeps up with the clock.
func (p *pacer) advance(now time.Time) int64 {
	if p.due.IsZero() {
		p.due = now
	}
	ticks := 1 + max(now.Sub(p.closes())/p.period, 0)
	p.tick += int64(ticks)
	p.due = p.due.Add(ticks * p.period)
	return p.tick
}
