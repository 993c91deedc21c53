//go:build e2e

package server

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/protocol"
)

func TestE2EPanelsHideNeitherEachOtherNorThePlayer(t *testing.T) {
	// The map is taller than any window, and red starts on its last row.
	file := filepath.Join(t.TempDir(), "tall.txt")
	text := "version: 1\nlegend:\n  R: spawn team=red\nmap:\n" + strings.Repeat("................\n", 60) + "R.R.R.R.R.R.R.R.\n"
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	address := serve(t, Options{Map: file, Seats: MaxSeats, InspectorURL: "/", Spectators: true, Extras: true, Mode: arena.CaptureTheFlag}).address
	const mates = 16 // more than a short window can list
	for i := range mates {
		newStatue(t, address, protocol.Hello{Name: fmt.Sprint("A name that is long ", i), Team: "red"})
	}
	page := openPage(t, "http://"+address)
	page.Wait(fmt.Sprint("tester.world?.players.size === ", mates))
	joinAs(page, "Zoe", "red")
	page.Wait("tester.self")

	check := func(name string) {
		page.CheckApart("#score, #tools > button, #settings > *, #minimap, #squad, #vitals, #weapons, #orders, .controls")
		page.Until("the player above the panels at "+name, func() bool {
			return browsertest.Eval[bool](page, `tester.page.camera.toScreen(tester.self.pos)[1] + 20 < document.querySelector("#bar").getBoundingClientRect().top`)
		})
		want(t, "instructions at "+name, browsertest.Eval[bool](page, `[...document.querySelectorAll(".controls")].some((e) => e.checkVisibility())`), true)
		page.Screenshot(name)

		page.Key("Tab", true)
		page.Wait(`document.querySelector("#tally").checkVisibility()`)
		page.CheckApart("#score, #tally .mine, #tally-red tr:first-child")
		page.Screenshot(name + "-scores")
		page.Key("Tab", false)
		page.Wait(`!document.querySelector("#tally").checkVisibility()`)
	}
	for _, size := range [][2]int{{1280, 720}, {800, 600}, {600, 500}} {
		page.Resize(size[0], size[1])
		check(fmt.Sprint("window-", size[0]))
	}
	for _, size := range [][2]int{{820, 1180}, {844, 390}, {568, 320}, {375, 667}, {320, 568}} {
		holdPhone(page, size[0], size[1]).checkTargets(t)
		check(fmt.Sprint("phone-", size[0]))
	}
}
