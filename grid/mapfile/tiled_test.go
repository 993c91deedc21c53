package mapfile

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

// tmj returns a JSON map of 16-pixel tiles. more holds further keys, which win.
func tmj(width, height int, layers string, more ...string) string {
	keys := fmt.Sprintf(`"width": %d, "height": %d, "tilewidth": 16, "tileheight": 16,`+"\n"+`"layers": [%s]`, width, height, layers)
	return "{" + strings.Join(append([]string{keys}, more...), ", ") + "}\n"
}

func tmx(width, height int, body string) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="%d" height="%d" tilewidth="16" tileheight="16">
%s
</map>
`, width, height, body)
}

func tileLayer(name, values string) string {
	return fmt.Sprintf(`{"type": "tilelayer", "name": %q, "data": [%s]}`, name, values)
}

func objectLayer(name, objects string) string {
	return fmt.Sprintf(`{"type": "objectgroup", "name": %q, "objects": [%s]}`, name, objects)
}

func pack(values []uint32, compression string) string {
	var packed bytes.Buffer
	var w io.Writer = &packed
	switch compression {
	case "zlib":
		w = zlib.NewWriter(w)
	case "gzip":
		w = gzip.NewWriter(w)
	case "zstd":
		w, _ = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
	}
	_ = binary.Write(w, binary.LittleEndian, values)
	if closer, ok := w.(io.Closer); ok {
		closer.Close()
	}
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// encode returns tiles as they stand in a JSON "data" key and in an XML element.
func encode(values []uint32, encoding, compression string) (inJSON, inXML string) {
	numbers := strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",")
	switch encoding {
	case "base64":
		text := pack(values, compression)
		return `"` + strings.ReplaceAll(text, "/", `\/`) + `"`, "\n   " + text + "\n  "
	case "csv":
		return "[" + numbers + "]", "\n" + numbers + "\n"
	}
	return "[" + numbers + "]", strings.ReplaceAll(`<tile gid="`+strings.ReplaceAll(numbers, ",", `"/><tile gid="`)+`"/>`, ` gid="0"`, "")
}

// everyWayToSave returns one map by file name. Tile 3 is a wall, in every
// flip, tile 1 is floor, and the layer is in a group.
func everyWayToSave() map[string]string {
	const across, down, diagonal, hex = 1 << 31, 1 << 30, 1 << 29, 1 << 28
	top, bottom := []uint32{3, 3 | across, 1 | across, 0}, []uint32{1, 3 | down | hex, 0, 3 | across | diagonal}
	const (
		jsonTilesets = `"tilesets": [{"firstgid": 1}, {"firstgid": 2, "tiles": [{"id": 1, "properties": [{"name": "collides", "value": true}]}]}]`
		jsonSpawn    = `{"type": "spawn", "x": 8, "y": 24, "point": true, "properties": [{"name": "team", "value": "red"}]}`
		xmlTilesets  = `<tileset firstgid="1"/><tileset firstgid="2"><tile id="1"><properties><property name="collides" value="true"/></properties></tile></tileset>`
		xmlSpawn     = `<objectgroup><object class="spawn" x="8" y="24"><properties><property name="team" value="red"/></properties><point/></object></objectgroup>`
	)
	files := map[string]string{}
	for _, way := range [][2]string{{"", ""}, {"csv", ""}, {"base64", ""}, {"base64", "zlib"}, {"base64", "gzip"}, {"base64", "zstd"}} {
		wholeJSON, wholeXML := encode(slices.Concat(top, bottom), way[0], way[1])
		topJSON, topXML := encode(top, way[0], way[1])
		bottomJSON, bottomXML := encode(bottom, way[0], way[1])
		for infinite, data := range map[bool][2]string{
			false: {`"data": ` + wholeJSON, wholeXML},
			true: {
				`"chunks": [{"y": 1, "width": 4, "height": 1, "data": ` + bottomJSON + `}, {"width": 4, "height": 1, "data": ` + topJSON + `}]`,
				`<chunk y="1" width="4" height="1">` + bottomXML + `</chunk><chunk width="4" height="1">` + topXML + `</chunk>`,
			},
		} {
			name := fmt.Sprint(way[0], "-", way[1], "-", infinite)
			layer := fmt.Sprintf(`{"type": "group", "layers": [{"type": "tilelayer", "encoding": %q, "compression": %q, %s}]}`, way[0], way[1], data[0])
			files[name+".tmj"] = tmj(4, 2, layer+", "+objectLayer("things", jsonSpawn), jsonTilesets, fmt.Sprint(`"infinite": `, infinite))
			files[name+".json"] = files[name+".tmj"]
			layer = fmt.Sprintf(`<group><layer><data encoding=%q compression=%q>%s</data></layer></group>`, way[0], way[1], data[1])
			files[name+".tmx"] = strings.Replace(tmx(4, 2, xmlTilesets+layer+xmlSpawn), "<map ", fmt.Sprintf(`<map infinite="%v" `, infinite), 1)
		}
	}
	return files
}

func TestOneMapReadsAlikeInEveryContainerEncodingAndCompression(t *testing.T) {
	files := everyWayToSave()
	if len(files) != 36 {
		t.Fatalf("there are %d ways", len(files))
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		checkLoads(t, []example{expect("##.. .#.#; spawn 0.5,1.5 team=red", name, files[name])})
	}
}

const (
	collidingTile = `"tilesets": [{"firstgid": 1, "tiles": [
		{"id": 0, "properties": [{"name": "Collides", "value": false}]},
		{"id": 1, "type": "water", "properties": [{"name": "Collides", "value": true}]}]}]`
	leftHalfTile = `"tilesets": [{"firstgid": 1, "tiles": [{"id": 0, "objectgroup": {"objects": [{"width": 8, "height": 16}]}}]}]`
	solidTSX     = `<tileset><tile id="1"><properties><property name="collide" type="bool" value="true"/></properties></tile></tileset>`
)

func shapes(width, height int, objects string) string {
	return tmj(width, height, objectLayer("Collision", objects))
}

var tiledExamples = []example{
	// Which walls win.
	expect("#..", "a.tmj", tmj(3, 1, tileLayer("Wall", "0,0,1")+","+tileLayer("ground", "1,2,1")+","+tileLayer("COLLISIONS", "1,0,0"), collidingTile)),
	expect(".#.", "a.tmj", tmj(3, 1, tileLayer("Wall", "0,0,1")+","+tileLayer("ground", "1,2,1"), collidingTile)),
	expect("..#", "a.tmj", tmj(3, 1, tileLayer("Wall", "0,0,1")+","+tileLayer("ground", "1,2,1"))),
	expect("#.#", "a.tmj", tmj(3, 1, `{"type": "group", "name": "collision", "layers": [`+tileLayer("collision a", "1,0,0")+","+tileLayer("b", "0,0,1")+"]}")),
	expect(".#", "a.tmj", tmj(2, 1, objectLayer("things", `{"type": "Wall", "x": 16, "width": 16, "height": 16}, {"name": "sign", "width": 16, "height": 16}`))),
	expect("#.", "a.tmj", tmj(2, 1, tileLayer("ground", "1,2"), leftHalfTile)),
	expect(".#", "a.tmj", tmj(2, 1, tileLayer("ground", "1,2"), `"tilesets": [{"firstgid": 1, "tiles": {"0": {}}, "tileproperties": {"1": {"collides": "true"}}}]`)),

	// Other files.
	expect(".#", "maps/a.tmx", tmx(2, 1, `<tileset firstgid="5" source="..\sets\b.tsx"/><layer><data encoding="csv">5,6</data></layer>`), "sets/b.tsx", "\ufeff"+solidTSX),
	expect(".#", "a.tmj", tmj(2, 1, tileLayer("ground", "1,2"), `"tilesets": [{"firstgid": 1, "source": "b.tsj"}]`),
		"b.tsj", `{"tiles": [{"id": 1, "properties": [{"name": "ge_collide", "value": true}]}]}`),
	expect("..; turret 1.5,0.5 range=5 team=red", "a.tmx", tmx(2, 1, `<objectgroup name="collision"/><objectgroup><object template="t/b.tx" x="16">
		<properties><property name="range" value="5"/></properties></object></objectgroup>`),
		"t/b.tx", `<template><object type="turret" width="16" height="16"><properties>
		<property name="range" value="9"/><property name="team" value="red"/></properties></object></template>`),
	expect(".#", "a.tmx", tmx(2, 1, `<tileset firstgid="5" source="b.tsx"/><objectgroup><object template="t/b.tx" x="16" y="16"/></objectgroup>`),
		"b.tsx", solidTSX, "t/b.tx", `<template><tileset firstgid="1" source="../b.tsx"/><object gid="2" width="16" height="16"/></template>`),

	// Shapes.
	expect(".#. ...", "a.tmj", shapes(3, 2, `{"x": 15, "y": -1, "width": 18, "height": 18}`)),
	expect("## ##", "a.tmj", shapes(2, 2, `{"x": 15, "width": 2, "height": 32}`)),
	expect("#.. #..", "a.tmj", shapes(3, 2, `{"x": 16, "width": 32, "height": 16, "rotation": 90}`)),
	expect("#.. ##. ###", "a.tmj", shapes(3, 3, `{"polygon": [{"x": 0, "y": 0}, {"x": 48, "y": 48}, {"x": 0, "y": 48}]}`)),
	expect("... ### ..#", "a.tmx", tmx(3, 3, `<objectgroup name="collision"><object y="16"><polyline points="0,0 40,0 40,24"/></object></objectgroup>`)),
	expect(".#####. ####### #######", "a.tmj", shapes(7, 3, `{"ellipse": true, "width": 112, "height": 112}`)),
	expect(".# ..", "a.tmj", shapes(2, 2, `{"gid": 1, "x": 16, "y": 16, "width": 16, "height": 16}, {"point": true}, {"text": {}, "width": 32, "height": 32}`)),

	// Collision shapes on tiles of their own size, on moved tiles, and on tile objects.
	expect(".. #.", "a.tmj", tmj(2, 2, tileLayer("trees", "0,0,1,0"), `"tilesets": [{"firstgid": 1, "tilewidth": 32, "tileheight": 32, "tiles": [
		{"id": 0, "image": "a.png", "imagewidth": 16, "imageheight": 16, "objectgroup": {"objects": [{"width": 16, "height": 16}]}}]}]`)),
	expect(".. .#", "a.tmx", tmx(2, 2, `<tileset firstgid="1" tilewidth="32" tileheight="32"><tileoffset x="16" y="0"/><tile id="0">
		<image width="16" height="16"/><objectgroup><object width="16" height="16"/></objectgroup></tile></tileset>
		<layer><data encoding="csv">0,0,1,0</data></layer>`)),
	expect("##.. ##..", "a.tmj", tmj(4, 2, objectLayer("trees", `{"gid": 1, "y": 32, "width": 64, "height": 32}`), leftHalfTile)),
	expect("..## ..##", "a.tmj", tmj(4, 2, objectLayer("trees", `{"gid": 2147483649, "y": 32, "width": 64, "height": 32}`), leftHalfTile)),
	expect("## ..", "a.tmj", tmj(2, 2, objectLayer("trees", `{"gid": 1, "width": 32, "height": 32, "rotation": 90}`), leftHalfTile)),
	expect(".; pickup 0.5,0.5", "a.tmj", tmj(1, 1, objectLayer("pickups", `{"gid": 1, "y": 16}`), leftHalfTile)),

	// Places and sizes.
	expect(".#", "a.tmj", tmj(1, 1, tileLayer("ground", "1.0,2.0"), `"width": 2.0`, strings.ReplaceAll(collidingTile, `"id": 1`, `"id": 1.0`))),
	expect("..#; pickup 2.5,0.5 item=ammo", "a.tmj", tmj(3, 1, `{"type": "group", "offsetx": 16, "layers": [{"type": "group", "offsetx": 16, "layers": [`+
		tileLayer("walls", "1,1,0")+","+objectLayer("pickups", `{"class": "Ammo", "x": 8, "y": 8}, {"x": 99}`)+"]}]}")),
	expect("#.. ..#; cell 1 from -3,-1", "a.tmj", tmj(30, 20, `{"type": "tilelayer", "name": "walls", "chunks": [
		{"x": -4, "y": -2, "width": 4, "height": 3, "data": [0,0,0,0, 0,1,0,0, 0,0,0,1]}]}`, `"infinite": true`)),
	expect("##..; cell 0.5 from 0,0", "a.tmj", tmj(2, 1, tileLayer("walls", "1,0"), `"tilewidth": 32`)),
	expect(".; spawn 0,0 name=RedSpawn2 team=red; monster 0,0 name=monster_spawn", "a.tmj",
		shapes(1, 1, `{"name": "RedSpawn2"}, {"name": "monster_spawn"}, {"name": "website"}`)),
	expect(".; flag 0,0 name=Red team=red; zone 0,0; spawn 0,0 name=spawn", "a.tmj",
		shapes(1, 1, `{"class": "Flag", "name": "Red"}, {"class": "zone"}, {"class": "zone", "name": "spawn"}, {"name": "danger zone"}`)),
	expect("##.. ##..", "a.tmj", tmj(4, 2, objectLayer("trees", `{"gid": 1, "class": "flag", "y": 32, "width": 64, "height": 32}`), leftHalfTile)),

	// Descriptions.
	expect("#~#.; cell 2 from 0,0; spawn 7,1", "a.yaml", "map: b.tmj\ncell_size: 2\ntiles: {100: '#', 101: '~', 102: spawn}",
		"b.tmj", tmj(4, 1, tileLayer("collisions", "100,2147483749,7,0")+","+tileLayer("spawners", "0,0,0,102"))),
	expect("#.#", "a.yaml", "map: b.tmj\nlayer: [Rocks, up/trees]", "b.tmj", tmj(3, 1, tileLayer("rocks", "1,0,0")+","+tileLayer("trees", "0,1,0")+
		`, {"type": "group", "name": "up", "layers": [`+tileLayer("trees", "0,0,1")+"]}")),
	expect(".#.", "a.yaml", "map: b.tmj\nlayer: a\nproperty: collides", "b.tmj", tmj(3, 1, tileLayer("a", "1,2,0")+","+tileLayer("b", "0,0,2"), collidingTile)),
	expect(".~#", "a.yaml", "map: b.tmj\nlayer: []\nblock_empty: yes\ntiles: {Water: low}", "b.tmj", tmj(3, 1, tileLayer("collision", "1,2,0"), collidingTile)),
	expect("#..### #..#..; cell 0.5 from 0,0", "a.yaml", "map: b.tmj\nsubdivide: 2\ntile_shapes: true",
		"b.tmj", tmj(3, 1, tileLayer("ground", "1,2147483649,536870913"), leftHalfTile)),
}

func TestTiledMaps(t *testing.T) { checkLoads(t, tiledExamples) }

func TestTiledRefusals(t *testing.T) {
	walls := tileLayer("walls", "1")
	packed := func(width int, compression, data string) string {
		return tmj(width, 1, fmt.Sprintf(`{"type": "tilelayer", "name": "walls", "encoding": "base64", "compression": %q, "data": %q}`, compression, data))
	}
	examples := []example{
		expect(`a.tmj: the orientation is "isometric"`, "a.tmj", tmj(1, 1, walls, `"orientation": "isometric"`)),
		expect(`a.tmj: the orientation is "staggered isometric"`, "a.tmj", tmj(1, 1, walls, `"orientation": "staggered"`)),
		expect(`a.tmx: the orientation is "hexagonal"`, "a.tmx", strings.Replace(tmx(1, 1, ""), "orthogonal", "hexagonal", 1)),
		expect(`a.tsx: this is a "tileset" file, not a Tiled map`, "a.tsx", solidTSX),
		expect(`the wall layer is ambiguous: it could be the tile layer "Collision A", the object layer "collision b"`,
			"a.tmj", tmj(1, 1, tileLayer("Collision A", "1")+","+objectLayer("collision b", ""))),
		expect("the wall layer is ambiguous", "a.tmj", tmj(1, 1, walls+","+tileLayer("Wall tops", "1"))),
		expect(`the wall property is ambiguous: it could be "collide_left" or "collides"`, "a.tmj",
			tmj(1, 1, objectLayer("a", `{"properties": [{"name": "collide_left", "value": true}]}`), collidingTile)),
		expect(`nothing in the map is named as walls (it has the tile layer "ground")`, "a.tmj", tmj(1, 1, tileLayer("ground", "1"))),
		expect("a tileset that cannot be read (gone.tsx: ", "a.tmj", tmj(1, 1, walls, `"tilesets": [{"firstgid": 1, "source": "gone.tsx"}]`)),
		expect(`object layer "Collision", object 4: its template cannot be read: gone.tx`, "a.tmj", shapes(1, 1, `{"id": 4, "template": "gone.tx"}`)),
		expect(`a.yaml:2:8: the map has no layer "wals"; did you mean "walls"?`, "a.yaml", "map: b.tmj\nlayer: wals", "b.tmj", tmj(1, 1, walls)),
		expect(`a.yaml:2:11: no tile, object or layer has the property "colides" set; did you mean "collides"?`,
			"a.yaml", "map: b.tmj\nproperty: colides", "b.tmj", tmj(1, 1, walls, collidingTile)),
		expect(`a.yaml:2:9: "watr" is neither a tile value nor a class of tiles; did you mean "water"?`,
			"a.yaml", "map: b.tmj\ntiles: {watr: low}", "b.tmj", tmj(1, 1, walls, collidingTile)),
		expect(`a.tmj: tile layer "walls": the data has 1 tiles, but its size of 2 by 1 needs 2`, "a.tmj", tmj(2, 1, walls)),
		expect(`tile layer "walls": tile 2 is "1.5"`, "a.tmj", tmj(2, 1, tileLayer("walls", "1,1.5"))),
		expect(`tile layer "walls": the data is damaged`, "a.tmj", packed(1, "", "!!")),
		expect(`unknown compression "lzma"`, "a.tmj", packed(1, "lzma", "AAAA")),
		expect(`a.tmj:2:23: "layers.name" must be a string, not this number`, "a.tmj", tmj(1, 1, `{"name": 123}`)),
		expect(`"layers.objects.x" must be a number, not this string`, "a.tmj", shapes(1, 1, `{"x": "left"}`)),
		expect("more than the limit of 1000000 points", "a.tmj", tmj(1, 1, objectLayer("trees", strings.Repeat(`{"gid": 1},`, 200)+"{}"),
			strings.Replace(leftHalfTile, `[{"width"`, "["+strings.Repeat(`{"ellipse": true, "width": 1},`, 200)+`{"width"`, 1))),
		expect("a.tmj:1:1: this is not valid JSON", "a.tmj", "// level 1\n"+tmj(1, 1, walls)),
		expect("a.tmx:4:6: this is not valid XML", "a.tmx", tmx(1, 1, "<layer>")),
		expect(`a.tmx:3:21: "wide" is not a value`, "a.tmx", tmx(1, 1, `<layer width="wide"/>`)),
		expect("the map is 100000 by 1 tiles; the limit is 1 to 2048 a side", "a.tmj", tmj(100000, 1, walls)),
		expect(`tile layer "walls": it is 99999 by 1 tiles; the limit`, "a.tmj", tmj(1, 1, `{"type": "tilelayer", "name": "walls", "width": 99999}`)),
		expect("the map is 5001 by 1 cells; the limit", "a.tmj", tmj(1, 1, `{"type": "tilelayer", "name": "walls", "chunks": [
			{"width": 1, "height": 1, "data": [1]}, {"x": 5000, "width": 1, "height": 1, "data": [1]}]}`, `"infinite": true`)),
		expect("the infinite map has no tiles", "a.tmj", tmj(1, 1, tileLayer("walls", ""), `"infinite": true`)),
		expect("more than the limit of 1000 layers", "a.tmx", tmx(1, 1, strings.Repeat("<group/>", 1001))),
		expect("more than the limit of 1000000 values", "a.tmx", tmx(1, 1, "<tileset>"+strings.Repeat("<a/>", maxValues)+"</tileset>")),
		expect("nested deeper than the limit of 64", "a.tmx", tmx(1, 1, strings.Repeat("<group>", 100))),
		expect("pixels from the origin", "a.tmx", tmx(1, 1, `<objectgroup name="walls"><object x="NaN" width="1" height="1"/></objectgroup>`)),
	}
	for _, compression := range []string{"zlib", "gzip", "zstd"} {
		bomb, good := pack(make([]uint32, 1<<18), compression), pack([]uint32{1, 2, 3, 4}, compression)
		examples = append(examples,
			expect(`tile layer "walls": the data goes past the limit of 4 tiles`, "a.tmj", packed(4, compression, bomb)),
			expect(`tile layer "walls": the `+compression+" data is damaged", "a.tmj", packed(4, compression, good[:len(good)-8])))
	}
	checkRefuses(t, examples)
}

func TestPublishedTiledMaps(t *testing.T) {
	folder := sharedtest.Path(t, "data", "tiled")
	cloudCity := filepath.Join(folder, "grid-engine", "cloud_city_large.json")
	inFolder(t, "blocked.yaml", fmt.Sprintf("map: '%s'\nblock_empty: true", cloudCity))
	for path, wants := range map[string][]string{
		filepath.Join(folder, "smallville", "tilemap.json"): {"140 by 100 cells", " 2064 solid", `the tile layer "Collisions"`},
		filepath.Join(folder, "melonjs", "island-1.json"):   {"25 by 15 cells", " 7 solid", `the object layer "collision"`},

		cloudCity:      {"50 by 50 cells", " 765 solid", `the property "ge_collide"`},
		"blocked.yaml": {"50 by 50 cells", " 945 solid", "cells with no tile"},
	} {
		m, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if !strings.Contains(m.Summary(), want) {
				t.Errorf("%s: no %s in\n%s", path, want, m.Summary())
			}
		}
	}
	if _, err := Load(filepath.Join(folder, "melonjs", "isometric.tmx")); !strings.Contains(fmt.Sprint(err), `orientation is "isometric"`) {
		t.Errorf("the isometric map gives %v", err)
	}
}
