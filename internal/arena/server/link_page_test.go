//go:build e2e

package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/protocol"
)

func TestE2EChatReachesItsAudienceAndOutlastsACut(t *testing.T) {
	arena := serve(t, Options{Map: "testdata/apart.txt"})
	link := arena.behindProxy(t)
	mate := newStatue(t, arena.address, protocol.Hello{Name: "Mate", Team: "blue"})
	rival := newStatue(t, arena.address, protocol.Hello{Name: "Bo", Team: "red", Kind: protocol.RoleHuman})
	page := playAsAda(t, link.Addr())
	page.Tolerate("WebSocket connection")
	awaitLine := func(text string) {
		page.Until("the line "+text, func() bool { return slices.Contains(rival.lines(), text) })
	}

	say(page, "Enter", "hello")
	awaitLine("hello")
	awaitPosted(page, "[all] Ada: hello")
	say(page, "KeyT", "secret")
	awaitPosted(page, "[team] Ada: secret (no other person is on your team)")
	rival.tell(&protocol.Command{Tick: 1, Say: protocol.Say{Text: "hi", Intent: "x-all"}})
	awaitPosted(page, "[all] Bo: hi")

	// The page cannot know yet that this line goes nowhere.
	link.SetTarget("")
	link.HalfOpen(1)
	say(page, "Enter", "unnoticed")
	link.Cut(1)
	page.WaitText("#link-status", "No connection")
	say(page, "Enter", "offline")
	page.Press("Digit3")
	awaitPosted(page, "the order was not sent")
	page.WaitText("#outbox", "offline")
	page.Press("Enter")
	page.Do(chromedp.KeyEvent("half"))
	page.Screenshot("offline")

	link.SetTarget(arena.address)
	awaitLine("offline")
	page.Do(chromedp.KeyEvent(" typed\r"))
	awaitLine("half typed")
	page.Wait(`!document.querySelector("#outbox li")`)
	want(t, "what the rival read", strings.Join(rival.lines(), ", "), "hello, hi, unnoticed, offline, half typed")
	want(t, "the team-mate read the secret", slices.Contains(mate.lines(), "secret"), true)
}

func TestE2EAPlayerGetsTheirBodyBack(t *testing.T) {
	arena := serve(t, Options{Map: "testdata/yard.txt", Token: "sesame"})
	link := arena.behindProxy(t)
	page := openPage(t, "http://"+link.Addr()+"/?room=den")
	page.Tolerate("WebSocket connection")
	page.Fill("#token", "sesame")
	joinAs(page, "Ada", "red")
	page.Wait("tester.self")
	body := browsertest.Eval[int](page, "tester.self.id")
	checkBack := func(after string) {
		page.Until("a body after "+after, func() bool { return browsertest.Eval[bool](page, "Boolean(tester.self)") })
		got := browsertest.Eval[string](page, `[tester.self.id, tester.self.team, tester.world.welcome.room, ...[...tester.world.players.values()].map((p) => p.name)].join()`)
		want(t, "after "+after, got, fmt.Sprint(body, ",red,den,Ada"))
	}
	reload := func() {
		page.Do(chromedp.Reload())
		addTester(page)
	}
	checkMenu := func() {
		page.Wait(`document.querySelector("#token-field").checkVisibility() && !document.body.dataset.mode`)
		want(t, "the menu", browsertest.Eval[string](page, `["name", "team"].map((id) => document.getElementById(id).value).join()`), "Ada,red")
	}

	reload()
	checkBack("a reload")

	link.SetTarget("")
	link.Cut(1)
	page.WaitText("#link-status", "No connection")
	page.Click("#play-or-leave")
	link.SetTarget(arena.address)
	page.Click("#play")
	checkBack("a cut, Leave and Play")

	// A new tab has nothing of the old one's session, such as the token.
	page.Run("sessionStorage.clear()")
	reload()
	checkMenu()
	page.Fill("#token", "sesame")
	page.Click("#play")
	checkBack("closing the tab")

	page.Click("#play-or-leave")
	reload()
	checkMenu()
}
