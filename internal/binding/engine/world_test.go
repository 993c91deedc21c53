package engine

import (
	"strings"
	"testing"
)

func TestTilesInEveryLayoutGiveTheSameMap(t *testing.T) {
	for keys, tiles := range map[string]string{
		"low: it == 2":                           `[[1, 0, 0], [0, 2, 9]]`,
		"low: it == 2, solid: it % 2 == 1":       `[[1, 4, 0], [0, 2, 3]]`,
		`low: it == "w"`:                         `["#. ", "0wé"]`,
		"low: it == 2, columns: true":            `[[1, 0], [0, 2], [false, 1]]`,
		"low: it == 2, across: 3":                `[1, 0, 0, 0, 2, 1]`,
		"low: it == 2, across: 3, columns: true": `[1, 0, 0, 2, 0, 1]`,
	} {
		r := newRig(t, "socketio: 4\nunits: {metre: 8}\nreceive: {message: m, keep: {in: map}}\nworld: {tiles: {from: kept.map, size: 16, "+keys+"}}", "me", new(LocalBots))
		r.step("")
		expect(t, r.welcomes, nil)
		r.receive("m", tiles)
		r.step("")
		expect(t, r.welcomes[0].Map.Terrain.Rows(), []string{"#..", ".~#"})
		expect(t, r.welcomes[0].Map.Cell, 2)
		expect(t, r.warnings, nil)
	}
}

func TestTilesStartAtTheLeastYAndAFlatListNeedsItsWidth(t *testing.T) {
	const world = "colyseus: 0.17\njoin: {room: r}\nunits: {y: up}\nworld: {x: -7, y: 3, tiles: {from: state.map, size: 1}}"
	r := newRig(t, world, "me", new(LocalBots))
	r.step(`{"map": [[1, 0], [0, 0]]}`)
	expect(t, r.welcomes[0].Map.Terrain.Rows(), []string{"..", "#."})
	if err := r.tryStep(`{"map": [1, 0]}`); err == nil || !strings.Contains(err.Error(), `also needs "across"`) {
		t.Errorf("got %v", err)
	}
}

func TestAMapOfMoreValuesThanAPayloadCanBeKept(t *testing.T) {
	r := newRig(t, "socketio: 4\nreceive: {message: m, keep: {in: map}}\nworld: {tiles: {from: kept.map, size: 1, across: 300}}", "me", new(LocalBots))
	r.receive("m", "["+strings.Repeat("0,", 300*300-1)+"1]")
	r.step("")
	expect(t, r.welcomes[0].Map.Terrain.Rows()[299][298:], ".#")
}

func TestCirclesThatComeLateStartANewWorld(t *testing.T) {
	r := newRig(t, `socketio: 4
world: {width: 7, height: 6, walls: {from: kept.rocks, x: it.x, y: it.y, radius: it.r}}
receive: {message: m, keep: {in: rocks}}
`, "me", new(LocalBots))
	r.step("")
	r.receive("m", `[{"x": 3.5, "y": 2.5, "r": 2}, {"x": 0, "y": 6, "r": 1}]`)
	r.step("")
	r.step("")
	expect(t, len(r.welcomes), 2)
	expect(t, r.welcomes[1].Map.Terrain.Rows(), []string{"..###..", ".#####.", ".#####.", ".#####.", "..###..", "#......"})
}
