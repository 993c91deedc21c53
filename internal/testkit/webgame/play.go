package webgame

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/browsertest"
)

// PlayerName is what the scripted player of [Server.Capture] is called.
const PlayerName = "Ada"

// walks are the keys held in turn: each way, the diagonals, and a rest. They lead back to the start.
var walks = [][]string{{"KeyD"}, {"KeyS"}, {}, {"KeyA"}, {"KeyW"}, {"KeyW", "KeyA"}, {"KeyS", "KeyD"}, {}, {"KeyS", "KeyA"}, {"KeyW", "KeyD"}}

// Capture has a script play the game's page in Chromium with the keyboard and
// the mouse, for about a minute, and returns the HAR file.
func (s *Server) Capture(t testing.TB) []byte {
	t.Helper()
	page := browsertest.Open(t, "about:blank")
	recording := page.Record()
	page.Do(chromedp.Navigate("http://" + s.Address + "/?name=" + PlayerName))
	page.Wait("globalThis.onScreen?.some((body) => body.mine)")
	random := rand.New(rand.NewPCG(1, 1))
	for i, keys := range slices.Repeat(walks, 12) {
		for _, key := range keys {
			page.Key(key, true)
		}
		// By the page's own timers, so that a busy machine slows the player as it does the game.
		page.Run(fmt.Sprintf("await (async () => { for (let i = 0; i < %d; i++) await new Promise((go) => setTimeout(go, 50)); })()", 6+random.IntN(5)))
		if i%2 == 0 {
			shootAtSomebody(page, random)
		}
		for _, key := range keys {
			page.Key(key, false)
		}
	}
	return recording.HAR()
}

func shootAtSomebody(page *browsertest.Page, random *rand.Rand) {
	others := browsertest.Eval[[]grid.Vec](page, "onScreen.filter((body) => !body.mine).map(({x, y}) => ({X: x, Y: y}))")
	miss := grid.Heading(2 * math.Pi * random.Float64()).Scale(8)
	at := others[random.IntN(len(others))].Add(miss)
	page.Do(chromedp.MouseEvent(chromedp.MouseMoved, at.X, at.Y), chromedp.MouseEvent(chromedp.MousePressed, at.X, at.Y, chromedp.ButtonLeft))
	time.Sleep(100 * time.Millisecond)
	page.Do(chromedp.MouseEvent(chromedp.MouseReleased, at.X, at.Y, chromedp.ButtonLeft))
}
