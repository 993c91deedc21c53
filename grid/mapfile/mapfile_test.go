package mapfile

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

// inFolder makes a new working directory that holds files, given as name, text, name, text...
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for file := range slices.Chunk(files, 2) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file[0]), 0o755), os.WriteFile(file[0], []byte(file[1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

// picture returns a map's rows, then its scale and origin if they are unusual, then its objects.
func picture(m *Map) string {
	parts := []string{strings.Join(m.Terrain.Rows(), " ")}
	if m.Terrain.CellSize() != 1 || m.Origin != (grid.Vec{}) {
		parts = append(parts, fmt.Sprintf("cell %g from %g,%g", m.Terrain.CellSize(), m.Origin.X, m.Origin.Y))
	}
	for _, o := range m.Objects {
		words := []string{fmt.Sprintf("%s %.4g,%.4g", o.Name, o.Pos.X, o.Pos.Y)}
		for _, key := range slices.Sorted(maps.Keys(o.Properties)) {
			words = append(words, key+"="+o.Properties[key])
		}
		parts = append(parts, strings.Join(words, " "))
	}
	return strings.Join(parts, "; ")
}

// example is some files, of which the first is loaded, and the picture or a part of the error.
type example struct {
	want  string
	files []string
}

func expect(want string, files ...string) example { return example{want, files} }

func checkLoads(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		inFolder(t, e.files...)
		if m, err := Load(e.files[0]); err != nil {
			t.Errorf("%.300q: %v", e.files, err)
		} else if got := picture(m); got != e.want {
			t.Errorf("%.300q\n got %s\nwant %s", e.files, got, e.want)
		}
	}
}

func checkRefuses(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		inFolder(t, e.files...)
		if m, err := Load(e.files[0]); m != nil || err == nil || !strings.Contains(err.Error(), e.want) {
			t.Errorf("%.300q\n got %v\nwant %s", e.files, err, e.want)
		}
	}
}

const (
	drawn = `# A yard
version: 1
cell_size: 2
origin: [-4, 0]
legend:
  B: spawn Team=blue
  "*": [hazard radius=1.5 on=foliage, x-flag]
  ≈: low
objects:
  - campfire x=-1 y=1.5
map:
#B*
≈.,
`
	octile = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"
	blocks = `{
	"version": 1, "width": 4, "height": 2,
	"rectangles": [[0, 0, 2, 1], {"x": 3, "y": 0, "w": 1, "h": 2, "terrain": "~", "id": 7}],
	"objects": ["spawn x=0.5 y=1.5"]
}
`
)

var oneOfEachFormat = []example{
	expect("#. ~,", "a.txt", "#.\n~,\n"),
	expect("#., ~.,; cell 2 from -4,0; spawn 3,1 team=blue; hazard 5,1 radius=1.5; x-flag 5,1; campfire 3,1.5", "a.txt", drawn),
	expect("...# ##~.", "a.map", octile),
	expect("##.~ ...~; spawn 0.5,1.5", "a.json", blocks),
	expect("#. .#", "a.tmj", tmj(2, 2, tileLayer("walls", "1,0,\n0,1"))),
	expect("#. .#", "a.tmx", tmx(2, 2, "<layer name=\"walls\"><data encoding=\"csv\">\n1,0,\n0,1\n</data></layer>")),
	expect("...# #,~.; cell 0.5 from 1,2; depot 1,0.5", "sub/a.yaml",
		"version: 1\nmap: ../b.map\ncell_size: 0.5\norigin: [1, 2]\ntiles:\n  T: foliage\nobjects: depot x=2 y=2.5\n", "b.map", octile),
}

func TestFilesReadAlikeHoweverTheyAreSaved(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for name, save := range map[string]func(path, text string) (string, string){
		"clean":           func(p, s string) (string, string) { return p, s },
		"byte-order mark": func(p, s string) (string, string) { return p, "\ufeff" + s },
		"CRLF":            func(p, s string) (string, string) { return p, strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":              func(p, s string) (string, string) { return p, strings.ReplaceAll(s, "\n", "\r") },
		"blank lines":     func(p, s string) (string, string) { return p, "\n" + s + "\n \n\t\n" },
		"trailing spaces": func(p, s string) (string, string) { return p, strings.ReplaceAll(s, "\n", " \t\n") },
		"no last line":    func(p, s string) (string, string) { return p, strings.TrimSpace(s) },
		"upper case":      func(p, s string) (string, string) { return strings.ToUpper(p), s },
		"no extension":    func(p, s string) (string, string) { return strings.TrimSuffix(p, filepath.Ext(p)), s },
		"UTF-16": func(p, s string) (string, string) {
			wide, _ := utf16.NewEncoder().String(s)
			return p, wide
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, e := range oneOfEachFormat {
				e.files = slices.Clone(e.files)
				e.files[0], e.files[1] = save(e.files[0], e.files[1])
				checkLoads(t, []example{e})
			}
		})
	}
}

func TestTextMaps(t *testing.T) {
	checkLoads(t, []example{
		expect("#. ..", "a.txt", "# A comment\n\n  #.\n  ..\n"),
		expect("#. ..", "a.txt", "map:\n#.\n..\n"),
		expect("#. ..; cell 2 from 0,0", "a.yaml", "cell_size: 2\nmap: |\n  #.\n  ..\n"),
		expect(".# ..; spawn 0.5,0.5", "a.yaml", "legend: {S: spawn}\nmap: |\n  S#\n  ..\n"),
		expect(".. ..; cell 3 from -9,1; spawn 4.5,1.5; site 0,0", "a.yaml", "map: b.txt\ncell_size: 3\norigin: [-9, 1]\nobjects: site x=-9 y=1",
			"b.txt", "cell_size: 2\norigin: [10, 0]\nobjects: spawn x=13 y=1\nmap:\n..\n.."),
		expect("#.#", "a.txt", "legend: {' ': empty}\nmap:\n  # #"),
		expect("#~", "a.yaml", "map:\n  b.txt\ntiles: {W: '~'}", "b.txt", "#W"),
	})
	checkRefuses(t, []example{
		expect("a.txt: the file is empty", "a.txt", " \n"),
		expect("a.txt:3:1: ragged rows: row 3 has 2 cells, but the first has 3", "a.txt", "###\n#.#\n##\n"),
		expect("a.txt:2:1: the grid has a blank line", "a.txt", "##\n\n##"),
		expect(`a.txt:4:4: unknown character 'x'; this map knows . , ~ #`, "a.txt", "version: 1\nmap:\n  ##\n  #x"),
		expect(`a.txt:2:2: unknown character ' '`, "a.txt", "###\n# #"),
		expect("a.txt:4:2: a space cannot be a cell at the edge", "a.txt", "legend: {' ': empty}\nmap:\n## \n ##"),
		expect(`a.txt:1:1: this looks like a header, but no line "map:"`, "a.txt", "version: 1\n###"),
		expect("a.txt:1:10: the file is version 2", "a.txt", "version: 2\nnew: 1\nmap:\n#"),
		expect(`a.txt:1:1: unknown key "cellsize"; did you mean "cell_size"?`, "a.txt", "cellsize: 1\nmap:\n#"),
		expect(`a.txt:2:6: unknown name "spwan"; did you mean "spawn"?`, "a.txt", "legend:\n  S: spwan\nmap:\nS"),
		expect(`a.txt:2:6: "red" is not a property`, "a.txt", "legend:\n  S: spawn red\nmap:\nS"),
		expect(`a.txt:2:3: "W" has no meaning; YAML hides # and ~`, "a.txt", "legend:\n  W: #\nmap:\nW"),
		expect(`a.txt:1:10: "ab" must be one character`, "a.txt", "legend: {ab: low}\nmap:\n."),
		expect("a.txt:1:10: the spawn at 5, 0 is outside the map", "a.txt", "objects: spawn x=5 y=0\nmap:\n."),
		expect("a.txt:1:10: objects: an object needs its place", "a.txt", "objects: spawn x=5\nmap:\n."),
		expect("a.txt:2:1: the map has no rows", "a.txt", "map:\n"),
		expect("a.txt:1:1: the row has 2049 cells; the limit is 2048", "a.txt", strings.Repeat(".", 2049)),
		expect("a.txt:2049:1: the map has more than the limit of 2048 rows", "a.txt", strings.Repeat(".\n", 2049)),
		expect("a.txt:103:1: the map has more than the limit of 10000 objects", "a.txt",
			"legend: {S: spawn}\nmap:\n"+strings.Repeat(strings.Repeat("S", 100)+"\n", 101)),
	})
}

func TestMovingAIRefusals(t *testing.T) {
	with := func(old, with string) string { return strings.Replace(octile, old, with, 1) }
	checkRefuses(t, []example{
		expect("a.map:6:1: ragged rows", "a.map", with("OTW.", "OTW")),
		expect("a.map:5:1: the row has 4 cells, but the header says width 5", "a.map", with("width 4", "width 5")),
		expect("a.map:6:1: the map has 2 rows, but the header says height 3", "a.map", with("height 2", "height 3")),
		expect(`a.map:2: the height is "999999999"; it must be a whole number from 1 to the limit of 2048`, "a.map", with("2", "999999999")),
		expect("a.map:5:2: unknown character '?'", "a.map", with("G", "?")),
		expect("a.map:4: a Moving AI header has the lines", "a.map", with("map\n", "")),
		expect("a.map:1: hexagonal maps are not supported", "a.map", with("octile", "hex")),
	})
}

func TestRectangles(t *testing.T) {
	checkLoads(t, []example{
		expect("... .##", "a.json", "[[1, 1, 2, 1]]"),
		expect("#.. ..#; cell 1 from -2,-1", "a.json", "[[-2, -1, 1, 1], [0, 0, 1, 1]]"),
		expect("### #.# ###", "a.json", `[[0, 0, 3, 3], [1, 1, 1, 1, "empty"]]`),
		expect(".... .##. .##. ....; cell 0.5 from 0,0", "a.json", `{"width": 2, "height": 2, "anchor": "center", "rectangles": [[1, 1, 1, 1]]}`),
		expect("##.", "a.json", `{"width": 3, "height": 1, "cell_size": 1, "rectangles": [[0.9, -5, 0.2, 9]]}`),
		expect("..#; cell 0.1 from 0,0", "a.json", `{"cell_size": 0.1, "rectangles": [[0.2, 0, 0.1, 0.1]]}`),
		expect(".#", "a.json", `[{"x": 1, "y": 0, "w": 1, "h": 1, "orientation": "north"}]`),
		expect(".#", "a.json", `{"rectangles": [{"x": 1, "y": 0, "w": 1, "h": 1, "layers": 3}]}`),
		expect("..## ..##; spawn 1,1", "a.yaml", "map: b.json\nscale: 1", "b.json", `{"scale": 0.5, "rectangles": [[2, 0, 2, 2]], "objects": "spawn x=0.5 y=0.5"}`),
		expect("..", "a.json", `{"width": 2, "height": 1, "rectangles": []}`),
		expect(".##. ....; cell 1 from -2,-1", "a.yaml", "map: b.json\nanchor: centre\nscale: 0.125\nsize: [32, 16]\norigin: [-2, -1]",
			"b.json", `[{"x": 0, "y": -4, "width": 16, "height": 8}]`),
	})
	checkRefuses(t, []example{
		expect("a.json:2:3: rectangles: a rectangle is [x, y, width, height]", "a.json", "[[0, 0, 1, 1],\n  [1, 2, 3]]"),
		expect(`a.json:1:9: width must be above 0 and at most 1e9, not "-1"`, "a.json", "[[0, 0, -1, 1]]"),
		expect(`a.json:1:19: unknown key "widht"; did you mean "width"?`, "a.json", `[{"x": 0, "y": 0, "widht": 1, "height": 1}]`),
		expect("cannot be rotated", "a.json", `[{"x": 0, "y": 0, "w": 1, "h": 1, "rotation": 45}]`),
		expect(`a.json:1:11: duplicate key "x"`, "a.json", `[{"x": 0, "x": 0}]`),
		expect("a.json:2:1: this is not valid JSON", "a.json", "[[0, 0, 1, 1],\n]"),
		expect(`neither the "rectangles"`, "a.json", `{"name": "package"}`),
		expect("a.json:1:13: the file is version 2", "a.json", `{"version": 2, "rectangles": {"new": []}}`),
		expect("the map has no size", "a.json", "[]"),
		expect("the map is 5000 by 1 cells of 1 m; the limit is 2048", "a.json", "[[0, 0, 5000, 1]]"),
		expect("a.json:1:65: the file is nested deeper than the limit of 64", "a.json", strings.Repeat("[", 1000)),
		expect("more than the limit of 1000000 values", "a.json", "["+strings.Repeat("0,", maxValues+1)+"0]"),
	})
}

func TestDescriptionRefusals(t *testing.T) {
	checkRefuses(t, []example{
		expect(`a.yaml:1:1: the key "map" is missing`, "a.yaml", "cell_size: 1"),
		expect("a.yaml:1:10: the file is version 2", "a.yaml", "version: 2\nmap: grove\nnew: 1"),
		expect("a.yaml:1:6: b.tmx: ", "a.yaml", "map: b.tmx"),
		expect(`a.yaml:1:6: "a.yaml" is itself a description`, "a.yaml", "map: a.yaml"),
		expect(`a.yaml:2:1: layer does not apply to "b.map", which is in the Moving AI format`, "a.yaml", "map: b.map\nlayer: x", "b.map", octile),
		expect(`a.yaml:2:12: cell_size must be from`, "a.yaml", "map: grove\ncell_size: 0"),
	})
}

func TestRecognizeTellsMapsFromOtherYAML(t *testing.T) {
	files := []string{"a.YML", "version: 1\nmap: b.tmx\nlayr: x\n", "broken.yaml", "map: [\ncell_size: 1", "b.tmx", "<map/>"}
	for _, kind := range []configs.Kind{configs.Brains, configs.Skills, configs.Games} {
		for _, name := range kind.Names() {
			path, content, _ := kind.Read(name)
			files = append(files, path, string(content))
		}
	}
	inFolder(t, files...)
	for i := 0; i < len(files); i += 2 {
		if got, want := Recognize(files[i]), i < 6; got != want {
			t.Errorf("%s: got %v", files[i], got)
		}
	}
}

func TestRegionsAndSummary(t *testing.T) {
	m, err := Parse("a.txt", "legend: {P: pickup amount=lots}\nmap:\nP#.,\n#.~.\n")
	if err != nil {
		t.Fatal(err)
	}
	regions := []region{{3, grid.Cell{X: 2}}, {1, grid.Cell{}}, {1, grid.Cell{X: 1, Y: 1}}}
	const summary = `format:  text
size:    4 by 2 cells of 1 m (4 by 2 m)
cells:   4 empty (50.0%), 1 foliage (12.5%), 1 low (12.5%), 2 solid (25.0%)
regions: 3; the largest has 3 cells (60.0% of the open ones)
objects: 1 pickup
note:    a.txt:3:1: the pickup is outside the largest region
`
	if diff := cmp.Diff(regions, m.regions(), cmp.AllowUnexported(region{})) + cmp.Diff(summary, m.Summary()); diff != "" {
		t.Error(diff)
	}
	if _, err := m.Objects[0].Number("amount", 1); fmt.Sprint(err) != `a.txt:3:1: amount of the pickup must be a number, not "lots"` {
		t.Errorf("got %v", err)
	}
}

func TestBuiltInMapsLoadWithoutNotes(t *testing.T) {
	for _, name := range configs.Maps.Names() {
		m, err := Load(strings.ToUpper(name))
		if err != nil {
			t.Fatal(err)
		}
		if m.Name != name || strings.Contains(m.Summary(), "note:") {
			t.Errorf("%s is %s:\n%s", name, m.Name, m.Summary())
		}
	}
}

func TestPublishedMovingAIMapsKeepEveryOpenCell(t *testing.T) {
	paths, _ := filepath.Glob(sharedtest.Path(t, "data", "movingai", "*", "*.map"))
	if len(paths) == 0 {
		t.Fatal("no maps")
	}
	toOurs := strings.NewReplacer("G", ".", "S", ".", "@", "#", "O", "#", "T", "#", "W", "~")
	for _, path := range paths {
		data, readErr := os.ReadFile(path)
		m, err := Load(path)
		if err := errors.Join(readErr, err); err != nil {
			t.Fatal(err)
		}
		const headerWords = 7
		if want := strings.Fields(toOurs.Replace(string(data)))[headerWords:]; !slices.Equal(want, m.Terrain.Rows()) {
			t.Errorf("%s differs", path)
		}
	}
}

// Whatever the input, there is a sound map or an error that names the file.
func FuzzParse(f *testing.F) {
	for _, e := range slices.Concat(oneOfEachFormat, tiledExamples, geometryExamples) {
		f.Add(e.files[1])
	}
	for _, text := range everyWayToSave() {
		f.Add(text)
	}
	path := filepath.Join(f.TempDir(), "fuzzed")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(path, text)
		if err != nil {
			if m != nil || !strings.Contains(err.Error(), "fuzzed") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for _, o := range m.Objects {
			if !m.Terrain.Contains(m.Terrain.CellAt(o.Pos)) {
				t.Fatalf("%+v is off the map", o)
			}
		}
		if m.Terrain.Width()*m.Terrain.Height() < 10000 {
			again, err := Parse("rows", strings.Join(m.Terrain.Rows(), "\n"))
			if err != nil || !slices.Equal(again.Terrain.Rows(), m.Terrain.Rows()) || !strings.Contains(m.Summary(), "regions:") {
				t.Fatalf("the rows do not read back: %v", err)
			}
		}
	})
}
