package fleet

import (
	"context"
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// Person is somebody in the game who can be given a companion.
type Person struct{ Name, Team, Room string }

// guestRequest asks for a bot beyond the fleet's count.
type guestRequest struct {
	partner    string // empty unless it is a companion
	team, room string
	stay       context.Context
}

// Accompany adds a bot to a person's room and team until seated ends. Its
// [Identity] names the person as its partner. Accompany does not block.
func (f *Fleet) Accompany(seated context.Context, person Person) {
	f.locked(func() {
		f.requests = append(f.requests, guestRequest{partner: person.Name, team: person.Team, room: person.Room, stay: seated})
	})
}

// Populate adds bots to a room until stay ends. It does not block.
func (f *Fleet) Populate(stay context.Context, room string, count int) {
	f.locked(func() {
		f.requests = append(f.requests, slices.Repeat([]guestRequest{{team: f.options.Team, room: room, stay: stay}}, count)...)
	})
}

// startGuests needs the lock.
func (f *Fleet) startGuests(ctx context.Context) {
	for _, request := range f.requests {
		prefix, index := "Doc-", 0
		if request.partner == "" {
			prefix, index = "", f.slots.limit // so that no name is also a slot's
		}
		for slices.ContainsFunc(f.slots.guests, func(b *bot) bool { return b.index == index }) {
			index++
		}
		b := f.newBot(member{index: index, guest: true, partner: request.partner}, protocol.Hello{
			Name: prefix + f.namer.callSign(index), Team: request.team, Room: request.room, Token: f.tokens.take(index),
		})
		f.slots.guests = append(f.slots.guests, b)
		f.start(ctx, b, f.ramp.Reserve().Delay())
		context.AfterFunc(request.stay, b.leave)
	}
	f.requests = nil
}
