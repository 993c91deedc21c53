package server

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestThePageAndItsNeighbours(t *testing.T) {
	s, err := New(Options{InspectorURL: "http://127.0.0.1:9/"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		url               string
		status            int
		contentType, body string
	}{
		{"http://localhost:18080/", 200, "text/html", "<canvas"},
		{"http://192.0.2.1/main.js", 200, "text/javascript", "import"},
		{"http://localhost/about.json", 200, "application/json", `"inspector":"http://127.0.0.1:9/"`},
		{"http://localhost/missing.js", 404, "text/plain", ""},
		{"http://rebound.example/", 403, "text/plain", "ARENA_HOSTS"},
		{"http://rebound.example/about.json", 403, "text/plain", "ARENA_HOSTS"},
		{"http://any.example/healthz", 200, "text/plain", "ok"},
	} {
		got := httptest.NewRecorder()
		s.routes().ServeHTTP(got, httptest.NewRequest(http.MethodGet, c.url, nil))
		if got.Code != c.status || !strings.HasPrefix(got.Header().Get("Content-Type"), c.contentType) || !strings.Contains(got.Body.String(), c.body) {
			t.Errorf("%s: status %d, type %q, body %.60q", c.url, got.Code, got.Header().Get("Content-Type"), got.Body)
		}
		if c.contentType == "text/html" {
			want(t, "has a strict policy", strings.HasPrefix(got.Header().Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';"), true)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for cause, options := range map[string]Options{"1 to 64 seats": {Seats: 65}, "crossing": {Map: "crosing"}} {
		if _, err := New(options); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
