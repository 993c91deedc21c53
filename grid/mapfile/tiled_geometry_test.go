package mapfile

import (
	"fmt"
	"strings"
	"testing"
)

// collisionTMX returns an XML map whose layer "collision" holds objects. head comes before it.
func collisionTMX(width, height int, head, objects string) string {
	return tmx(width, height, head+`<objectgroup name="collision">`+objects+`</objectgroup>`)
}

// tilesetOf returns an XML tileset of tiles of that size, the first of which has collision shapes.
func tilesetOf(width, height int, attributes, head, shapes string) string {
	return fmt.Sprintf(`<tileset firstgid="1" tilewidth="%d" tileheight="%d" %s>%s<tile id="0"><objectgroup>%s</objectgroup></tile></tileset>`,
		width, height, attributes, head, shapes)
}

func csvLayer(attributes, values string) string {
	return `<layer ` + attributes + `><data encoding="csv">` + values + `</data></layer>`
}

const (
	cornerShape = `<object width="16" height="16"/>` // the top left 16 pixels of a tile
	turnedBar   = `<template><object width="48" height="16" rotation="90"/></template>`
	triangle    = `<template><object width="32" height="32"><polygon points="0,0 32,32 0,32"/></object></template>`
	fit         = `fillmode="preserve-aspect-fit"`
)

