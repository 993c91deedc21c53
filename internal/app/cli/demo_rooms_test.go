package cli

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestSideRoomsHaveBotsWhileTheyAreVisited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stays []context.Context
		rooms := sideRooms{
			homes: homeRooms("", 13, 16), rooms: map[string]*sideRoom{},
			populate: func(visited context.Context, _ string) { stays = append(stays, visited) },
		}
		visit := func(room string) (leave func()) {
			seated, leave := context.WithCancel(t.Context())
			rooms.visit(seated, room)
			return leave
		}
		check := func(when string, want int) {
			t.Helper()
			synctest.Wait()
			filled := slices.DeleteFunc(slices.Clone(stays), func(stay context.Context) bool { return stay.Err() != nil })
			if len(filled) != want {
				t.Errorf("%s, %d rooms have bots, not %d", when, len(filled), want)
			}
		}

		visit("room-1")
		visit("room-2")
		check("with visitors in the demo's own rooms", 0)
		visit("room-3")()
		time.Sleep(sideRoomLinger / 2)
		leave := visit("room-3")
		time.Sleep(time.Minute)
		check("after a spectator came back to play", 1)
		if len(stays) != 1 {
			t.Error("the bots were replaced")
		}
		leave()
		time.Sleep(2 * sideRoomLinger)
		check("after the last visitor left", 0)

		for i := range 2 * maxSideRooms {
			visit(fmt.Sprint("den-", i))
		}
		check("with too many rooms", maxSideRooms)
	})
}
