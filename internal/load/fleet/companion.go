package fleet

import (
	"context"
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// Person is somebody in the game who can be given a companion.
type Person struct{ Name, Team, Room string }

type companionRequest struct {
	Person
	seated context.Context
}

// Accompany adds a bot to a person's room and team until seated ends. Its
// [Identity] names the person as its partner. Accompany does not block.
func (f *Fleet) Accompany(seated context.Context, person Person) {
	f.locked(func() { f.requests = append(f.requests, companionRequest{person, seated}) })
}

// startCompanions needs the lock.
func (f *Fleet) startCompanions(ctx context.Context) {
	for _, request := range f.requests {
		index := 0
		for slices.ContainsFunc(f.slots.companions, func(b *bot) bool { return b.index == index }) {
			index++
		}
		b := f.newBot(member{index: index, partner: request.Name}, protocol.Hello{
			Name: "Doc-" + f.namer.callSign(index), Team: request.Team, Room: request.Room, Token: f.tokens.take(index),
		})
		f.slots.companions = append(f.slots.companions, b)
		f.start(ctx, b, f.ramp.Reserve().Delay())
		context.AfterFunc(request.seated, b.leave)
	}
	f.requests = nil
}
