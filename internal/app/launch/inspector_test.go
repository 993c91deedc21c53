package launch

import (
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/squadmate/squadmate/internal/app/config"
)

// publicListener claims every interface, and listens on none.
type publicListener struct{ net.Listener }

func (publicListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero, Port: 9090} }

func TestOffLoopbackOnlyTheInspectorNeedsAToken(t *testing.T) {
	for token, want := range map[string]struct {
		status, tappers int
		url             string
	}{"": {http.StatusForbidden, 0, ""}, "s3cret": {http.StatusUnauthorized, 1, "http://127.0.0.1:9090/"}} {
		var settings config.Bots
		if err := (config.Environment{}).Parse(&settings); err != nil {
			t.Fatal(err)
		}
		settings.HTTPToken = config.Secret(token)
		plan, err := Prepare(settings, Additions{}, slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		run, err := plan.Start(StartOptions{Listener: publicListener{}})
		if err != nil {
			t.Fatal(err)
		}
		for path, status := range map[string]int{"/": want.status, "/api/bots": want.status, "/healthz": http.StatusOK, "/metrics": http.StatusOK} {
			response := httptest.NewRecorder()
			if run.mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil)); response.Code != status {
				t.Errorf("token %q, %s: status %d, want %d", token, path, response.Code, status)
			}
		}
		if url := InspectorURL(publicListener{}, settings.HTTPToken); url != want.url || len(plan.minds.tappers) != want.tappers {
			t.Errorf("token %q: the address is %q, with %d taps on each bot", token, url, len(plan.minds.tappers))
		}
	}
}
