package mapfile

import (
	"fmt"
	"strings"
	"testing"
)

const (
	lostTileset = `<template><tileset firstgid="1" source="gone.tsx"/><object gid="2" width="16" height="16"/></template>`
	ownTileset  = `<template><tileset firstgid="1" source="c.tsx"/><object gid="2" width="16" height="16"/></template>`
	templated   = `<objectgroup><object template="b.tx" x="16" y="16"/></objectgroup>`

	guessedTile = "a template's tile was taken from the map's tilesets, so walls may be off: gone.tsx"
	leftOut     = "some details were left out, so walls may be off: "
)

var solidTiles = strings.Replace(solidTSX, "<tileset>", `<tileset firstgid="1">`, 1)

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func shapedTile(head, shapes string) string {
	return tmx(2, 1, tilesetOf(16, 16, "", head, shapes)+csvLayer(`name="a"`, "0,1"))
}

// releasedMaps have the walls that the first release gave them, and a note if any.
var releasedMaps = []struct {
	example
	note string
}{
	{expect(".#.", "a.tmx", tmx(3, 1, solidTiles+templated), "b.tx", lostTileset), guessedTile},
	{expect("##.", "a.yaml", "map: a.tmx\nproperty: collide", "a.tmx", tmx(3, 1, solidTiles+csvLayer("", "2,1,1")+templated), "b.tx", lostTileset), guessedTile},
	{expect("#..", "a.yaml", "map: a.tmx\ntile_shapes: true", "a.tmx", tmx(3, 1, tilesetOf(16, 16, "", "", cornerShape)+csvLayer("", "1,0,0")+templated), "b.tx", lostTileset), guessedTile},
	{expect("#..", "a.tmx", tmx(3, 1, csvLayer(`name="walls"`, "1,0,0")+templated), "b.tx", lostTileset), guessedTile},
	{expect(".#.", "a.tmx", tmx(3, 1, solidTiles+templated), "b.tx", `<template><tileset firstgid="1"/><object gid="2"/></template>`), ""},
	{expect(".#.", "a.tmx", tmx(3, 1, solidTiles+templated), "b.tx", ownTileset, "c.tsx", strings.Replace(solidTSX, "collide", "collides", 1)),
		leftOut + "a.tmx: the wall property is ambiguous"},

	{expect(".#", "a.tmx", shapedTile(`<grid orientation="isometric"/>`, cornerShape)),
		leftOut + `a.tmx: tile layer "a", tile 1, 0: the collision shapes of its tileset are drawn on an isometric grid`},
	{expect(".#", "a.tmx", shapedTile("", cornerShape+`<object template="gone.tx"/>`)),
		leftOut + `a.tmx: tile layer "a", tile 1, 0: the template of one of its collision shapes cannot be read: gone.tx`},
	{expect(".#", "a.tmx", shapedTile("", `<object width="16" height="16"><text>a</text></object>`)), leftOut + "a.tmx: nothing in the map is named as walls"},
	{expect(".#", "a.tmx", tmx(2, 1, tilesetOf(16, 16, "", `<grid orientation="isometric"/>`, cornerShape)+csvLayer(`name="walls"`, "0,1"))), ""},
	{expect(".#", "a.tmx", tmx(2, 1, csvLayer(`name="walls" parallaxx="none"`, "0,1"))), ""},
	{expect(".#", "a.tmj", tmj(2, 1, tileLayer("walls", "0,1"), `"tilesets": [{"firstgid": 1, "grid": true, "fillmode": 0, "tilerendersize": []}]`)), ""},

	// Limits: on described tiles, on linked files, on points, and on objects.
	{expect("#", "a.tmj", tmj(1, 1, tileLayer("walls", "1"), `"tilesets": [`+strings.Repeat(`{"firstgid": 1, "source": "b.tsj"},`, 100)+"{}]"),
		"b.tsj", `{"tileproperties": {`+repeated(10_000, `"%d": [],`)+`"10000": []}}`), ""},
	{expect(".#", "a.tmx", tmx(2, 1, `<tileset firstgid="1">`+repeated(1000, `<tile><objectgroup><object template="%d.tx"/></objectgroup></tile>`)+
		`</tileset><tileset firstgid="5" source="b.tsx"/>`+csvLayer("", "0,6")), "b.tsx", solidTSX), leftOut + "a.tmx: the walls may be set in a tileset that cannot be read"},
	{expect("..", "a.tmx", tmx(2, 1, `<objectgroup name="collision"/><objectgroup>`+strings.Repeat(`<object type="zone"/>`, 10_001)+`</objectgroup>`)), leftOut + "a.tmx: object layer"},
	{expect("#", "a.tmx", manyShapes("ellipse")), ""},
	{expect("#", "a.tmx", manyShapes("capsule")), leftOut + "a.tmx: object layer"},
}

// manyShapes returns a map with 30,000 collision shapes on tile objects.
func manyShapes(kind string) string {
	shapes := strings.Repeat(`<object width="16" height="12"><`+kind+`/></object>`, 150)
	return tmx(1, 1, tilesetOf(16, 16, "", "", shapes)+"<objectgroup>"+strings.Repeat(`<object gid="1" y="16"/>`, 200)+"</objectgroup>")
}

func TestTiledMapsOfTheFirstReleaseStillOpen(t *testing.T) {
	for i, c := range releasedMaps {
		inFolder(t, c.files...)
		m, err := Load(c.files[0])
		if err != nil {
			t.Errorf("map %d: %v", i, err)
			continue
		}
		if got := picture(m); got != c.want {
			t.Errorf("map %d: got %s, want %s", i, got, c.want)
		}
		if summary := m.Summary(); !strings.Contains(summary, c.note) || c.note == "" && strings.Contains(summary, "may be off") {
			t.Errorf("map %d: want the note %q in\n%s", i, c.note, summary)
		}
	}
}
