package cli

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// saveCapture writes a HAR file in which somebody signs in with a password and walks a circle for some seconds.
func saveCapture(t *testing.T, seconds int) string {
	var frames []string
	add := func(direction string, time float64, format string, args ...any) {
		frames = append(frames, fmt.Sprintf(`{"type": %q, "time": %f, "opcode": 1, "data": %q}`, direction, 1.8e9+time, fmt.Sprintf(format, args...)))
	}
	add("send", 0, `{"type": "join", "name": "Ada", "password": "swordfish"}`)
	add("receive", 0.01, `{"type": "welcome", "id": 7}`)
	for tick := 1; tick < 20*seconds; tick++ {
		time := float64(tick) / 20
		add("send", time, `{"type": "move", "x": %.2f, "y": %.2f}`, -math.Sin(time), math.Cos(time))
		add("receive", time, `{"type": "state", "players": [{"id": 7, "name": "Ada", "x": %.2f, "y": %.2f}]}`, 20+5*math.Cos(time), 20+5*math.Sin(time))
	}
	path := filepath.Join(t.TempDir(), "play.har")
	text := `{"log": {"entries": [{"request": {"url": "ws://game.test/"}, "_webSocketMessages": [` + strings.Join(frames, ",") + `]}]}}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestADraftCanBeWatchedAgainstItsCapture(t *testing.T) {
	capture, binding := saveCapture(t, 10), filepath.Join(t.TempDir(), "game.yaml")
	drafted := runBot(t.Context(), nil, "draft", capture)
	if err := os.WriteFile(binding, []byte(drafted.stdout), 0o600); err != nil || drafted.status != 0 {
		t.Fatalf("got %+v, %v", drafted, err)
	}
	watched := runBot(t.Context(), []string{"BOT_GAME=" + binding}, "watch", "--har", capture)
	for _, want := range []string{`-> "join" {name: "Ada", password: "[token]"`, `=> player "Ada" at (`} {
		if watched.status != 0 || !strings.Contains(watched.stdout, want) {
			t.Errorf("no %s in %+v", want, watched)
		}
	}
	if both := drafted.stdout + watched.stdout; strings.Contains(both, "swordfish") || strings.Contains(both, "!!") {
		t.Errorf("a secret or a mistake in:\n%s", both)
	}
}

func TestAUselessCaptureIsBadInput(t *testing.T) {
	short := saveCapture(t, 2)
	for want, args := range map[string][]string{
		short + ": it has too little play":       {"draft", short},
		short + ": it has no WebSocket number 2": {"watch", "--har", short, "--socket", "2"},
		"no message of the capture can be read":  {"watch", "--har", short},
		"--socket needs --har":                   {"watch", "--socket", "2"},
		"missing.har: no such file or directory": {"draft", "missing.har"},
	} {
		if got := runBot(t.Context(), []string{"BOT_GAME=tanks"}, args...); got.status == 0 || !strings.Contains(got.stderr, want) {
			t.Errorf("%v: got %+v, want %q", args, got, want)
		}
	}
}
