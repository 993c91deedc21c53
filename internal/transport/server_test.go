package transport

import (
	"context"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

func newServer(t *testing.T, options Options) *Server {
	server, err := NewServer(options)
	if err != nil {
		t.Fatal(err)
	}
	return server
}

func TestTheOperatorsSecretsGoOnlyToTheOperatorsHost(t *testing.T) {
	server := newServer(t, Options{URL: "https://u:p@game.example/base/?key=1", Header: http.Header{"x-key": {"operator"}}})
	for reference, want := range map[string]string{
		"":                        "wss://game.example/base/?key=1&q=2 [operator] [Basic dTpw]",
		"/room/3?a=b://c":         "wss://game.example/room/3?a=b%3A%2F%2Fc&key=1&q=2 [operator] [Basic dTpw]",
		"login.php":               "wss://game.example/base/login.php?key=1&q=2 [operator] [Basic dTpw]",
		"GAME.example:2567/a":     "wss://GAME.example:2567/a?key=1&q=2 [operator] [Basic dTpw]",
		"http://game.example":     "ws://game.example?q=2 [binding] []",
		"//other.example/a":       "wss://other.example/a?q=2 [binding] []",
		"wss://other.example/a\n": "wss://other.example/a?q=2 [binding] []",
	} {
		target, err := server.Target(Request{URL: reference, Query: url.Values{"q": {"2"}}, Header: http.Header{"X-Key": {"binding"}}})
		if got := fmt.Sprint(target.URL, " ", target.Header["X-Key"], " ", target.Header["Authorization"]); err != nil || got != want {
			t.Errorf("%q: got %s, %v", reference, got, err)
		}
	}
	for _, reference := range []string{"ftp://secret", "/secret%zz", "secret:port"} {
		if _, err := server.Target(Request{URL: reference}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", reference, err)
		}
	}
}

func TestAnUpgradeSendsAndKeepsCookies(t *testing.T) {
	cookies := make(chan string, 2)
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cookies <- r.Header.Get("Cookie")
		http.SetCookie(w, &http.Cookie{Name: "node", Value: "b"})
	}))
	defer mock.Close()
	server := newServer(t, Options{URL: mock.URL, Header: http.Header{"Cookie": {"a=1"}}})
	jar, _ := cookiejar.New(nil)
	target, _ := server.Target(Request{Cookies: jar})
	for _, want := range []string{"a=1", "a=1; node=b"} {
		_, _ = server.Dial(t.Context(), target)
		if got := <-cookies; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAServerThatIsNotSocketIOIsProbedOnce(t *testing.T) {
	var requests atomic.Int32
	mock := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer mock.Close()
	server := newServer(t, Options{URL: mock.URL})
	for range 3 {
		if server.IsSocketIO(t.Context(), Request{}, context.DeadlineExceeded) {
			t.Error("it was taken for Socket.IO")
		}
	}
	if requests.Load() != 1 {
		t.Errorf("%d requests", requests.Load())
	}
}
