//go:build e2e

package server

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/protocol"
)

func TestE2EExtrasByKeyboardAndTouch(t *testing.T) {
	const enemy = `[...tester.world.entities.values()].find((e) => e.kind === "player" && e.team === "red")`
	address, _ := serveAt(t, "127.0.0.1:0", Options{Map: "testdata/rink.txt", Extras: true})
	newStatue(t, address, protocol.Hello{Name: "Enemy", Team: "red"})
	page := openPage(t, "http://"+address)
	joinAs(page, "Ada", "blue")
	page.WaitText("[data-ability=gun]", "12/12")
	page.Wait(enemy)
	pixelOf := func(point string) [2]float64 {
		return browsertest.Eval[[2]float64](page, "tester.page.camera.toScreen("+point+")")
	}
	pointAt := func(point string) {
		pixel := pixelOf(point)
		page.Do(chromedp.MouseEvent(chromedp.MouseMoved, pixel[0], pixel[1]))
	}
	saw := func(eventType string, count int) {
		page.Wait(fmt.Sprintf("tester.events.filter((e) => e.type === %q).length === %d", eventType, count))
	}

	clickOn(page, "[1.5, 1.5]")
	page.WaitText("[data-ability=gun]", "11/12")
	page.Press("KeyC")
	page.Wait("tester.self.loaded.gun === 12 && tester.self.items.ammo === 47")

	pointAt(enemy + ".pos")
	page.Press("KeyG")
	page.Wait("tester.self.items.grenade === 1")
	page.Screenshot("grenade")
	saw("x-blast", 1)
	page.Wait(enemy + ".hp === 30")

	// The way to the enemy leads over the ice, where one tick adds 0.25 m/s at most.
	page.Run(`tester.goal = () => {
		const gain = tester.distance(tester.self.vel, tester.lastVelocity ?? [0, 0]);
		tester.slid ||= gain > 0.2 && gain < 0.3;
		tester.lastVelocity = tester.self.vel;
		return tester.slid ? [` + enemy + `.pos[0] - 1, 5.5] : tester.self.vel[0] > 4 && tester.distance(tester.self.pos, tester.landmark("x-ice").pos) < 3.5 ? undefined : ` + enemy + `.pos;
	}`)
	page.Wait("tester.slid && tester.distance(tester.self.pos, " + enemy + ".pos) < 1.6 && Math.hypot(...tester.self.vel) === 0")
	walkTo(page, "undefined")
	page.Until("the body to face the enemy", func() bool {
		pointAt(enemy + ".pos")
		return browsertest.Eval[bool](page, "Math.abs(tester.self.facing) < 0.6")
	})
	page.Press("KeyF")
	page.WaitText("#feed", "Ada killed Enemy")
	page.Screenshot("knife")

	page.Resize(390, 760)
	finger := func(id float64, pixel [2]float64) *input.TouchPoint {
		return &input.TouchPoint{ID: &id, X: pixel[0], Y: pixel[1]}
	}
	tap := func(pixel [2]float64) { // while another finger rests on the screen
		resting := finger(1, [2]float64{40, 400})
		touch(page, "touchStart", resting)
		touch(page, "touchStart", resting, finger(2, pixel))
		touch(page, "touchEnd")
	}
	tapButton := func(ability string) {
		page.Wait("tester.self.cooldowns." + ability + " === 0")
		tap(browsertest.Eval[[2]float64](page,
			`(({x, y}) => [x + 10, y + 10])(document.querySelector("[data-ability=`+ability+`]").getBoundingClientRect())`))
	}
	tapButton("knife")
	saw("x-stab", 2)

	tapButton("grenade")
	page.WaitText("#hint", "where to throw")
	page.Screenshot("touch")
	touch(page, "touchStart", finger(1, pixelOf("[tester.self.pos[0], 0.2]"))) // inside the wall
	touch(page, "touchEnd")
	saw("x-blast", 2)

	// A finger that keeps firing empties the magazine, and then reloads it.
	touch(page, "touchStart", finger(1, [2]float64{300, 480}))
	touch(page, "touchMove", finger(1, [2]float64{300, 400}))
	page.Wait("tester.self.items.ammo === 35 && tester.self.loaded.gun < 12")
	touch(page, "touchEnd")
	tapButton("gun")
	page.Wait("tester.self.items.ammo < 35 && tester.self.loaded.gun === 12")
}
