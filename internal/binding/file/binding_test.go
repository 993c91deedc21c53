package file

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
)

const header = `colyseus: 0.17
join: {room: r}
world: {width: 40, height: 30}
`

func mustParse(t *testing.T, text string) *Binding {
	t.Helper()
	b, err := Parse("b.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"colyseus: 0.19\njoin: {room: r}":                                            `b.yaml:1:11: colyseus cannot be "0.19"`,
		"version: 2":                                                                 "b.yaml:1:10: the file is version 2",
		header + "player: {}":                                                        `did you mean "players"?`,
		header + "units: {zero: +y, towards: -y}":                                    "b.yaml:4:8: towards must be a quarter turn",
		header + "rules: {actions: [atack]}":                                         `b.yaml:4:19: "atack" is not an action; did you mean "attack"?`,
		header + "rules: {radius: 300}":                                              `b.yaml:4:8: in metres,`,
		header + "entities: {kind: pikup, from: state.a, x: 0, y: 0}":                `b.yaml:4:18: "pikup" is not a kind`,
		header + "players: {from: state.a, x: 0, y: 0, team: red}":                   `b.yaml:4:44: there is no variable "red"`,
		header + "playing: it.x":                                                     `b.yaml:4:10: there is no variable "it"`,
		header + "seats: kept.n":                                                     `b.yaml:4:13: kept has no field "n"`,
		header + "self: {ack: self.ack}":                                             `b.yaml:4:13: "ack" needs a "stamp"`,
		header + "send: {message: m, mode: stepped}":                                 `b.yaml:4:7: a stepped message needs "rate"`,
		header + "send: {message: m, mode: held, payload: move.z}":                   `b.yaml:4:46: move has no field "z"; it has x, y`,
		header + "send: {message: m, mode: held, payload: text}":                     `there is no variable "text"`,
		header + "receive: {message: m}":                                             `needs "keep", "drop", "chat" or "event"`,
		header + "receive: {message: m, drop: {in: a}}":                              `b.yaml:4:34: nothing is kept in "a"`,
		header + "orders: {Stay: hold, 'stay!': guard}":                              `b.yaml:4:31: "stay!" is typed like another word here`,
		header + "orders: {'!': hold}":                                               `b.yaml:4:15: "!" is only punctuation`,
		header + "self: {items: {" + strings.Repeat("n", 65) + ": 1}}":               "b.yaml:4:83: the name of this value has 65 bytes; the limit is 64",
		"colyseus: 0.17\njoin: {room: r}\nworld: {width: 1, height: 1, cell: 0.005}": "b.yaml:3:36: in metres,",
		header + "receive: {message: m, event: {type: sound}}":                       `b.yaml:4:37: a sound needs "x" and "y", or "from"`,
		header + "receive: {message: m, event: {type: hit, x: 1}}":                   `b.yaml:4:37: an event needs both "x" and "y", or neither`,
		header + "receive: {message: m, event: {type: died}}":                        `b.yaml:4:37: "died" needs "id"`,
		header + "players: {from: state.a, x: 0, y: 0, speed: 1}":                    `b.yaml:4:45: "speed" needs "facing"`,
		header + "orders: {suis: folow}":                                             `b.yaml:4:16: "folow" is not an order`,
	} {
		if _, err := Parse("b.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestAMessageTypeIsANumberOnlyWhereYAMLHasOne(t *testing.T) {
	for written, want := range map[string]any{"7": 7.0, "010": 10.0, "0x1F": 31.0, "-1": -1.0, `"7"`: "7", "1_0": "1_0", "0b1": "0b1"} {
		if got := mustParse(t, header+"send: {mode: once, message: "+written+"}").Send[0].Message.Value; got != want {
			t.Errorf("%s: got %#v, want %#v", written, got, want)
		}
	}
}

func TestAFileSavedOnWindowsHasTheSamePlaces(t *testing.T) {
	_, err := Parse("b.yaml", "\ufeff"+strings.ReplaceAll(header+"playing: >\n  true and\n  stat.on  \n", "\n", "\r\n"))
	if err == nil || !strings.HasPrefix(err.Error(), `b.yaml:6:3: there is no variable "stat" here; did you mean "state"?`) {
		t.Errorf("got %v", err)
	}
}

func TestTwoLinesAreEnoughToWatchButNotToPlay(t *testing.T) {
	if err := mustParse(t, "colyseus: 0.17\njoin: {room: r}").Playable(); err == nil || !strings.Contains(err.Error(), `also needs "world", "players", "send"`) {
		t.Errorf("got %v", err)
	}
}

func TestTheManualCoversEveryKeyAndFunction(t *testing.T) {
	page, err := os.ReadFile("../../../docs/bindings.md")
	if err != nil {
		t.Fatal(err)
	}
	names := formula.FunctionNames()
	for _, section := range []any{Format{}, World{}, Walls{}, Players{}, Entities{}, Handler{}, Keep{}, Chat{}, Event{}, Sender{}} {
		for _, field := range yamlfile.Fields(section) {
			names = append(names, field.Name[strings.LastIndex(field.Name, ".")+1:])
		}
	}
	for _, name := range names {
		if !regexp.MustCompile("[`.]" + name + "[`(]").Match(page) {
			t.Errorf("%s is not in the manual", name)
		}
	}
	for _, example := range regexp.MustCompile("(?s)```yaml\n(version: 1\ncolyseus.*?)```").FindAllSubmatch(page, -1) {
		if _, err := Parse("example", string(example[1])); err != nil {
			t.Error(err)
		}
	}
}
