package draft

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/har"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/protocol"
)

func TestBotsMoveAndHitWithTheDraftOfEachStyle(t *testing.T) {
	seeds := uint64(sharedtest.Size(1, 4))
	for name, s := range styles {
		for seed := range seeds {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				draft, err := Write(record(s, seed, 40))
				if err != nil {
					t.Fatal(err)
				}
				defer func() {
					if t.Failed() {
						t.Log("\n" + draft)
					}
				}()
				for _, part := range s.expects {
					if seed == 0 && !strings.Contains(draft, part) { // in others, the person may never die
						t.Errorf("the draft lacks %q", part)
					}
				}
				b := newBot(t, s, seed, draft)
				b.play(1, func(*protocol.Perception) protocol.Command { return protocol.Command{} })
				if b.world.me == nil {
					t.Fatal("the bot did not join")
				}
				checkWalking(t, b)
				if b.play(20, hunt); b.world.me.hits < cmp.Or(s.leastHits, 8) {
					t.Errorf("the bot hit %d times in 20 s", b.world.me.hits)
				}
			})
		}
	}
}

// checkWalking has the bot go each way and then stop.
func checkWalking(t *testing.T, b *bot) {
	me := b.world.me
	for _, way := range []grid.Vec{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}, {}} {
		walk := func(*protocol.Perception) protocol.Command {
			me.health = fullHealth
			return protocol.Command{Move: way}
		}
		if b.world.neverRests {
			me.pos = grid.Vec{X: fieldSide / 2, Y: fieldSide / 2}
		}
		b.play(0.8, walk)
		from := me.pos
		b.play(0.5, walk)
		went := me.pos.Sub(from).Scale(1 / (0.5 * walkSpeed))
		if b.binding.Units.Y == "up" {
			went.Y = -went.Y
		}
		if went.Dist(way) > 0.4 && (way.Len() > 0 || !b.world.neverRests) {
			t.Errorf("told to go %v, the bot went %.2f", way, went)
		}
	}
}

func TestCapturesWithTooLittleSayWhatToDo(t *testing.T) {
	walker := styles["named directions, and shots the way of the last"]
	idler := walker
	idler.client = func(*world, sender, hands, hands) {}
	stuck := walker
	stuck.server = joining(func(*world, *actor, any, list) {})
	binary := record(styles["tank controls in a list of keys, with bearings"], 0, 10)
	for i := range binary.Socket.Frames {
		binary.Socket.Frames[i].Text = false
		binary.Socket.Frames[i].Data = []byte{12, byte(i), 0, 200}
	}
	for want, visit := range map[string]*har.Visit{
		"too little play: the socket's messages span 3.0 s. Play for": record(walker, 0, 3),
		"too little play: in 20 s, no position":                       record(stuck, 3, 20),
		"too little play: in 20 s, the browser sent":                  record(idler, 0, 20),
		"write an adapter": binary,
	} {
		if _, err := Write(visit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestInputsThatMoveNothingLeaveAGap(t *testing.T) {
	deaf := styles["named directions, and shots the way of the last"]
	deaf.server = joining(func(*world, *actor, any, list) {})
	draft, err := Write(record(deaf, 0, 40))
	if err != nil || !strings.Contains(draft, "GAP: no body obeyed") || !strings.Contains(draft, "message: join") {
		t.Errorf("got %v and\n%s", err, draft)
	}
}

func TestMaps(t *testing.T) {
	for want, sent := range map[string]dict{
		`tiles: {from: kept.tiles, size: 50, solid: 'it != "."'}`: {"tileSize": 50, "rows": slices.Repeat(list{"....................####"}, 20)},
		"x: it.x - it.w / 2, y: it.y - it.h / 2":                  {"things": list{dict{"x": -1000, "y": -1000, "w": 2000, "h": 2000}}},
		"y: it.y, radius: it.r}":                                  {"rocks": list{dict{"x": 0, "y": 0, "r": 10}}},
	} {
		withMap := styles["named directions, and shots the way of the last"]
		serve := withMap.server
		withMap.server = func(w *world, kind any, args list) {
			if serve(w, kind, args); kind == "join" {
				w.send("level", sent)
			}
		}
		if draft, _ := Write(record(withMap, 0, 15)); !strings.Contains(draft, want) {
			t.Errorf("the draft lacks %q:\n%s", want, draft)
		}
	}
}

// FuzzWrite changes a text in the frames of a real play, since noise alone would never get far.
func FuzzWrite(f *testing.F) {
	var visits []*har.Visit
	for _, name := range slices.Sorted(maps.Keys(styles)) {
		visits = append(visits, record(styles[name], 1, 8))
	}
	f.Add(uint8(0), uint8(1), `"x"`, `"it's: #x\n"`)
	f.Add(uint8(3), uint8(2), `"hp":100`, `"hp":[{}]`)
	f.Add(uint8(6), uint8(7), `"id":3`, `"id":{"a":[]}`)
	f.Add(uint8(4), uint8(3), `,`, `e300,`)
	f.Fuzz(func(t *testing.T, style, every uint8, old, replacement string) {
		visit := *visits[int(style)%len(visits)]
		visit.Socket.Frames = slices.Clone(visit.Socket.Frames)
		for i := 0; i < len(visit.Socket.Frames); i += max(1, int(every)) {
			frame := &visit.Socket.Frames[i]
			frame.Data = []byte(strings.Replace(string(frame.Data), old, replacement, 4))
		}
		if draft, err := Write(&visit); err == nil {
			if _, err := yamlfile.Parse("draft", draft); err != nil {
				t.Errorf("%v\n%s", err, draft)
			}
		}
	})
}
