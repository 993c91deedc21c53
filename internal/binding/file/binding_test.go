package file

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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
		"colyseus: 0.19\njoin: {room: r}":                                                    `b.yaml:1:11: colyseus cannot be "0.19"`,
		"version: 2":                                                                         "b.yaml:1:10: the file is version 2",
		header + "player: {}":                                                                `did you mean "players"?`,
		header + "units: {zero: +y, towards: -y}":                                            "b.yaml:4:8: towards must be a quarter turn",
		header + "rules: {actions: [atack]}":                                                 `b.yaml:4:19: "atack" is not an action; did you mean "attack"?`,
		header + "rules: {radius: 300}":                                                      `b.yaml:4:8: in metres,`,
		header + "entities: {kind: pikup, from: state.a, x: 0, y: 0}":                        `b.yaml:4:18: "pikup" is not a kind`,
		header + "players: {from: state.a, x: 0, y: 0, team: red}":                           `b.yaml:4:44: there is no variable "red"`,
		header + "playing: it.x":                                                             `b.yaml:4:10: there is no variable "it"`,
		header + "seats: kept.n":                                                             `b.yaml:4:13: kept has no field "n"`,
		header + "self: {ack: self.ack}":                                                     `b.yaml:4:13: "ack" needs a "stamp"`,
		header + "send: {message: m, mode: stepped}":                                         `b.yaml:4:7: a stepped message needs "rate"`,
		header + "send: {message: m, mode: held, payload: move.z}":                           `b.yaml:4:46: move has no field "z"; it has x, y`,
		header + "send: {message: m, mode: held, payload: text}":                             `there is no variable "text"`,
		header + "receive: {message: m}":                                                     `needs "keep", "drop", "chat" or "event"`,
		header + "receive: {message: m, drop: {in: a}}":                                      `b.yaml:4:34: nothing is kept in "a"`,
		header + "orders: {Stay: hold, 'stay!': guard}":                                      `b.yaml:4:31: "stay!" is typed like another word here`,
		header + "orders: {'!': hold}":                                                       `b.yaml:4:15: "!" is only punctuation`,
		header + "self: {items: {" + strings.Repeat("n", 65) + ": 1}}":                       "b.yaml:4:83: the name of this value has 65 bytes; the limit is 64",
		"colyseus: 0.17\njoin: {room: r}\nworld: {width: 1, height: 1, cell: 0.005}":         "b.yaml:3:36: in metres,",
		header + "receive: {message: m, event: {type: sound}}":                               `b.yaml:4:37: a sound needs "x" and "y", or "from"`,
		header + "receive: {message: m, event: {type: hit, x: 1}}":                           `b.yaml:4:37: an event needs both "x" and "y", or neither`,
		header + "receive: {message: m, event: {type: died}}":                                `b.yaml:4:37: "died" needs "id"`,
		header + "players: {from: state.a, x: 0, y: 0, speed: 1}":                            `b.yaml:4:45: "speed" needs "facing"`,
		"join: {room: r}":                                                                    `b.yaml:1:1: a binding names one transport`,
		header + "socketio: 4":                                                               `b.yaml:4:11: a binding names one transport`,
		"colyseus: 0.17":                                                                     `b.yaml:1:1: the key "room" under "join" is missing`,
		"socketio: 5":                                                                        `b.yaml:1:11: version must be from 2 to 4`,
		"socketio: 2\njoin: {auth: {a: 1}}":                                                  `b.yaml:2:14: Socket.IO 2 has no "auth"`,
		"socketio: 4\njoin: {room: r}":                                                       `b.yaml:2:8: "room" is a key of colyseus, and this binding is for socketio`,
		"socketio: 4\nseats: state.n":                                                        `b.yaml:2:8: there is no variable "state"`,
		"socketio: 4\nsend: {message: m, mode: once, payload: 1, args: [1]}":                 `b.yaml:2:7: a message takes "payload" or "args"`,
		"websocket: xml":                                                                     `b.yaml:1:12: codec cannot be "xml"`,
		"websocket: {type: 0, payload: d}":                                                   `b.yaml:1:12: "type" and "payload" must be two different keys`,
		"websocket: {outgoing: {type: -1}}":                                                  `b.yaml:1:30: type must be a key, or a position from 0 to 255`,
		"websocket: {wrapped: true, type: t}":                                                `b.yaml:1:12: a wrapped frame has its type for a key`,
		"websocket: {batch: 2}":                                                              `b.yaml:1:20: batch must be true, false, or the key`,
		"websocket: json\nreceive: {message: a, reply: {message: b, args: [1]}}":             `b.yaml:2:43: "args" is a key of socketio`,
		"websocket: json\nsend: {message: m, mode: once, bare: true, payload: 1}":            `b.yaml:2:7: a bare message is only its type`,
		header + "rules: {abilities: [{name: a}, {name: a}]}":                                `b.yaml:4:32: an earlier ability is also called "a"`,
		header + "rules: {abilities: {name: a, magazine: 0}}":                                `b.yaml:4:40: magazine must be`,
		header + "rules: {motion: {acceleration: -1}}":                                       `b.yaml:4:32: acceleration must be`,
		header + "rules: {weapon: {range: 1}, abilities: {name: a}}":                         `b.yaml:4:17: with "abilities", the weapon is the first`,
		header + "rules: {abilities: {name: gun}}\nself: {loaded: {gnu: 1}}":                 `b.yaml:5:22: "gnu" is not an ability of the rules`,
		header + "self: {cooldowns: {heal: 1}}":                                              `b.yaml:4:26: "heal" is not an ability or an action`,
		header + "entities: {kind: zone, from: state.a, x: 0, y: 0}":                         `b.yaml:4:18: a zone needs "radius"`,
		header + "entities: {kind: base, from: state.a, x: 0, y: 0, radius: 1}":              `b.yaml:4:18: a base needs "team"`,
		header + "entities: {kind: pickup, from: state.a, x: 0, y: 0, carrier: 1}":           `b.yaml:4:18: only a flag has`,
		header + "send: {message: m, mode: say, payload: signal}":                            `there is no variable "signal"`,
		header + "send: {message: m, mode: heartbeat}":                                       `b.yaml:4:7: a heartbeat needs "rate"`,
		header + "send: {message: m, mode: once, lobby: true}":                               `b.yaml:4:7: "lobby" needs an entry of receive with "seat"`,
		header + "receive: {message: m, keep: {in: a, replace: true}}":                       `b.yaml:4:29: "replace" and "existing" need "key"`,
		header + "login: {as: a}":                                                            `b.yaml:4:8: a step of the login needs either "path" or "url"`,
		header + "login: [{path: /a, json: login.b}, {as: b, path: /b}]":                     `b.yaml:4:32: login has no field "b"`,
		header + "login: [{as: a, path: /a}, {as: a, path: /b}]":                             `b.yaml:4:28: an earlier step's reply is also called "a"`,
		header + "name: {allow: z-a}":                                                        `b.yaml:4:15: allow must list characters`,
		header + "name: {min: 9, max: 3}":                                                    `b.yaml:4:7: min (9) is above max (3)`,
		header + "figures: {Score: 1}":                                                       `b.yaml:4:18: "Score" cannot name a figure`,
		header + "max_silence: never":                                                        `b.yaml:4:14: max_silence must be from 0.1 to 3600 seconds, or "off"`,
		"socketio: 4\nworld: {width: 1}":                                                     `b.yaml:2:8: the world needs "width" and "height", or "tiles"`,
		"socketio: 4\nworld: {width: 1, height: 1, walls: {from: [], x: 0, y: 0, width: 1}}": `b.yaml:2:44: walls need either`,
		header + "orders: {suis: folow}":                                                     `b.yaml:4:16: "folow" is not an order`,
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

