package login

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client, err := NewClient(transport.Options{URL: strings.Replace(server.URL, "http", "ws", 1) + "/ws"})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestAStepBecomesARequest(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(w, r.Method, r.RequestURI, r.Header.Get("Content-Type"), string(body))
	})
	for want, step := range map[string]Step{
		"GET /match?mode=a+b":                               {URL: "/match", Query: url.Values{"mode": {"a b"}}},
		`POST /api/guest application/json {"name":"x"}`:     {URL: "api/guest", JSON: map[string]any{"name": "x"}},
		"POST /login application/x-www-form-urlencoded a=1": {URL: "/login", Form: url.Values{"a": {"1"}}},
		"PUT /a text/plain []":                              {URL: "/a", Method: "PUT", JSON: []any{}, Header: http.Header{"content-type": {"text/plain"}}},
	} {
		if got, err := client.Do(t.Context(), step, nil); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestEachBotHasItsOwnCookiesThroughARedirect(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if name := r.FormValue("name"); name != "" {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: name})
			http.Redirect(w, r, "/me", http.StatusSeeOther)
			return
		}
		fmt.Fprintf(w, "{\"cookie\":%q}", r.Header.Get("Cookie"))
	})
	for _, name := range []string{"a", "b"} {
		jar, _ := cookiejar.New(nil)
		got, err := client.Do(t.Context(), Step{URL: "/login", Form: url.Values{"name": {name}}}, jar)
		if err != nil || !cmp.Equal(got, map[string]any{"cookie": "user=" + name}) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestFailuresSayWhyAndHoldNoSecret(t *testing.T) {
	for _, c := range []struct {
		status               int
		location, body, want string
		final                bool
	}{
		{401, "", "secret", "HTTP 401", true},
		{503, "", "secret", "HTTP 503", false},
		{302, "http://127.0.0.1:0/secret", "", "redirects are not followed", false},
		{302, "/secret/again", "", "HTTP 302", false},
		{302, "http://secret/%zz", "", "an address that is not a URL", false},
		{200, "", strings.Repeat("a", transport.MaxReplyBytes+1), "over the limit of 1048576 bytes", false},
		{200, "", strings.Repeat("[", 20) + strings.Repeat("]", 20), "the reply cannot be read", false},
	} {
		client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", c.location)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		_, err := client.Do(t.Context(), Step{URL: "/secret?secret"}, nil)
		transporttest.WantError(t, err, c.want, c.final)
		if strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("a secret is in %v", err)
		}
	}
}
