package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/transport/colyseus/schema"
)

func (r *rig) names() (names []string) {
	for _, player := range r.roster.Players {
		names = append(names, player.Name)
	}
	slices.Sort(names)
	return names
}

func (r *rig) wait(ticks int, others ...*rig) {
	for range ticks {
		for _, each := range append(others, r) {
			each.step("")
		}
	}
}

func TestAPlayerWhoLeavesViewStaysInTheRoster(t *testing.T) {
	const alone = `"players": {"me": {"x": 5, "y": 5}}`
	r := newRig(t, withPlayers+"limited_view: true\nplayer_count: state.count", "me", new(LocalBots))
	r.step(`{"players": {"me": {"x": 5, "y": 5}, "ada": {"x": 6, "y": 5, "hp": 1}}}`)
	r.step("{" + alone + "}")
	expect(t, r.p.Events, nil)
	r.wait(29 * 20)
	expect(t, r.names(), []string{"ada", "me"})

	r.step(`{"count": 4, ` + alone + "}")
	r.wait(40)
	expect(t, r.names(), []string{"me", "unseen", "unseen#2", "unseen#3"})

	r.step(`{"count": 2, "players": {"me": {"x": 5, "y": 5}, "eve": {"x": 6, "y": 5}}}`)
	expect(t, r.names(), []string{"eve", "me"})
	r.step(`{"count": 1, ` + alone + "}")
	r.wait(20)
	expect(t, r.names(), []string{"me"})
	expect(t, r.warnings, nil)
}

func TestBotsThatDoNotSeeEachOtherAreCountedAndTheUserIsTold(t *testing.T) {
	localBots := new(LocalBots)
	me, pal := newRig(t, withPlayers, "me", localBots), newRig(t, withPlayers, "pal", localBots)
	me.step(`{"players": {"me": {"x": 5, "y": 5}}}`)
	pal.step(`{"players": {"pal": {"x": 35, "y": 5, "name": "Pal"}}}`)
	me.wait(60, pal)
	expect(t, me.names(), []string{"Pal", "me"})
	if len(me.warnings) != 1 || !strings.Contains(me.warnings[0], "BOT_FILL") {
		t.Errorf("got %q", me.warnings)
	}
	pal.session.Leave(pal.now)
	me.wait(20)
	expect(t, me.names(), []string{"me"})
}

// hide deletes fields of a tank, as a room does when it leaves a client's view.
func hide(t *testing.T, state *schema.State, session string, fields ...byte) {
	var patch wire
	_, id := state.Root().Get("tanks").(*schema.Object).Get(session).(*schema.Object).Identity()
	patch.set(object(id))
	for _, field := range fields {
		patch.frame = append(patch.frame, 0x40|field)
	}
	if err := state.Patch(patch.frame); err != nil {
		t.Fatal(err)
	}
}

func TestFieldsThatAViewHidesAreNoDeathAtTheOrigin(t *testing.T) {
	const x, y, hp = 0, 1, 5
	const tanks = header + "figures: {placed: 'count(state.tanks, .x != nil)'}\nplayers: {from: state.tanks, x: it.x, y: it.y, hp: it.hp}\n"
	for _, declared := range []string{"", "limited_view: true"} {
		r := newRig(t, tanks+declared, "me", new(LocalBots))
		state, _ := tankRoom(t)
		r.session.SetState(state.Root())
		r.step("")
		hide(t, state, "ada", x, y, hp)
		if declared != "" {
			hide(t, state, "eve", hp)
		}
		r.step("")
		expect(t, []int{len(r.p.Seen), len(r.p.Events), len(r.roster.Players), len(r.warnings)}, []int{2, 0, 4, 0})
		expect(t, r.figures, []string{"placed 4", "placed 3"})
	}
}
