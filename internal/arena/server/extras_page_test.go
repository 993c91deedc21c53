//go:build e2e

package server

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/protocol"
)

func TestE2EExtrasByKeyboardAndTouch(t *testing.T) {
	address := serve(t, Options{Map: "testdata/rink.txt", Extras: true}).address
	newStatue(t, address, protocol.Hello{Name: "Enemy", Team: "red"})
	page := playAsAda(t, address)
	page.WaitText("[data-ability=gun]", "12/12")
	page.Wait(enemy)
	pointAt := func(point string) {
		pixel := pixelOf(page, point)
		page.Do(chromedp.MouseEvent(chromedp.MouseMoved, pixel[0], pixel[1]))
	}
	saw := func(eventType string, count int) {
		page.Wait(fmt.Sprintf("tester.events.filter((e) => e.type === %q).length === %d", eventType, count))
	}

	clickOn(page, "[1.5, 1.5]")
	page.Wait("tester.self.loaded.gun < 12 && !tester.self.cooldown")
	page.Wait(`document.querySelector("[data-ability=gun] b").textContent === tester.self.loaded.gun + "/12"`)
	page.Press("KeyC")
	page.Wait("tester.self.loaded.gun === 12 && tester.self.items.ammo < 48")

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
	awaitPosted(page, "Ada killed Enemy")
	page.Screenshot("knife")

	phone := holdPhone(page, 390, 760)
	phone.rest([2]float64{40, 400})
	page.Wait("tester.self.cooldowns.knife === 0")
	phone.tapOn("[data-ability=knife]")
	saw("x-stab", 2)

	page.Wait("tester.self.cooldowns.grenade === 0")
	phone.tapOn("[data-ability=grenade]")
	page.WaitText("#hint", "Tap where to throw")
	page.Screenshot("touch")
	phone.tap(pixelOf(page, "[tester.self.pos[0], 0.2]")) // inside the wall
	saw("x-blast", 2)
	phone.tapOn("[data-ability=grenade]")
	awaitPosted(page, "no grenade")
	phone.lift()

	// A finger that keeps firing empties the magazine, and then reloads it.
	page.Run("tester.spare = tester.self.items.ammo")
	phone.drag([2]float64{300, 480}, [2]float64{300, 400})
	page.Wait("tester.self.items.ammo < tester.spare")
}
