//go:build e2e

package server

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/internal/testkit/faultproxy"
	"github.com/squadmate/squadmate/protocol"
)

// enemy is a red player in view, in JavaScript.
const enemy = `[...tester.world.entities.values()].find((e) => e.kind === "player" && e.team === "red")`

//go:embed testdata/tester.js
var tester string

func openPage(t *testing.T, url string) *browsertest.Page {
	t.Helper()
	page := browsertest.Open(t, url)
	addTester(page)
	return page
}

func addTester(page *browsertest.Page) {
	page.Run("await " + strings.TrimSuffix("(\n"+strings.TrimSpace(tester), ";") + ")")
}

// playAsAda opens the page and joins the blue team.
func playAsAda(t *testing.T, address string) *browsertest.Page {
	t.Helper()
	page := openPage(t, "http://"+address)
	joinAs(page, "Ada", "blue")
	page.Wait("tester.self")
	return page
}

// say opens the chat with a key, and sends a line.
func say(page *browsertest.Page, key, text string) {
	page.Press(key)
	page.Do(chromedp.KeyEvent(text + kb.Enter))
}

// awaitPosted waits until the feed, the hint or the notice has shown a text.
func awaitPosted(page *browsertest.Page, text string) {
	page.Wait(fmt.Sprintf("tester.posted.includes(%q)", text))
}

func pixelOf(page *browsertest.Page, point string) [2]float64 {
	return browsertest.Eval[[2]float64](page, "tester.page.camera.toScreen("+point+")")
}

func joinAs(page *browsertest.Page, name, team string) {
	page.Fill("#name", name)
	page.Do(chromedp.SetValue(chromedp.CSS("#team"), team))
	page.Click("#play")
}

// clickOn clicks where the page shows a point of the world, given in JavaScript.
func clickOn(page *browsertest.Page, point string, options ...chromedp.MouseOption) {
	// The camera glides after a join, and would put another place under the pointer.
	page.Until("the camera to rest", func() bool {
		return browsertest.Eval[bool](page, `await (async () => {
			const before = tester.page.camera.toScreen([0, 0]);
			for (let frame = 0; frame < 2; frame++) await new Promise((drawn) => requestAnimationFrame(drawn));
			return tester.distance(before, tester.page.camera.toScreen([0, 0])) < 3;
		})()`)
	})
	pixel := pixelOf(page, point)
	page.ClickAt(pixel[0], pixel[1], options...)
}

// walkTo keeps the player walking to a point given in JavaScript.
func walkTo(page *browsertest.Page, goal string) {
	page.Run("tester.goal = () => " + goal)
}

// served is an arena on loopback.
type served struct {
	*Server
	address string
	stop    func()
}

func serve(t *testing.T, options Options) served { return serveAt(t, "127.0.0.1:0", options) }

func serveAt(t *testing.T, address string, options Options) served {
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
	stop := func() { cancel(); serving.Wait() }
	t.Cleanup(stop)
	return served{s, listener.Addr().String(), stop}
}

// behindProxy returns a link to the arena that a test can break.
func (s served) behindProxy(t *testing.T) *faultproxy.Proxy {
	t.Helper()
	proxy, err := faultproxy.Start(s.address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Close)
	return proxy
}

// skipToLastTickOfRound plays the first room's round, and the break after it, with nobody told.
func (s served) skipToLastTickOfRound() {
	const breakTicks = 5 * arena.TickRate
	s.lobby.mu.Lock()
	r := s.lobby.rooms[0]
	s.lobby.mu.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	for !r.game.Round().Over() {
		r.game.Step()
	}
	for range breakTicks - 1 {
		r.game.Step()
	}
}

// statue is a player, by default a bot, that only listens, over a real socket.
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
	hello.Version = protocol.Version
	hello.Kind = cmp.Or(hello.Kind, protocol.RoleBot)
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

func (s statue) lines() (texts []string) {
	for _, event := range s.heard(protocol.EventSaid) {
		texts = append(texts, event.Text)
	}
	return texts
}

// orders returns the words of the orders that it has been given.
func (s statue) orders() string {
	var words []string
	for _, event := range s.heard(protocol.EventOrder) {
		words = append(words, string(event.Order))
	}
	return strings.Join(words, " ")
}
