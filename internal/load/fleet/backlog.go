package fleet

// backlog counts the perceptions that a mind has not got to, and tells those
// that it missed from those that came in a bunch, with which no mind could have
// kept up.
type backlog struct {
	waiting int // perceptions since the last one answered
	bunched int // of those, the ones that came on the heels of another
	counted int // misses that were counted while the mind was still busy
}

func (b *backlog) add(bunched bool) {
	b.waiting++
	if bunched {
		b.bunched++
	}
}

// overdue returns the new misses of a mind that is still busy, and may never answer.
func (b *backlog) overdue() (missed int) {
	const inHand = 2 // the one that the mind has, and the one that it will take next
	missed = max(b.waiting-inHand-b.bunched-b.counted, 0)
	b.counted += missed
	return missed
}

// answered takes a turn of the mind, which passed over some perceptions.
func (b *backlog) answered(skipped int) (missed, bunched int) {
	bunched = min(skipped, b.bunched)
	counted := min(skipped-bunched, b.counted)
	b.waiting -= skipped + 1
	b.bunched -= bunched
	b.counted -= counted
	if b.waiting <= 0 {
		*b = backlog{}
	}
	return skipped - bunched - counted, bunched
}
