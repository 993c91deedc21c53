package fleet

import "context"

// Person is somebody in the game who can be given a companion.
type Person struct{ Name, Team, Room string }

type companion struct {
	Person
	seated context.Context
}

// Accompany adds a bot to a person's room and team until seated ends. Its
// [Identity] names the person as its partner. Accompany does not block.
func (f *Fleet) Accompany(seated context.Context, person Person) {
	f.locked(func() { f.companions = append(f.companions, &companion{person, seated}) })
}

// startCompanions needs the lock.
func (f *Fleet) startCompanions(ctx context.Context) {
	for _, c := range f.companions {
		var taken []int
		for m := range f.bots {
			if m.partner != "" {
				taken = append(taken, m.index)
			}
		}
		b := f.start(ctx, seat{index: freeIndex(taken), team: c.Team, room: c.Room, partner: c.Name})
		context.AfterFunc(c.seated, func() { f.locked(func() { f.remove(b) }) })
	}
	f.companions = nil
}
