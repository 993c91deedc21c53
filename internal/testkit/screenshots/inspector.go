package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"slices"

	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/scrimmage"
	"github.com/squadmate/squadmate/internal/tools/inspect"
	"github.com/squadmate/squadmate/protocol"
)

// showStep moves the slider, and waits until the page has drawn that tick.
const showStep = `(async (step, tick) => {
	const until = async (done) => { while (!done()) await new Promise(requestAnimationFrame); };
	await until(() => document.querySelector("#tick").textContent);
	const slider = document.querySelector("#slider");
	slider.value = step;
	document.querySelector("#zoom-in").click();
	slider.dispatchEvent(new Event("input"));
	await until(() => document.querySelector("#tick").textContent === "tick " + tick);
})(%d, %d)`

// captureInspector shows a soldier's busiest moment.
func captureInspector(tab context.Context) ([]byte, error) {
	recording, err := scrimmage.Play(scrimmage.Options{
		Map: arena.Maps[0], Brain: "soldier", Players: len(scrimmage.Names), Ticks: 120 * arena.TickRate, Arena: arena.Options{Seed: seed},
	})
	if err != nil {
		return nil, err
	}
	replay, err := inspect.NewReplay(tab, inspect.Recording{Name: scrimmage.Names[0], Brain: recording.Brain, NewMind: recording.NewMind, Batches: recording.All})
	if err != nil {
		return nil, err
	}
	defer replay.Close()
	server := httptest.NewUnstartedServer(nil)
	server.Config.Handler = replay.Handler(inspect.NewAccess(server.Listener.Addr(), ""))
	server.Start()
	defer server.Close()

	step := busiestStep(recording)
	script := fmt.Sprintf(showStep, step, recording.Batches[step].Perception.Tick)
	return screenshot(tab, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(server.URL), chromedp.Evaluate[chromedp.Void](script, chromedp.EvalAwaitPromise))
}

// busiestStep returns the step at which the page has most to show.
func busiestStep(recording *scrimmage.Recording) (best int) {
	mind := recording.NewMind(nil)
	most := 0.0
	for step, batch := range recording.Batches {
		mind.Think(batch)
		if score := interest(mind.Bot()); score > most {
			best, most = step, score
		}
	}
	return best
}

// interest rewards a detour, enemies near by in sight and in memory, and a goal that is out of reach.
func interest(bot *brain.Bot) (score float64) {
	route := bot.Route()
	if len(route) == 0 {
		return 0
	}
	length := 0.0
	from := bot.Pos()
	for _, turn := range route {
		length += from.Dist(turn)
		from = turn
	}
	score = min(length, 15)/3 + min(length-bot.Pos().Dist(from), 4)

	var seen, remembered float64
	for _, m := range bot.World().Memories() {
		switch distance := m.Pos.Dist(bot.Pos()); {
		case m.Kind == protocol.KindPlayer && distance < 3:
			score -= 3 // it would hide the whiskers
		case !m.Hostile || m.Fixed() || distance > 13:
		case m.Visible:
			seen = 3
		case m.Confidence < 0.85:
			remembered = 3
		}
	}
	for _, planner := range bot.Decisions().Planners {
		if slices.ContainsFunc(planner.Goals, func(g goap.GoalReport) bool { return g.Status == goap.OutOfReach }) {
			score += 3
		}
		score += float64(len(planner.Plan))
	}
	return score + seen + remembered
}
