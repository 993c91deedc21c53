//go:build e2e

package server

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/protocol"
)

// phone is a page on a touch screen. Points are in CSS pixels.
type phone struct {
	*browsertest.Page
	fingers []*input.TouchPoint // those that are down
}

func holdPhone(page *browsertest.Page, width, height int) *phone {
	page.Do(chromedp.EmulateViewport(int64(width), int64(height), chromedp.EmulateTouch))
	page.Run("await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
	return &phone{Page: page}
}

func (p *phone) dispatch(event input.DispatchTouchEventType, fingers ...*input.TouchPoint) {
	browsertest.Call(p.Page, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: event, TouchPoints: fingers})
}

// rest puts one more finger down.
func (p *phone) rest(point [2]float64) *input.TouchPoint {
	finger := &input.TouchPoint{ID: new(float64(len(p.fingers) + 1)), X: point[0], Y: point[1]}
	p.fingers = append(p.fingers, finger)
	p.dispatch("touchStart", p.fingers...)
	return finger
}

// drag puts one more finger down and moves it. It stays down.
func (p *phone) drag(from, to [2]float64) {
	finger := p.rest(from)
	finger.X, finger.Y = to[0], to[1]
	p.dispatch("touchMove", p.fingers...)
}

// lift takes the newest finger off.
func (p *phone) lift() {
	last := len(p.fingers) - 1
	p.dispatch("touchEnd", p.fingers[last])
	p.fingers = p.fingers[:last]
}

func (p *phone) tap(point [2]float64) {
	p.rest(point)
	p.lift()
}

func (p *phone) tapOn(selector string) { p.tap(p.middleOf(selector)) }

func (p *phone) middleOf(selector string) [2]float64 {
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	p.Wait(element + "?.checkVisibility()")
	return browsertest.Eval[[2]float64](p.Page, "(({x, y, width, height}) => [x + width / 2, y + height / 2])("+element+".getBoundingClientRect())")
}

// checkTargets fails the test if a control is too small for a finger.
func (p *phone) checkTargets(t *testing.T) {
	t.Helper()
	for _, small := range browsertest.Eval[[]string](p.Page, `[...document.querySelectorAll("button, a, input, select")]
		.filter((e) => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44)
		.map((e) => (e.id || e.textContent) + " is " + e.offsetWidth + " by " + e.offsetHeight + " in a window " + innerWidth + " wide")`) {
		t.Error(small)
	}
}

func TestE2EPhoneHeldSideways(t *testing.T) {
	address := serve(t, Options{Map: "testdata/yard.txt", InspectorURL: "/"}).address
	for i := range 4 {
		newStatue(t, address, protocol.Hello{Name: fmt.Sprint("Soldier ", i), Team: "blue"})
	}
	phone := holdPhone(openPage(t, "http://"+address), 740, 360)
	phone.checkTargets(t)
	phone.Screenshot("menu")
	joinAs(phone.Page, "Ada", "blue")
	phone.Wait("tester.self")

	medic := newStatue(t, address, protocol.Hello{Name: "Medic", Team: "blue"})
	medic.tell(&protocol.Command{Tick: 1, Pair: protocol.Some(browsertest.Eval[protocol.ID](phone.Page, "tester.self.id"))})
	phone.WaitText("#squad button", "Medicyours")
	phone.CheckApart("#squad button:first-child, #orders, .controls.touch")
	phone.checkTargets(t)

	// With no enemy to be shown, Attack waits while the thumbs move and fire.
	phone.tapOn("[data-order=attack]")
	phone.WaitText("#hint", "tap Attack to cancel")
	phone.Screenshot("attack")
	phone.Run("tester.start = tester.self.pos")
	phone.drag([2]float64{200, 200}, [2]float64{250, 230})
	phone.drag([2]float64{600, 240}, [2]float64{600, 160})
	phone.Wait("tester.distance(tester.self.pos, tester.start) > 0.5 && Math.abs(tester.self.facing + Math.PI / 2) < 0.01 && tester.shots > 0")
	phone.lift()

	// The moving thumb stays down from here on.
	phone.tap([2]float64{500, 200})
	awaitPosted(phone.Page, "No enemy")
	phone.tapOn("[data-order=hold]")
	phone.tapOn("[data-order=goto]")
	phone.tap([2]float64{500, 200})
	phone.Until("two orders", func() bool { return len(medic.heard(protocol.EventOrder)) >= 2 })
	want(t, "orders", medic.orders(), "hold goto")

	phone.tapOn("#scores")
	phone.Wait(`document.querySelector("#tally .mine")?.checkVisibility()`)
	phone.Screenshot("scores")
	phone.tapOn("#scores")
	phone.Wait(`!document.querySelector("#tally").checkVisibility()`)
	phone.lift()

	phone.tapOn("#talk")
	phone.tapOn("#chat-audience")
	phone.checkTargets(t)
	phone.Screenshot("talk")
	phone.Do(chromedp.KeyEvent("hello" + kb.Enter))
	awaitPosted(phone.Page, "[team] Ada: hello")
	phone.Until("the line", func() bool { return slices.Contains(medic.lines(), "hello") })

	phone.tapOn("#heal")
	awaitPosted(phone.Page, "not hurt")
	walkTo(phone.Page, `tester.landmark("resource").pos`)
	phone.Wait(`tester.distance(tester.self.pos, tester.landmark("resource").pos) < 0.6 && !Math.hypot(...tester.self.vel)`)
	phone.rest(phone.middleOf("#use"))
	phone.WaitText("#extras", "5 wood")
	phone.lift()

	phone.tapOn("#more")
	phone.checkTargets(t)
	phone.Screenshot("settings")
	phone.tapOn("#play-or-leave")
	phone.Wait("!tester.world")
}
