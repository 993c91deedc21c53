//go:build e2e

package server

import (
	"context"
	_ "embed"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/protocol"
)

//go:embed testdata/tester.js
var tester string

func openPage(t *testing.T, url string) *browsertest.Page {
	t.Helper()
	page := browsertest.Open(t, url)
	page.Run("await " + strings.TrimSuffix("(\n"+strings.TrimSpace(tester), ";") + ")")
	return page
}

func joinAs(page *browsertest.Page, name, team string) {
	page.Fill("#name", name)
	page.Do(chromedp.SetValue(chromedp.CSS("#team"), team))
	page.Click("#play")
}

// clickOn clicks where the page shows a point of the world, given in JavaScript.
func clickOn(page *browsertest.Page, point string, options ...chromedp.MouseOption) {
	pixel := browsertest.Eval[[2]float64](page, "tester.page.camera.toScreen("+point+")")
	page.ClickAt(pixel[0], pixel[1], options...)
}

// walkTo keeps the player walking to a point given in JavaScript.
func walkTo(page *browsertest.Page, goal string) {
	page.Run("tester.goal = () => " + goal)
}

func serveAt(t *testing.T, address string, options Options) (bound string, stop func()) {
	t.Helper()
	s, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := s.Serve(ctx, listener); err != nil {
			t.Error(err)
		}
	})
	stop = func() { cancel(); serving.Wait() }
	t.Cleanup(stop)
	return listener.Addr().String(), stop
}

// statue is a bot that only listens, over a real socket.
type statue struct{ *peer }

func newStatue(t *testing.T, address string, hello protocol.Hello) statue {
	t.Helper()
	socket, response, err := new(websocket.Dialer).Dial("ws://"+address+"/ws", nil)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	s := statue{&peer{t: t, socket: socket}}
	go s.read()
	hello.Version, hello.Kind = protocol.Version, protocol.RoleBot
	s.tell(&hello)
	return s
}

func (s statue) tell(message protocol.Message) {
	if err := write(s.socket, s.codec, message); err != nil {
		s.t.Fatal(err)
	}
}

func (s statue) heard(eventType protocol.EventType) []protocol.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.got.events), func(e protocol.Event) bool { return e.Type != eventType })
}

func TestE2EPage(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	options := Options{Map: "testdata/yard.txt", Token: "sesame", Spectators: true}
	address, stop := serveAt(t, "127.0.0.1:0", options)
	first := newStatue(t, address, protocol.Hello{Name: "First", Team: "blue", Token: "sesame"})
	newStatue(t, address, protocol.Hello{Name: "Enemy", Team: "red", Token: "sesame"})
	page := openPage(t, "http://"+address)

	page.Fill("#token", "wrong")
	joinAs(page, "Ada", "blue")
	page.WaitText("#refusal", "token")
	page.Screenshot("token")
	page.Fill("#token", "sesame")
	page.Click("#play")
	page.Wait("tester.self")

	mate := newStatue(t, address, protocol.Hello{Name: markup, Team: "blue", Token: "sesame"})
	mate.tell(&protocol.Command{Tick: 1, Say: protocol.Say{Text: markup + " " + strings.Repeat("Grüße 你好 ", 9)}})
	page.WaitText("#feed", markup+": "+markup)
	want(t, "its name in the squad", page.Text("#squad button:last-child span"), markup)
	want(t, "images made of text", browsertest.Eval[int](page, `document.querySelectorAll("img[src=x]").length`), 0)
	page.Screenshot("speech")

	page.Click("#squad button:last-child")
	giveEveryOrder(t, page, mate)
	want(t, "orders to the team-mate who was not picked", len(first.heard(protocol.EventOrder)), 0)

	page.Press("Enter")
	page.Do(chromedp.KeyEvent("wasd 123\r"))
	page.Until("the chat", func() bool {
		return slices.ContainsFunc(mate.heard(protocol.EventSaid), func(e protocol.Event) bool { return e.Text == "wasd 123" })
	})
	want(t, "shots, after all that pointing and typing", len(mate.heard(protocol.EventSound)), 0)

	page.Resize(390, 760)
	page.CheckApart("button, #score, #vitals")
	page.Screenshot("narrow")
	playByTouch(page)

	page.Tolerate("WebSocket connection")
	stop()
	page.WaitText("#link-status", "No connection")
	serveAt(t, address, options)
	page.Wait(`tester.world.players.size === 1 && tester.self?.team === "blue" && document.querySelector("#link-status").hidden`)

	walkTo(page, `tester.landmark("resource").pos`)
	page.Key("KeyE", true)
	page.WaitText("#extras", "5 wood")

	page.Click("#play-or-leave")
	page.Wait(`document.body.dataset.mode === "watching" && tester.world.players.size === 0`)
}

func touch(page *browsertest.Page, event input.DispatchTouchEventType, points ...*input.TouchPoint) {
	browsertest.Call(page, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: event, TouchPoints: append([]*input.TouchPoint{}, points...)})
}

func playByTouch(page *browsertest.Page) {
	touch(page, "touchStart", &input.TouchPoint{ID: new(1.0), X: 60, Y: 480}, &input.TouchPoint{ID: new(2.0), X: 300, Y: 480})
	touch(page, "touchMove", &input.TouchPoint{ID: new(1.0), X: 110, Y: 500}, &input.TouchPoint{ID: new(2.0), X: 300, Y: 400})
	page.Wait("tester.self.pos[0] > 9 && Math.abs(tester.self.facing + Math.PI / 2) < 0.01")
	page.Wait(`tester.events.some((e) => e.type === "x-impact" && e.pos[1] < 1.5)`)
	touch(page, "touchEnd")
}

func giveEveryOrder(t *testing.T, page *browsertest.Page, mate statue) {
	const enemy = `[...tester.world.entities.values()].find((e) => e.kind === "player" && e.team === "red")`
	page.Wait(enemy)
	given := 0
	check := func(word protocol.OrderWord, target string) protocol.Event {
		given++
		page.Until(string(word), func() bool { return len(mate.heard(protocol.EventOrder)) >= given })
		got := mate.heard(protocol.EventOrder)[given-1]
		want(t, "order", got.Order, word)
		if target != "" {
			want(t, string(word)+"'s target", got.Target, browsertest.Eval[protocol.ID](page, target+".id"))
		}
		return got
	}

	for _, word := range []protocol.OrderWord{"follow", "guard", "hold", "patrol", "dismiss"} {
		page.Click(fmt.Sprintf("[data-order=%s]", word))
		check(word, "")
	}
	for word, target := range map[protocol.OrderWord]string{
		"attack": enemy, "camp": `tester.landmark("campfire")`, "gather": `tester.landmark("resource")`, "build": `tester.landmark("site")`,
	} {
		page.Click(fmt.Sprintf("[data-order=%s]", word))
		clickOn(page, target+".pos")
		check(word, target)
		if word == "attack" || word == "camp" {
			clickOn(page, target+".pos", chromedp.ButtonRight)
			check(word, target)
		}
	}
	page.Press("Digit4")
	clickOn(page, "[9.5, 2.5]")
	if pos := check(protocol.OrderGoto, "").Pos.Value; pos.Dist(grid.Vec{X: 9.5, Y: 2.5}) > 0.2 {
		t.Errorf("goto %v", pos)
	}
}
