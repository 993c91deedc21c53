//go:build e2e

package server

import (
	"bufio"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/protocol"
)

// startDemo runs `bot demo` until the test ends, and returns the address that it prints.
func startDemo(t *testing.T, binary string, settings ...string) string {
	t.Helper()
	demo := exec.CommandContext(t.Context(), binary, "demo")
	demo.Env = append([]string{"ARENA_ADDR=127.0.0.1:0", "BOT_HTTP_ADDR=127.0.0.1:0"}, settings...)
	demo.Stderr = t.Output()
	output, err := demo.StdoutPipe()
	if err == nil {
		err = demo.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = demo.Wait() }) // the test's context has killed it
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text()); address != "" {
			return address
		}
	}
	t.Fatal("the demo printed no address")
	return ""
}

func TestE2EDemo(t *testing.T) {
	binary := sharedtest.BuildBot(t)
	t.Run("fight", func(t *testing.T) { movesShootsAndIsShot(openPage(t, startDemo(t, binary))) })
	t.Run("fifth person", func(t *testing.T) { findsAGameWhenTheFirstRoomIsFull(t, startDemo(t, binary)) })
	t.Run("flag", func(t *testing.T) {
		capturesAFlagBesideABot(t, openPage(t, startDemo(t, binary, "ARENA_MAP=testdata/raid.txt", "BOT_COUNT=2")))
	})
	t.Run("companion", func(t *testing.T) {
		sendsRecallsAndIsHealed(t, openPage(t, startDemo(t, binary, "ARENA_MAP=testdata/apart.txt", "BOT_COUNT=2")))
	})
}

func movesShootsAndIsShot(page *browsertest.Page) {
	page.Wait(`tester.world?.players.size === 8 && tester.world.round`)
	page.Screenshot("watching")
	joinAs(page, "Ada", "blue")
	page.Wait("tester.self")

	page.Run("tester.start = tester.self.pos")
	page.Key("KeyD", true)
	page.Wait("tester.self.pos[0] > tester.start[0] + 0.5")
	page.Key("KeyD", false)

	page.Until("a shot", func() bool {
		page.ClickAt(900, 360)
		return browsertest.Eval[int](page, "tester.shots") > 0
	})
	page.Wait(`document.querySelector("#ammo").textContent === String(tester.self.items.ammo)`)

	walkTo(page, `tester.events.findLast((e) => e.type === "sound" && e.team === "red")?.pos ?? tester.landmark("depot", "red").pos`)
	page.Wait(`tester.events.some((e) => e.type === "hit" && tester.world.players.get(e.from)?.kind === "bot")`)
	page.Screenshot("shot")
	page.Key("Tab", true)
	page.Wait(`document.querySelector("#tally .mine")?.checkVisibility()`)
	page.Screenshot("scores")
}

func sendsRecallsAndIsHealed(t *testing.T, page *browsertest.Page) {
	accepted := func(times string) {
		page.Wait(`tester.events.filter((e) => e.type === "said" && e.intent === "accept" && e.from === tester.companion.id).length === ` + times)
	}
	joinAs(page, "Ada", "blue")
	page.Wait("tester.self && tester.companion")
	page.Wait("tester.page.game.mates.selected.id === tester.companion.id")

	page.Click("[data-order=goto]")
	clickOn(page, "[22.5, 4.5]")
	accepted("1")
	page.Screenshot("sent")
	page.Wait("tester.distance(tester.companion.pos, [22.5, 4.5]) < 1.5")
	page.Wait(`tester.events.some((e) => e.type === "said" && e.intent === "done" && e.from === tester.companion.id)`)
	page.Screenshot("arrived")
	want(t, "shots after pointing", browsertest.Eval[int](page, "tester.shots"), 0)

	page.Press("Digit9")
	clickOn(page, `tester.landmark("site", "red").pos`)
	awaitPosted(page, "That belongs to the enemy.")

	page.Press("Digit1")
	accepted("2")
	page.Wait("tester.distance(tester.companion.pos, tester.self.pos) < 6")

	walkTo(page, `tester.events.filter((e) => e.type === "hit").length < 6 ? tester.landmark("hazard").pos : [7.5, 13.5]`)
	page.Wait(`tester.events.some((e) => e.type === "x-healed" && e.id === tester.self.id && e.from === tester.companion.id)`)
	page.Screenshot("healed")
	if health := browsertest.Eval[float64](page, "tester.self.hp"); health <= 50 {
		t.Errorf("health after the healing: %v", health)
	}
}

func findsAGameWhenTheFirstRoomIsFull(t *testing.T, url string) {
	page := openPage(t, url)
	page.Wait("tester.world?.players.size === 8")
	for i := range 4 {
		newStatue(t, strings.TrimPrefix(url, "http://"), protocol.Hello{Name: fmt.Sprint("Person ", i), Kind: protocol.RoleHuman})
	}
	page.Wait("tester.world.players.size === 16")
	joinAs(page, "Ada", "blue")
	page.Wait("tester.self && tester.companion && tester.world.players.size === 10")
	want(t, "the room", page.Text("#room"), "room-2")
}

func capturesAFlagBesideABot(t *testing.T, page *browsertest.Page) {
	const flag = `tester.world.objectives.find((e) => e.kind === "flag" && e.team === "red")`
	const base = `tester.world.objectives.find((e) => e.kind === "base" && e.team === "blue")`
	// On a busy machine the page may reconnect and lose an order. Its button is then no longer pressed.
	orderSquad := func(key, word, until string) {
		page.Until("the squad to "+word, func() bool {
			if browsertest.Eval[bool](page, `document.querySelector("[data-squad-order=`+word+`]").ariaPressed === "false"`) {
				page.Press(key)
			}
			return browsertest.Eval[bool](page, until)
		})
	}
	page.Resize(640, 400)
	page.Wait(`document.querySelector("#mode").checkVisibility()`)
	page.Do(chromedp.SetValue(chromedp.CSS("#mode"), "ctf"))
	page.Wait(`tester.world?.round?.mode === "ctf" && tester.world.players.size === 2`)
	page.Screenshot("watching")
	joinAs(page, "Ada", "blue")
	page.Wait("tester.self && tester.companion")
	awaitPosted(page, "Bring the red flag to your base")
	want(t, "the room", page.Text("#room"), "ctf-1")
	page.Wait(`document.querySelector("#squad button:last-child small")?.textContent`)

	orderSquad("KeyX", "defend", `document.querySelector("#squad button:last-child small")?.textContent === "defend"`)
	const aside = "[8.5, 6.5]"
	walkTo(page, `tester.posted.includes("Ada captured") ? `+aside+" : ("+flag+".carrier === tester.self.id ? "+base+" : "+flag+").pos")
	awaitPosted(page, "You have the flag: bring it to your base")
	page.Screenshot("carrying")
	awaitPosted(page, "Ada captured the red flag")

	page.Run(`tester.events.length = 0`)
	orderSquad("KeyZ", "attack", `tester.events.some((e) => e.type === "x-flag" && e.what === "captured" && e.from !== tester.self.id)`)
}