var geometryExamples = []example{
	// Capsules: wide, tall, turned, and with a negative size.
	expect(".##########. ############ ############", "a.tmx", collisionTMX(12, 3, "", `<object width="192" height="112"><capsule/></object>`)),
	expect(".## ### ### ### ### ### ### ### .##", "a.tmj", shapes(3, 9, `{"capsule": true, "width": 112, "height": 144}`)),
	expect(".## ### ### ### ### ### ### ### .##", "a.tmj", shapes(3, 9, `{"capsule": true, "x": 112, "width": 144, "height": 112, "rotation": 90}`)),
	expect(".## ### ### ### ### ### ### ### .##", "a.tmj", shapes(3, 9, `{"capsule": true, "x": 112, "width": -112, "height": 144}`)),

	// An object keeps its template's rotation and shape unless it gives its own.
	expect("#... #... #...", "a.tmx", collisionTMX(4, 3, "", `<object template="b.tx" x="16"/>`), "b.tx", turnedBar),
	expect(".### .... ....", "a.tmx", collisionTMX(4, 3, "", `<object template="b.tx" x="16" rotation="0"/>`), "b.tx", turnedBar),
	expect(".### .... ....", "a.tmj", shapes(4, 3, `{"template": "b.tj", "x": 16, "rotation": 0}`),
		"b.tj", `{"object": {"width": 48, "height": 16, "rotation": 90}}`),
	expect("#. ##", "a.tmx", collisionTMX(2, 2, "", `<object template="b.tx"/>`), "b.tx", triangle),
	expect("## ##", "a.tmx", collisionTMX(2, 2, "", `<object template="b.tx"><ellipse/></object>`), "b.tx", triangle),

	// A template's tile comes from its own tileset, which the map need not have.
	expect("##. ...", "a.tmx", collisionTMX(3, 2, tilesetOf(16, 16, "", "", ""), `<object template="t/b.tx"/>`),
		"t/b.tx", `<template><tileset firstgid="1" source="c.tsx"/><object gid="1"/></template>`,
		"t/c.tsx", tilesetOf(32, 16, `objectalignment="topleft"`, "", "")),

	// A collision shape may have a template too, beside its tileset. Text is no shape.
	expect("#. ##", "a.tmx", tmx(2, 2, `<tileset firstgid="1" source="s/b.tsx"/>`+csvLayer("", "0,0,1,0")),
		"s/b.tsx", tilesetOf(32, 32, "", "", `<object template="c.tx"/><object width="32" height="32"><text>a</text></object>`), "s/c.tx", triangle),

	// The size at which a layer draws a tile.
	expect("#. ..", "a.tmx", tmx(2, 2, tilesetOf(32, 32, "", "", cornerShape)+csvLayer("", "0,0,1,0"))),
	expect(".. #.", "a.tmx", tmx(2, 2, tilesetOf(32, 32, `tilerendersize="grid"`, "", cornerShape)+csvLayer("", "0,0,1,0"))),
	expect(".. .#", "a.tmj", tmj(2, 2, tileLayer("a", "0,0,1,0"), `"tilesets": [{"firstgid": 1, "tilewidth": 64, "tileheight": 64,
		"tilerendersize": "grid", "tileoffset": {"x": 64}, "tiles": [{"id": 0, "objectgroup": {"objects": [{"width": 64, "height": 64}]}}]}]`)),
	expect("##.. ##.. ##.. ##..; cell 0.25 from 0,0", "a.yaml", "map: b.tmx\nsubdivide: 4",
		"b.tmx", tmx(1, 1, tilesetOf(32, 16, `tilerendersize="grid"`, "", cornerShape)+csvLayer("", "1"))),
	expect(".... ##.. ##.. ....; cell 0.25 from 0,0", "a.yaml", "map: b.tmx\nsubdivide: 4",
		"b.tmx", tmx(1, 1, tilesetOf(32, 16, `tilerendersize="grid" `+fit, "", cornerShape)+csvLayer("", "1"))),
	expect("#. ..", "a.tmx", tmx(2, 2, `<tileset firstgid="1"><tile id="0" width="16"><image width="64" height="32"/><objectgroup>`+
		cornerShape+`</objectgroup></tile></tileset>`+csvLayer("", "0,0,1,0"))),

	// A tile of 48 by 32 pixels, flipped across, down, and diagonally with each.
	expect("... ..# ...", "a.tmx", flippedTile(flippedHorizontally)),
	expect("... ... #..", "a.tmx", flippedTile(flippedVertically)),
	expect("#.. ... ...", "a.tmx", flippedTile(flippedDiagonally)),
	expect(".#. ... ...", "a.tmx", flippedTile(flippedDiagonally|flippedHorizontally)),
	expect("... ... #..", "a.tmx", flippedTile(flippedDiagonally|flippedVertically)),

	// Tile objects: their tileset's size, offset, alignment and fill mode.
	expect("##. ##.", "a.tmx", collisionTMX(3, 2, `<tileset firstgid="1" tilewidth="32" tileheight="32"/>`, `<object gid="7" y="32"/>`)),
	expect("..## ....", "a.tmx", collisionTMX(4, 2, tilesetOf(16, 16, "", `<tileoffset x="16" y="0"/>`, ""), `<object gid="1" y="16" width="32" height="16"/>`)),
	expect(".#. .#. .#.", "a.tmx", collisionTMX(3, 3, tilesetOf(48, 16, `objectalignment="center"`, "", ""), `<object gid="1" x="24" y="24" rotation="90"/>`)),
	expect(".#.", "a.tmx", collisionTMX(3, 1, tilesetOf(16, 16, fit, "", ""), `<object gid="1" y="16" width="48" height="16"/>`)),
	expect(".#..", "a.tmx", tmx(4, 1, tilesetOf(32, 16, fit, "", cornerShape)+`<objectgroup><object gid="1" y="16" width="64" height="16"/></objectgroup>`)),

	// Offsets of a part of a tile.
	expect("##.", "a.tmx", tmx(3, 1, csvLayer(`name="walls" offsetx="6"`, "1,0,0"))),
	expect("#..", "a.tmx", tmx(3, 1, csvLayer(`name="walls" offsetx="1"`, "1,0,0"))),
	expect("#..", "a.tmx", tmx(3, 1, csvLayer(`name="walls" offsetx="-10"`, "1,0,0"))),
	expect(".##. .##.; cell 0.5 from 0,0; spawn 1,0.5", "a.yaml", "map: b.tmx\nsubdivide: 2\ntiles: {1: [solid, spawn]}",
		"b.tmx", tmx(2, 1, `<group offsetx="3">`+csvLayer(`offsetx="5"`, "1,0")+`</group>`)),
	expect(".#.", "a.tmx", tmx(3, 1, tilesetOf(16, 16, "", "", `<object x="10" width="6" height="16"/>`)+csvLayer(`offsetx="7"`, "1,0,0"))),
}

