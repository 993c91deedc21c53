package fleet

import "slices"

// slots are the numbered places that a fleet's bots take. A bot holds its slot
// until its connection is closed, so no name or token is in use twice at once.
// One that has stopped for good keeps it, and is not replaced. The fleet's lock
// guards them.
type slots struct {
	limit   int
	holders []*bot // by index, up to the highest that has been used; nil if free
	held    int
	leaving int
	retired int

	guests []*bot // who have numbers of their own, and hold no slot
}

// count returns the bots that hold a slot and are not about to give it up.
func (s *slots) count() int { return s.held - s.leaving }

func (s *slots) free() int { return s.limit - s.held }

// active returns how many bots are in the game or trying to join it.
func (s *slots) active() int { return s.count() - s.retired + len(s.guests) }

// lowestFree returns the first free index from one on. There must be one.
func (s *slots) lowestFree(from int) int {
	for from < len(s.holders) && s.holders[from] != nil {
		from++
	}
	return from
}

func (s *slots) take(b *bot) {
	if b.index == len(s.holders) {
		s.holders = append(s.holders, nil)
	}
	s.holders[b.index] = b
	s.held++
}

// dismiss notes that a bot has been told to leave.
func (s *slots) dismiss(b *bot) {
	if b.guest {
		s.guests = slices.DeleteFunc(s.guests, func(other *bot) bool { return other == b })
		return
	}
	s.leaving++
}

// release frees the slot of a dismissed bot that has gone, or retires it.
func (s *slots) release(b *bot) {
	s.leaving--
	if b.stoppedForGood {
		s.retired++
		return
	}
	s.holders[b.index] = nil
	s.held--
}

// bots returns those that are active, in the order of their slots, and then the guests.
func (s *slots) bots() (bots []*bot) {
	for _, b := range s.holders {
		if b != nil && !b.dismissed {
			bots = append(bots, b)
		}
	}
	return append(bots, s.guests...)
}

func (s *slots) members() (members []*member) {
	for _, b := range s.bots() {
		members = append(members, &b.member)
	}
	return members
}

// highest returns up to count active bots, from the highest slot down.
func (s *slots) highest(count int) (bots []*bot) {
	for i := len(s.holders) - 1; i >= 0 && len(bots) < count; i-- {
		if b := s.holders[i]; b != nil && !b.dismissed {
			bots = append(bots, b)
		}
	}
	return bots
}
