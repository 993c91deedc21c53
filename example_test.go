package squadmate_test

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/squadmate/squadmate"
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
)

// This program has every command of `bot`, and its brain files can also name the
// condition is_late.
func ExampleMain() {
	isLate := brain.Condition{
		Name: "is_late", Doc: "The game has run for five minutes.",
		Test: func(bot *brain.Bot) bool { return bot.Now() > 300 },
	}
	squadmate.Main(squadmate.Options{Parts: brain.Parts{Conditions: []brain.Condition{isLate}}})
}

// A game of one's own is made from the settings. This one speaks the native
// protocol, at a path that the program decides.
func ExampleOptions_game() {
	squadmate.Main(squadmate.Options{Game: func(server squadmate.Server) (client.Game, error) {
		return client.NewNative(client.NativeOptions{
			URL: server.URL.JoinPath("matches", "practice").String(), Header: server.Header, TLS: server.TLS,
		})
	}})
}

// A load test fails when the server is too slow.
func ExampleRun() {
	report, err := squadmate.Run(context.Background(), squadmate.Fleet{
		Settings: map[string]string{
			"BOT_SERVER_URL": "127.0.0.1:8080",
			"BOT_COUNT":      "100",
			"BOT_DURATION":   "1m",
			"BOT_THRESHOLDS": "latency_p99<100ms,join_failures<1",
		},
		Logger: slog.Default(),
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	seconds, _ := report.Figure("latency_p50")
	fmt.Printf("median latency: %.0f ms\n", 1000*seconds)
}

// Every wrong setting is named before a bot starts.
func ExampleRun_badSettings() {
	_, err := squadmate.Run(context.Background(), squadmate.Fleet{
		Settings: map[string]string{"BOT_CUONT": "3", "BOT_FILL": "lots"},
	})
	fmt.Println(err)
	// Output:
	// BOT_CUONT: there is no such setting; did you mean BOT_COUNT?
	// BOT_FILL="lots": must be a whole number, such as 10
}
