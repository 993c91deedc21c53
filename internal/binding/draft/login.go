package draft

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/binding/har"
)

// writeLogin goes backwards, since a step is needed if a later one uses its reply.
func (s *study) writeLogin() []line {
	const maxSteps = 16
	var steps []line
	for _, c := range slices.Backward(s.origins.calls) {
		if why := s.reasonFor(c); why != "" && len(steps) < maxSteps {
			steps = slices.Insert(steps, 0, item(s.loginStep(c)).because("%s", why))
		}
	}
	return section("login", append(steps, s.origins.takeGaps()...)...)
}

// reasonFor says why a bot should make a call, or returns "".
func (s *study) reasonFor(c *call) string {
	home, _ := s.homeHost()
	sentBack := func(cookie string) bool {
		name, _, _ := strings.Cut(cookie, "=")
		return strings.Contains(s.visit.Socket.Header.Get("Cookie"), name+"=")
	}
	switch {
	case c.used:
		return "its reply is sent on"
	case slices.ContainsFunc(c.ReplyHeader.Values("Set-Cookie"), sentBack):
		return "it sets a cookie that goes with the socket"
	case c.URL.Host == home && !s.showsCredentials() && (c.Method == http.MethodPost || loginWords(c.URL.Path) && !isPage(c.Request)):
		return "it may set a cookie; the export has none"
	}
	return ""
}

// showsCredentials reports whether the export kept cookies and Authorization, which DevTools leaves out by default.
func (s *study) showsCredentials() bool {
	return slices.ContainsFunc(append([]har.Request{s.visit.Socket}, s.visit.Before...), func(r har.Request) bool {
		return r.Header.Get("Cookie") != "" || r.Header.Get("Authorization") != ""
	})
}

// bearerToken returns the expression of a call's bearer token, or "". If the
// export hides it, it is taken to be a token from an earlier reply.
func (s *study) bearerToken(c *call) string {
	if token, found := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer "); found {
		return s.origins.of(token, use{what: c.name, time: c.time, key: "Authorization"})
	}
	return s.origins.findInReplies(c.time, func(at path, _ any, expression string) string {
		if s.showsCredentials() || !tokenWords(at.name()) {
			return ""
		}
		return expression
	})
}

func (s *study) loginStep(c *call) object {
	o, u := s.origins, use{what: "the request " + c.name, time: c.time}
	step := object{}.unless(!c.used, "as", c.name)
	address, varies := o.composedPath(c.URL.Path, u)
	switch home, _ := s.homeHost(); {
	case c.URL.Host != home:
		step = append(step, pair{"url", expr(literal(c.URL.Scheme+"://"+c.URL.Host) + " + " + address)})
	case varies:
		step = append(step, pair{"url", expr(address)})
	default:
		step = append(step, pair{"path", cmp.Or(c.URL.EscapedPath(), "/")})
	}
	step = step.unless(c.Method == http.MethodGet || c.Method == http.MethodPost && c.body != nil, "method", c.Method)
	if query := queryOf(c.URL); len(query) > 0 {
		step = append(step, pair{"query", o.template(query, u)})
	}
	headers := firstValues(c.Header)
	maps.DeleteFunc(headers, func(name string, _ any) bool { return !strings.HasPrefix(name, "X-") && name != "Authorization" })
	written := o.template(headers, u).(object)
	if token := s.bearerToken(c); token != "" && headers["Authorization"] == nil {
		written = append(written, pair{"Authorization", expr(`"Bearer " + ` + token)})
	}
	step = step.unless(len(written) == 0, "headers", written)
	switch {
	case c.isForm:
		step = append(step, pair{"form", o.template(c.body, u)})
	case c.body != nil:
		step = append(step, pair{"json", o.template(c.body, u)})
	}
	for _, key := range stepsInto([]any{c.reply}) {
		if _, isNumber := (path{key}).number(c.reply); isNumber && c.used && expiryWords(path{key}.name()) {
			return append(step, pair{"expires", expr(path{key}.from("login." + c.name))})
		}
	}
	return step
}
