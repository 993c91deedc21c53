//go:build e2e

package inspect

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/internal/testkit/scrimmage"
	"github.com/squadmate/squadmate/protocol"
)

// serve returns the page's address, with the token in it, and counts the requests for frames.
func serve(t *testing.T, handler func(Access) http.Handler, token string) (url string, frames *atomic.Int64) {
	server, frames := httptest.NewUnstartedServer(nil), new(atomic.Int64)
	next := handler(NewAccess(server.Listener.Addr(), token))
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/frame") {
			frames.Add(1)
		}
		next.ServeHTTP(w, r)
	})
	server.Start()
	t.Cleanup(server.Close)
	if token != "" {
		return strings.Replace(server.URL, "//", "//any:"+token+"@", 1), frames
	}
	return server.URL, frames
}

// keepThinking calls think at the arena's pace until stop is called or the test ends.
func keepThinking(t *testing.T, think func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			think()
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// project lists a filmed bot, and plays its recorded round and round from the middle.
func project(t *testing.T, live *Live, name string, recorded *scrimmage.Recording) {
	var probe *Probe
	mind := recorded.NewMind(func(note brain.Note) { probe.Note(note) })
	probe = live.Add(name, recorded.Brain, mind)
	probe.Wrap(mind)
	step := 0
	think := func() {
		probe.Think(recorded.Batches[step%len(recorded.Batches)])
		step++
	}
	for step < len(recorded.Batches)/2 {
		think()
	}
	keepThinking(t, think)
}

// postSentry lists a sentry that has no map. Calling showEnemy puts one so near that the chase needs no step.
func postSentry(t *testing.T, live *Live, name string) (showEnemy func()) {
	s := newStage(live, name, stock("sentry"), must(grid.New(40, 30, 1)), grid.Vec{X: 15.5, Y: 15.5})
	s.batch.Welcome.Map.Terrain = nil
	s.batch.Perception.Phase = protocol.PhaseWait // or it would take its failed moves for walls
	for i := -20; i <= 20; i++ {
		s.batch.Perception.Rays = append(s.batch.Perception.Rays, protocol.Ray{Angle: float64(i) / 20, Distance: 12, Hit: grid.Solid})
	}
	var seen atomic.Bool
	keepThinking(t, func() {
		if seen.Load() {
			s.batch.Perception.Phase, s.batch.Perception.Seen = protocol.PhasePlay, []protocol.Entity{enemyAt(2, 18, 15.5)}
		}
		s.think()
	})
	return func() { seen.Store(true) }
}

// pixels counts the map's pixels for which a JavaScript test of r, g and b holds.
func pixels(page *browsertest.Page, test string) int {
	return browsertest.Eval[int](page, `((canvas) => {
		const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		let count = 0;
		for (let i = 0; i < data.length; i += 4) count += ((r, g, b) => `+test+`)(data[i], data[i + 1], data[i + 2]);
		return count;
	})(document.querySelector("#map"))`)
}

func checkNarrow(page *browsertest.Page, name string) {
	page.Resize(390, 1500)
	page.Wait(`document.querySelector("#map").width < 390`)
	page.CheckWidth()
	page.Screenshot(name + "-narrow")
	page.Resize(844, 390)
	page.CheckWidth()
	page.Screenshot(name + "-sideways")
	page.Resize(1280, 720)
}

func TestE2ELive(t *testing.T) {
	var live Live
	project(t, &live, "Birch", play("soldier", 700, false))
	showEnemy := postSentry(t, &live, "Aspen")
	url, frames := serve(t, live.Handler, "s3cret")
	page := browsertest.Open(t, url+"#bot=Birch")

	page.WaitText("#name", "Birch")
	page.Wait(`document.querySelector('.goals [data-status="pursued"]') && document.querySelector(".plan b")`)
	page.Wait(`document.querySelector("#conditions .holds") && document.querySelector("#conditions .fails")`)
	page.Wait(`document.querySelector('#timeline [data-kind="goal"]') && /\d m/.test(document.querySelector("#shortest-key").textContent)`)
	page.Until("a green path", func() bool { return pixels(page, "r === 0x6f && g === 0xe0 && b === 0x9a") > 50 })
	page.Screenshot("planner")
	checkNarrow(page, "planner")

	page.Click("#pause")
	page.WaitText("#mode", "paused")
	tick, asked := page.Text("#tick"), frames.Load()
	time.Sleep(500 * time.Millisecond)
	if more := frames.Load() - asked; page.Text("#tick") != tick || more > 1 { // one may have been on its way
		t.Errorf("paused at %s, it shows %s and asked for %d frames", tick, page.Text("#tick"), more)
	}
	page.Click("#pause")
	page.Until("another tick", func() bool { return page.Text("#tick") != tick })

	page.Fill("#match", "asp")
	page.WaitText("#count", "1 of 1 that match")
	page.Click("#bots button")
	page.WaitText("#name", "Aspen")
	page.Wait(`document.querySelectorAll(".state").length === 6 && document.querySelectorAll(".state.current").length === 1`)
	page.Wait(`document.querySelector("#unknown-key").checkVisibility() && location.hash === "#bot=Aspen"`)
	page.Wait(`document.querySelector(".state.current").dataset.state === "patrol"`)
	showEnemy()
	page.Wait(`document.querySelector(".state.current").dataset.state === "chase"`)
	page.WaitText(".exit.taken", "enemy_visible → chase")
	page.WaitText("#conditions .holds", "enemy_visible")
	page.Screenshot("machine")
	checkNarrow(page, "machine")
}

func TestE2EAServersWordsStayText(t *testing.T) {
	const name, chat = `<img src=x>&amp;#%`, `</li><script>document.body.remove()</script>`
	var live Live
	join := func() (leave func()) {
		s := newStage(&live, name, stock("medic"), must(grid.New(grid.MaxSide, grid.MaxSide, 1)), grid.Vec{X: 1000.5, Y: 1000.5})
		s.batch.Roster = &protocol.Roster{Players: []protocol.Player{
			{ID: 1, Name: name, Kind: protocol.RoleBot, Team: "blue"}, {ID: 2, Name: "<b>Kim</b>", Kind: protocol.RoleHuman, Team: "blue"},
		}}
		s.batch.Perception.Self.Items.Set("<hr>", 3)
		s.batch.Perception.Seen = []protocol.Entity{{ID: 2, Kind: protocol.KindPlayer, Team: "blue", Pos: grid.Vec{X: 1002, Y: 1001}}}
		s.think()
		s.think(protocol.Event{Type: protocol.EventSaid, From: 2, Text: chat}, protocol.Event{Type: protocol.EventOrder, From: 2, Order: protocol.OrderFollow})
		stop := keepThinking(t, func() { s.think() })
		return func() {
			stop()
			s.probe.Close()
		}
	}
	leave := join()
	url, _ := serve(t, live.Handler, "")
	page := browsertest.Open(t, url)
	for selector, text := range map[string]string{"#name": name, "#bots": name, "#timeline": "<b>Kim</b>" + chat, "#order": "<b>Kim</b>", "#vitals": "3 <hr>"} {
		page.WaitText(selector, text)
	}
	if n := browsertest.Eval[int](page, `document.querySelectorAll('body script, hr, img[src="x"], b b').length`); n != 0 {
		t.Errorf("%d elements came from a server's words", n)
	}

	const blueHeat = "b > 90 && b > 2 * r"
	without := pixels(page, blueHeat)
	page.Click(`[data-layer="friendly"]`)
	page.Until("the team-mate's influence", func() bool { return pixels(page, blueHeat) > without+2000 })
	page.Click("#map")
	page.WaitText("#tip", "open · friendly ")
	page.Screenshot("friendly")
	page.Click("#whole")
	page.Until("the influence to shrink", func() bool { return pixels(page, blueHeat) < without+500 })

	page.Tolerate("404")
	leave()
	page.WaitText("#notice", name+" is not playing")
	join()
	page.Wait(`document.querySelector("#notice").hidden`)
}

func TestE2ESlider(t *testing.T) {
	replay := open(t, markedRecording())
	url, _ := serve(t, replay.Handler, "")
	page := browsertest.Open(t, url)
	shows := func(step int) {
		t.Helper()
		page.Wait(fmt.Sprintf(`document.querySelector("#tick").textContent === "tick %d" && document.querySelector("#slider").value === "%d"`, 1000+step, step))
	}
	slider := func() int { return browsertest.Eval[int](page, `document.querySelector("#slider").valueAsNumber`) }

	shows(0)
	page.WaitText(".goals", "rob needs has_key")
	page.Click("#forward")
	page.Click("#forward")
	shows(2)
	page.Click("#back")
	shows(1)

	page.Click("#slider")
	middle := slider()
	if middle < 150 || middle > 170 {
		t.Fatalf("the slider's middle is step %d", middle)
	}
	shows(middle)
	page.Press("ArrowLeft")
	shows(middle - 1)

	page.Click("#next-death")
	shows(300)
	page.WaitText("#vitals", "dead")
	page.Wait(`document.querySelector("#next-death").disabled`)
	page.Press("ArrowLeft")
	page.WaitText("#vitals", "100 hp")
	for _, kind := range []markKind{markStuck, markPlan} {
		from := slider()
		for _, m := range slices.Backward(replay.overview.Marks) {
			if m.Kind == kind && m.Step < from {
				page.Click("#previous-" + string(kind))
				shows(m.Step)
				break
			}
		}
		if slider() == from {
			t.Errorf("no %s mark before step %d", kind, from)
		}
	}

	page.Click("#next-death")
	shows(300)
	page.Screenshot("wide")
	checkNarrow(page, "replay")
	page.Click("#play")
	shows(319)
	page.WaitText("#play", "Play")

	want := must(replay.frame(t.Context(), view{}, 319)).Timeline[0].Step
	page.Click("#timeline li")
	shows(want)
}
