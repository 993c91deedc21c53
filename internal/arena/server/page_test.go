//go:build e2e

package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/protocol"
)

func TestE2EPage(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	options := Options{Map: "testdata/yard.txt", Token: "sesame", Spectators: true}
	arena := serve(t, options)
	address := arena.address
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
	awaitPosted(page, markup+": "+markup)
	want(t, "its name in the squad", page.Text("#squad button:last-child span"), markup)
	want(t, "images made of text", browsertest.Eval[int](page, `document.querySelectorAll("img[src=x]").length`), 0)
	page.Screenshot("speech")

	page.Click("#squad button:last-child")
	giveEveryOrder(t, page, mate)
	want(t, "orders to the team-mate who was not picked", len(first.heard(protocol.EventOrder)), 0)

	say(page, "Enter", "wasd 123")
	page.Until("the chat", func() bool { return slices.Contains(mate.lines(), "wasd 123") })
	want(t, "shots, after all that pointing and typing", len(mate.heard(protocol.EventSound)), 0)

	page.Tolerate("WebSocket connection")
	arena.stop()
	page.WaitText("#link-status", "No connection")
	serveAt(t, address, options)
	page.Wait(`tester.world.players.size === 1 && tester.self?.team === "blue" && document.querySelector("#link-status").hidden`)

	page.Press("Digit1")
	awaitPosted(page, "no bot to take orders")
	page.Press("KeyQ")
	awaitPosted(page, "not hurt")

	walkTo(page, `tester.landmark("resource").pos`)
	page.Key("KeyE", true)
	page.WaitText("#extras", "5 wood")

	page.Click("#play-or-leave")
	page.Wait(`document.body.dataset.mode === "watching" && tester.world.players.size === 0`)
}

func giveEveryOrder(t *testing.T, page *browsertest.Page, mate statue) {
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
	page.Press("Digit5")
	clickOn(page, "[3.5, 2.5]")
	awaitPosted(page, "No enemy is in sight there")
	page.Screenshot("no-enemy")
	page.Press("Digit4")
	clickOn(page, "[9.5, 2.5]")
	if pos := check(protocol.OrderGoto, "").Pos.Value; pos.Dist(grid.Vec{X: 9.5, Y: 2.5}) > 0.2 {
		t.Errorf("goto %v", pos)
	}
}

func TestE2EANewRoundClearsBuildingsThatAreOutOfSight(t *testing.T) {
	arena := serve(t, Options{Map: "testdata/shed.txt"})
	page := playAsAda(t, arena.address)
	const site = `tester.landmark("site", "blue")`
	walkTo(page, site+".pos")
	page.Key("KeyE", true)
	page.Wait(site + ".amount === 0")
	page.Key("KeyE", false)
	walkTo(page, "undefined")

	arena.skipToLastTickOfRound()
	page.Wait("tester.world.round.number === 2 && !tester.world.entities.has(" + site + ".id)")
	want(t, "work left at the site as the page draws it", browsertest.Eval[int](page, site+".amount"), 2)
}

func TestE2ETheKeyboardReachesSoundAndLeave(t *testing.T) {
	page := playAsAda(t, serve(t, Options{Map: "testdata/yard.txt"}).address)
	want(t, "the room", page.Text("#room"), "room-1")
	focused := func() string { return browsertest.Eval[string](page, "document.activeElement.id") }

	page.Do(chromedp.KeyEvent(kb.Escape))
	want(t, "after Esc the focus is on", focused(), "sound")
	page.Do(chromedp.KeyEvent(kb.Enter))
	page.Wait(`document.querySelector("#sound").ariaPressed === "false" && document.querySelector("#chat").hidden`)
	page.Do(chromedp.KeyEvent(kb.Escape + kb.Tab))
	want(t, "back in the game, Tab leaves the focus on", focused(), "")

	page.Resize(400, 700) // where the settings fold away
	page.Do(chromedp.KeyEvent(kb.Escape + kb.Tab))
	want(t, "after Esc and Tab the focus is on", focused(), "play-or-leave")
	page.Screenshot("settings")
	page.Do(chromedp.KeyEvent(kb.Enter))
	page.Wait(`!tester.world && document.querySelector("#menu").checkVisibility()`)
}
