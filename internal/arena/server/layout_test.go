//go:build e2e

package server

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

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
	address, _ := serveAt(t, "127.0.0.1:0", Options{Map: file, Seats: MaxSeats, InspectorURL: "/", Spectators: true, Extras: true})
	const mates = 16 // more than a short window can list
	for i := range mates {
		newStatue(t, address, protocol.Hello{Name: fmt.Sprint("A name that is long ", i), Team: "red"})
	}
	page := openPage(t, "http://"+address)
	page.Wait(fmt.Sprint("tester.world?.players.size === ", mates))
	joinAs(page, "Zoe", "red")
	page.Wait("tester.self")

	const panels = "#score, #tools > *, #minimap, #squad, #vitals, #weapons, #orders, .controls"
	for _, size := range [][2]int{{1280, 720}, {800, 600}, {740, 360}, {568, 320}, {375, 667}, {320, 568}} {
		page.Resize(size[0], size[1])
		page.CheckApart(panels)
		page.Until(fmt.Sprint("the player above the panels at ", size), func() bool {
			return browsertest.Eval[bool](page, `tester.page.camera.toScreen(tester.self.pos)[1] + 20 < document.querySelector("#bar").getBoundingClientRect().top`)
		})
		page.Screenshot(fmt.Sprint(size[0]))

		page.Key("Tab", true)
		page.Wait(`document.querySelector("#tally").checkVisibility()`)
		page.CheckApart("#score, #tally .mine, #tally tbody tr:first-child")
		page.Screenshot(fmt.Sprint(size[0], "-scores"))
		page.Key("Tab", false)
	}
}
