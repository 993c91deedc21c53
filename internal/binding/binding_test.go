package binding

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

func TestTheBuiltInBindingsCanBePlayed(t *testing.T) {
	for _, name := range configs.Games.Names() {
		b, err := Load(name)
		if err == nil {
			err = b.Playable()
		}
		if err == nil {
			_, err = b.JoinOptions(&protocol.Hello{Name: "Rex"})
		}
		if err != nil {
			t.Error(err)
		}
	}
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
		r := newRig(t, header+"send: {mode: once, message: "+written+"}", "me", new(Crew))
		expect(t, r.seat.binding.Send[0].Message.value, want)
	}
}

func TestTheTanksBindingGivesBotsDistinctNamesThatTheGameTakes(t *testing.T) {
	for name, want := range map[string]string{
		"Al": "Al__", "Al B": "Al_B", "watcher": "watcher", "Ash-g6szj2": "Ash-g6j2", "Birch-g6szj2": "Birch-j2", "loadtest-12": "loadte12",
	} {
		r := newRig(t, builtIn(t, "tanks"), "me", new(Crew))
		r.seat.eval.Set("name", name)
		r.step(`{"winnerTeam": -1}`)
		expect(t, r.sent, []string{`name "` + want + `"`})
	}
}

func TestAFileSavedOnWindowsHasTheSamePlaces(t *testing.T) {
	_, err := Parse("b.yaml", "\ufeff"+strings.ReplaceAll(header+"playing: >\n  true and\n  stat.on  \n", "\n", "\r\n"))
	if err == nil || !strings.HasPrefix(err.Error(), `b.yaml:6:3: there is no variable "stat" here; did you mean "state"?`) {
		t.Errorf("got %v", err)
	}
}

func TestTwoLinesAreEnoughToWatchButNotToPlay(t *testing.T) {
	r := newRig(t, "colyseus: 0.17\njoin: {room: r}", "me", new(Crew))
	if err := r.seat.binding.Playable(); err == nil || !strings.Contains(err.Error(), `also needs "world", "players", "send"`) {
		t.Errorf("got %v", err)
	}
}

func TestAnEmptyListOfPlayersIsAsGoodAsNone(t *testing.T) {
	r := newRig(t, header+"players: []", "me", new(Crew))
	r.step("{}")
	r.now = r.now.Add(2 * worldWait)
	r.step("")
	if err := r.seat.binding.Playable(); err == nil || !strings.Contains(err.Error(), `needs "players", "send"`) || r.warnings != nil {
		t.Errorf("got %v and %q", err, r.warnings)
	}
}

func TestTheManualCoversEveryKeyAndFunction(t *testing.T) {
	page, err := os.ReadFile("../../docs/bindings.md")
	if err != nil {
		t.Fatal(err)
	}
	names := formula.FunctionNames()
	for _, section := range []any{file{}, world{}, walls{}, players{}, things{}, handler{}, keeping{}, chatting{}, happening{}, sender{}} {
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

func FuzzBinding(f *testing.F) {
	f.Add(withPlayers+"receive: {message: m, each: message, keep: {in: a, key: key}, chat: {from: key, text: it}}\nsend: {message: 1, mode: stepped, rate: 9, payload: [goal, seq]}", 1.5)
	f.Add(withPlayers+"entities: {kind: projectile, from: state.players, x: it.x, y: 0, vx: it.x, radius: it.x}\nunits: {y: up}", 1e9)
	f.Add(withPlayers+"self: {cooldown: self.x, items: {ammo: self.x}}\nreceive: {message: m, event: {type: sound, from: name, data: {all: state}}}", 1e12)
	f.Fuzz(func(t *testing.T, text string, x float64) {
		if b, err := Parse("b.yaml", text); err != nil || b.World == nil {
			return
		}
		r := newRig(t, text, "me", new(Crew))
		r.seat.eval.Set("state", map[string]any{"players": map[string]any{"me": map[string]any{"x": x, "y": 1.0, "hp": x, "facing": x}}})
		for range 3 {
			r.receive("m", `{"me": "hold"}`)
			r.seat.Command(&protocol.Command{Act: protocol.Act{Do: protocol.DoAttack}}, r.now)
			r.flush()
			if r.now, r.next = r.now.Add(worldWait), (time.Time{}); r.tryStep("") != nil {
				return
			}
		}
	})
}
