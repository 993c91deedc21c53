//go:build e2e

package server

import (
	"testing"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/protocol"
)

func TestE2EZonesRolesAndSquadOrders(t *testing.T) {
	const markup = "<b>scout</b>"
	address := serve(t, Options{Map: "testdata/raid.txt", Mode: arena.Zones}).address
	mate := newStatue(t, address, protocol.Hello{Name: "Mate", Team: "blue"})
	medic := newStatue(t, address, protocol.Hello{Name: "Medic", Team: "blue"})
	page := playAsAda(t, address)
	medic.tell(&protocol.Command{Tick: 1, Pair: protocol.Some(browsertest.Eval[protocol.ID](page, "tester.self.id"))})
	mate.tell(&protocol.Command{Tick: 1, Assignment: protocol.Assignment{Role: markup, Reason: "nobody else does"}})
	page.WaitText("#squad", "MedicyoursMate"+markup)
	page.WaitText("#tally-blue", "Mate"+markup)
	page.Wait(`document.querySelector("#squad button:last-child").title === "nobody else does"`)

	page.Press("KeyZ")
	page.Click("[data-squad-order=defend]")
	page.Wait(`document.querySelector("[data-squad-order=defend]").ariaPressed === "true"`)
	page.Press("KeyX")
	page.Until("the squad to be set free", func() bool {
		return mate.orders() == "attack defend dismiss" && medic.orders() == "attack defend dismiss follow"
	})

	const zone = "tester.world.objectives[0]"
	walkTo(page, zone+".pos")
	page.Wait(zone + ".progress > 0.3 || " + zone + ".team")
	page.Screenshot("taking")
	awaitPosted(page, "Ada captured zone A")
	page.Wait(`Number(document.querySelector("#score-blue").textContent) > 0`)
	want(t, "Ada's captures", page.Text("#tally .mine .captures"), "1")
	page.Until("the zone to be drawn in blue", func() bool {
		// Its edge is thin, and a label may cover a part of it.
		return browsertest.Eval[bool](page, `[0, -0.3, -0.6, -0.9, -1.2].some((angle) => [1.94, 1.97, 2, 2.03].some((metres) => {
			const [x, y] = `+zone+`.pos;
			const [red, green, blue] = tester.colourAt([x + metres * Math.cos(angle), y + metres * Math.sin(angle)]);
			return blue > red + 80 && blue > green + 40;
		}))`)
	})
}
