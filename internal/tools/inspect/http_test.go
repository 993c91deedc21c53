package inspect

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestWhoGetsIn(t *testing.T) {
	everywhere := &net.TCPAddr{IP: net.IPv6unspecified}
	withToken := NewAccess(everywhere, "s3cret")
	for name, c := range map[string]struct {
		access  Access
		host    string
		headers map[string]string
		status  int
		says    string
	}{
		"loopback":               {onLoopback, "127.0.0.1:9090", nil, 200, ""},
		"IPv6 loopback":          {NewAccess(&net.TCPAddr{IP: net.IPv6loopback}, ""), "[::1]:9090", nil, 200, ""},
		"localhost":              {onLoopback, "LocalHost", nil, 200, ""},
		"a rebound name":         {onLoopback, "127.0.0.1.example:9090", nil, 403, "BOT_HTTP_TOKEN"},
		"another site's request": {onLoopback, "localhost", map[string]string{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}, 403, "another site"},
		"another site's link":    {onLoopback, "localhost", map[string]string{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 200, ""},
		"off loopback":           {NewAccess(everywhere, ""), "localhost", map[string]string{"Authorization": "Bearer "}, 403, "BOT_HTTP_TOKEN"},
		"no token given":         {withToken, "bots.example", nil, 401, "BOT_HTTP_TOKEN"},
		"a wrong token":          {withToken, "bots.example", map[string]string{"Authorization": "Bearer s3cre"}, 401, "BOT_HTTP_TOKEN"},
		"a bearer token":         {withToken, "bots.example", map[string]string{"Authorization": "bearer s3cret"}, 200, ""},
		"a password":             {withToken, "bots.example", map[string]string{"Authorization": "Basic YW55OnMzY3JldA=="}, 200, ""},
		"a token on loopback":    {NewAccess(&net.TCPAddr{IP: net.IPv6loopback}, "s3cret"), "localhost", nil, 401, "BOT_HTTP_TOKEN"},
	} {
		for _, target := range []string{"/", "/api/bots"} {
			request, response := httptest.NewRequest(http.MethodGet, target, nil), httptest.NewRecorder()
			request.Host = c.host
			for key, value := range c.headers {
				request.Header.Set(key, value)
			}
			new(Live).Handler(c.access).ServeHTTP(response, request)
			if body := response.Body.String(); response.Code != c.status || !strings.Contains(body, c.says) || strings.Contains(body, "s3cret") {
				t.Errorf("%s, %s: %d %.100s", name, target, response.Code, body)
			}
		}
	}
}

func TestItOnlyReads(t *testing.T) {
	handler := standing(&Live{}).live.Handler(onLoopback)
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(method, "http://localhost/api/bots/1", nil))
		if response.Code != http.StatusMethodNotAllowed {
			t.Errorf("%s: %d", method, response.Code)
		}
	}
}

func TestThePageIsServedUnderItsPolicy(t *testing.T) {
	for target, contentType := range map[string]string{"/": "text/html", "/main.js": "text/javascript", "/style.css": "text/css", "/api/bots": "application/json"} {
		header := get(new(Live).Handler(onLoopback), target).Header()
		if !strings.HasPrefix(header.Get("Content-Type"), contentType) || !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: %v", target, header)
		}
	}
}

func TestABadRequestNamesItsFault(t *testing.T) {
	handler := standing(&Live{}).live.Handler(onLoopback)
	for target, want := range map[string]struct {
		status int
		says   string
	}{
		"/api/bots/2":                  {404, "no such bot"},
		"/api/bots/Ash/frame":          {404, "no such bot"},
		"/api/bots/1/frame?layer=fear": {400, "layer must be one of control, danger"},
		"/api/bots/1/frame?span=NaN":   {400, "span must be a number from 0 to"},
		"/api/bots/1/frame?x=1&y=far":  {400, "y must be a number"},
		"/api/bots/1/frame?step=-1":    {400, "step must be a number from 0"},
	} {
		if response := get(handler, target); response.Code != want.status || !strings.Contains(response.Body.String(), want.says) {
			t.Errorf("%s: %d %s", target, response.Code, response.Body)
		}
	}
}

func FuzzQuery(f *testing.F) {
	f.Add("x=3&y=-1e9&span=1e9&layer=trend&step=4")
	f.Add("span=0.0001&x=Inf")
	s := standing(&Live{})
	s.think()
	f.Fuzz(func(t *testing.T, text string) {
		query, _ := url.ParseQuery(text)
		v, step, err := parseQuery(query)
		if err != nil {
			return
		}
		if m := s.look(v).Map; step < 0 || m.Letters != strings.Join(strings.Fields(room), "") {
			t.Errorf("step %d, map %q", step, m.Letters)
		}
	})
}