func flippedTile(flips uint32) string {
	return tmx(3, 3, tilesetOf(48, 32, "", "", cornerShape)+csvLayer("", fmt.Sprint("0,0,0,0,0,0,", 1|flips, ",0,0")))
}

func TestTiledShapesLieWhereTiledDrawsThem(t *testing.T) { checkLoads(t, geometryExamples) }

// mixedWalls has colliding tiles at 0 and 1, and objects at 2, 3 and 4.
var mixedWalls = tmj(5, 1, strings.Join([]string{
	tileLayer("ground", "2,1,1,1,1"), tileLayer("roof", "0,2,0,0,0"),
	objectLayer("rocks", `{"x": 32, "width": 16, "height": 16}`),
	`{"type": "group", "name": "props", "layers": [` + tileLayer("paint", "1,1,1,1,1") + "," + objectLayer("crates", `{"x": 48, "width": 16, "height": 16}`) + "]}",
	objectLayer("zones", `{"x": 64, "width": 16, "height": 16}`),
}, ","), collidingTile)

func TestADescriptionAddsObjectLayersToOtherWalls(t *testing.T) {
	described := func(want, keys string) example {
		return expect(want, "a.yaml", "map: b.tmj\n"+keys, "b.tmj", mixedWalls)
	}
	checkLoads(t, []example{
		described("###..", "property: collides\nobject_layers: rocks"),
		described("#.##.", "property: collides\nlayer: ground\nobject_layers: [Rocks, props]"),
		described(".##..", "layer: roof\nobject_layers: rocks"),
		described("..#..", "object_layers: rocks"),
	})
	checkRefuses(t, []example{
		described(`a.yaml:2:24: the map has no layer "crate"; did you mean`, "object_layers: [rocks, crate]"),
		described(`a.yaml:2:16: the tile layer "roof" holds no objects; name it in "layer"`, "object_layers: roof"),
		expect("object_layers does not apply", "a.yaml", "map: b.txt\nobject_layers: rocks", "b.txt", "#."),
	})
}

func TestTheSummaryWarnsOfWallsThatMayDifferInTheGame(t *testing.T) {
	for _, e := range []example{
		expect(`parallax is ignored in the tile layer "sky/walls"`, "a.tmx", tmx(1, 1, `<group name="sky" parallaxy="0">`+csvLayer(`name="walls"`, "1")+`</group>`)),
		expect("", "a.tmx", tmx(1, 1, csvLayer(`name="sky" parallaxx="0.5"`, "1")+csvLayer(`name="walls" parallaxx="1"`, "1"))),
		expect(`wall tiles in the tile layer "walls" are drawn at another size or place than their squares; only the squares are blocked`,
			"a.tmx", tmx(1, 1, tilesetOf(16, 32, "", "", "")+csvLayer(`name="walls"`, "1"))),
		expect("", "a.tmx", tmx(1, 1, tilesetOf(16, 32, `tilerendersize="grid"`, "", "")+csvLayer(`name="walls"`, "1"))),
		expect(`no wall comes from the object layer "rocks"; to make all its objects walls, name it in "object_layers"`,
			"a.yaml", "map: b.tmj\nproperty: collides\nlayer: [ground, rocks]", "b.tmj", mixedWalls),
		expect(`the property "collides" makes no walls; a description can combine "property" with "object_layers"`,
			"a.tmj", strings.Replace(mixedWalls, "rocks", "collisions", 1)),
	} {
		inFolder(t, e.files...)
		m, err := Load(e.files[0])
		if err != nil {
			t.Fatal(err)
		}
		var notes []string
		for line := range strings.Lines(m.Summary()) {
			if note, ok := strings.CutPrefix(line, "note:"); ok && !strings.Contains(note, "no known name") {
				notes = append(notes, strings.TrimSpace(note))
			}
		}
		if got := strings.Join(notes, "\n"); got != e.want {
			t.Errorf("%q\n got %s\nwant %s", e.files, got, e.want)
		}
	}
}
