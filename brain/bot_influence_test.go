package brain_test

import (
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/protocol"
)

func TestInfluenceFollowsEnemiesInEachUpdateAndFriendsInEverySecond(t *testing.T) {
	soldier, err := behavior.Registry().Load("soldier")
	if err != nil {
		t.Fatal(err)
	}
	mind := brain.NewMind(soldier, brain.MindOptions{})
	player := func(id protocol.ID, team string, pos grid.Vec) protocol.Entity {
		return protocol.Entity{ID: id, Kind: protocol.KindPlayer, Team: team, Pos: pos, Facing: protocol.Some(0.0)}
	}
	batch := protocol.Batch{Welcome: &protocol.Welcome{
		ID: 1, Team: "blue", TickRate: 4, Rules: protocol.DefaultRules(), // a tick is longer than the interval
		Map: protocol.WorldMap{Width: 40, Height: 40, Cell: 1},
	}}
	p := &batch.Perception
	p.Self.Entity = player(1, "blue", grid.Vec{X: 5.5, Y: 20.5})
	var friendly, hostile int // the last rows that they reach
	for tick := range int64(6) {
		pos := grid.Vec{X: 14.5, Y: 15.5 + float64(tick)}
		p.Tick = tick + 1
		p.Seen = []protocol.Entity{player(2, "blue", pos), player(3, "red", pos)}
		mind.Think(&batch)
		batch.Welcome = nil
		field := mind.Bot().Influence()
		newFriendly, newHostile := reachDown(field.Friendly, 14), reachDown(field.Hostile, 14)
		if (newFriendly > friendly) != (tick%2 == 0) || newHostile <= hostile {
			t.Errorf("tick %d: friendly influence went from row %d to %d, and hostile from %d to %d", p.Tick, friendly, newFriendly, hostile, newHostile)
		}
		friendly, hostile = newFriendly, newHostile
	}
}

// reachDown returns the last row in which a layer is felt in a column.
func reachDown(layer *influence.Layer, column int) (last int) {
	for row := range 40 {
		if layer.At(grid.Cell{X: column, Y: row}) > 0 {
			last = row
		}
	}
	return last
}