func TestSocketIONamesAreAlwaysText(t *testing.T) {
	b := mustParse(t, "socketio: 4\nsend: {mode: once, message: 0}\nreceive: {message: [1, a], keep: {in: a}}")
	if _, wanted := b.Wants("1"); !wanted || b.Send[0].Message.Value != "0" {
		t.Errorf("got %v and %#v", b.Routes, b.Send[0].Message)
	}
}

func TestOnlyTheFieldsThatAreReadAreWanted(t *testing.T) {
	b := mustParse(t, header+`receive:
  - {message: [some, all], keep: {in: a, value: message.map.width}}
  - {message: some, each: message.units, keep: {in: b, key: it.id}}
  - {message: all, keep: {in: c}}
  - {message: args, keep: {in: d, value: 'args[0].x'}}
  - {message: none, reply: {message: pong}}
`)
	for messageType, want := range map[string][]string{"some": {"units", "map"}, "all": nil, "args": nil, "none": {}} {
		if got, wanted := b.Wants(messageType); !wanted || !cmp.Equal(got, want) {
			t.Errorf("%s: got %#v, want %#v", messageType, got, want)
		}
	}
}

func TestNamesAreFittedAndStayDistinct(t *testing.T) {
	for rule, want := range map[string]string{
		"{allow: A-Za-z0-9_}":   "Birch_k3f2xq",
		`{allow: '\w', max: 8}`: "Bircf2xq",
		"{allow: A-Z0-9}":       "BIRCHK3F2XQ",
		"{allow: a-z, min: 14}": "birchkzfyxqxxx",
		"{max: 5}":              "Bi2xq",
	} {
		names := mustParse(t, header+"name: "+rule).Name
		if got := names.Fit("Birch-k3f2xq"); got != want {
			t.Errorf("%s: got %s, want %s", rule, got, want)
		}
		distinct := map[string]bool{}
		for i := range 500 {
			distinct[names.Fit(fmt.Sprint("loadtest-", 100+i))] = true
		}
		if len(distinct) != 500 {
			t.Errorf("%s: 500 bots have %d names", rule, len(distinct))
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
	var page []byte
	for _, name := range []string{"bindings", "binding-join", "binding-messages", "expressions"} {
		text, err := os.ReadFile("../../../docs/" + name + ".md")
		if err != nil {
			t.Fatal(err)
		}
		page = append(page, text...)
	}
	names := formula.FunctionNames()
	for _, section := range []any{Format{}, World{}, Walls{}, Players{}, Entities{}, Handler{}, Keep{}, Chat{}, Event{}, Sender{}, Tiles{}, LoginStep{}, Rejoin{}, Signal{}} {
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
