package draft

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/binding/har"
)

const (
	maxCalls = 64    // the last before the socket
	opening  = -1e-6 // the time at which the socket is opened, after all calls
)

// call is an HTTP request before the socket, which may be a step of the login.
type call struct {
	har.Request
	time        float64 // negative, and in the order of the calls
	name        string
	body, reply any
	isForm      bool
	used        bool // something later sends a part of its reply
}

var (
	assetPath   = regexp.MustCompile(`(?i)\.(m?js|css|html?|png|jpe?g|gif|webp|svg|ico|woff2?|ttf|mp3|ogg|wav|wasm|glb|gltf|map)$`)
	nonLetters  = regexp.MustCompile(`[^A-Za-z]+`)
	ownQueryKey = words(`EIO|transport|sid|b64`) // Engine.IO's
)

func isPage(r har.Request) bool {
	return assetPath.MatchString(r.URL.Path) || strings.HasPrefix(strings.TrimSpace(r.Reply), "<")
}

func readCalls(visit *har.Visit) []*call {
	requests := filter(visit.Before, func(r har.Request) bool {
		allowed := slices.Contains([]string{"GET", "POST", "PUT", "PATCH"}, r.Method)
		return allowed && r.Status >= http.StatusOK && r.Status < http.StatusBadRequest && (!assetPath.MatchString(r.URL.Path) || strings.Contains(r.URL.Path, ".htm"))
	})
	requests = requests[max(0, len(requests)-maxCalls):]
	var calls []*call
	for i, r := range requests {
		c := &call{Request: r, time: float64(i - len(requests)), name: "step", body: parseJSON(r.Body), reply: withinLimits(r.ParsedReply())}
		if form, err := url.ParseQuery(r.Body); c.body == nil && err == nil && strings.Contains(r.Header.Get("Content-Type"), "urlencoded") {
			c.body = firstValues(form)
			c.isForm = true
		}
		for segment := range strings.SplitSeq(r.URL.Path, "/") {
			if word := nonLetters.ReplaceAllString(segment, ""); word != "" && !looksRandom(segment) {
				c.name = word
			}
		}
		if slices.ContainsFunc(calls, func(other *call) bool { return other.name == c.name }) {
			c.name += fmt.Sprint(i + 1)
		}
		calls = append(calls, c)
	}
	return calls
}

func parseJSON(text string) (value any) {
	_ = json.Unmarshal([]byte(text), &value) // all else is nil
	return withinLimits(value)
}

func firstValues(values map[string][]string) map[string]any {
	first := map[string]any{}
	for name, list := range values {
		first[name] = list[0]
	}
	return first
}

func queryOf(address *url.URL) map[string]any { return firstValues(address.Query()) }

// homeHost returns the host for BOT_SERVER_URL: that of the matchmaker which named the socket's, or else the socket's.
func (s *study) homeHost() (host string, secure bool) {
	socket := s.visit.Socket.URL
	for _, c := range s.origins.calls {
		if !isPage(c.Request) && (strings.Contains(c.Reply, socket.Host) || isMatchmaking(c.Request)) {
			return c.URL.Host, c.URL.Scheme == "https"
		}
	}
	return socket.Host, socket.Scheme == "wss"
}

func (s *study) serverAddress() string {
	host, secure := s.homeHost()
	if secure {
		return "wss://" + host
	}
	return "ws://" + host
}

func isMatchmaking(r har.Request) bool {
	return r.Method == http.MethodPost && strings.Contains(r.URL.Path, "/matchmake/")
}

func (s *study) writeJoin() []line {
	var join []line
	if s.wire.isColyseus {
		join = s.joinRoom()
	} else {
		join = s.joinSocket()
	}
	join = append(join, s.origins.takeGaps()...)
	return slices.Concat(s.writeLogin(), section("join", join...))
}

func (s *study) joinRoom() []line {
	o := s.origins
	for i, c := range slices.Backward(o.calls) {
		if !isMatchmaking(c.Request) {
			continue
		}
		o.calls = o.calls[:i]
		_, rest, _ := strings.Cut(c.URL.Path, "/matchmake/")
		method, room, _ := strings.Cut(rest, "/")
		if method == "joinById" || method == "reconnect" {
			room = cmp.Or(idText(path{"name"}.in(c.reply)), idText(path{"room", "name"}.in(c.reply)))
		}
		join := []line{entry("room", room).because("as in the request to matchmaking")}
		if len(stepsInto([]any{c.body})) > 0 && method != "reconnect" {
			join = append(join, entry("options", o.template(c.body, use{what: "the options", time: c.time})))
		}
		if token := s.bearerToken(c); token != "" {
			join = append(join, entry("token", expr(token)))
		}
		return join
	}
	return []line{entry("room", "unknown").because(gapMark + "the capture began after matchmaking; give the room type")}
}

func (s *study) joinSocket() []line {
	o, socket := s.origins, s.visit.Socket
	var join []line
	query := queryOf(socket.URL)
	address, given := s.socketAddress()
	if address != "" {
		join = append(join, entry("url", expr(address)).because("as the browser found the socket"))
	}
	maps.DeleteFunc(query, func(key string, _ any) bool {
		return given.Has(key) || s.wire.socketIO != nil && (ownQueryKey(key) || key == "t")
	})
	if len(query) > 0 {
		join = append(join, entry("query", o.template(query, use{what: "the query", time: opening})).because("as in the socket's address"))
	}
	if auth := s.wire.auth(); len(stepsInto([]any{auth})) > 0 {
		join = append(join, entry("auth", o.template(auth, use{what: "auth", time: opening})).because("as in the handshake"))
	}
	protocol, origin := socket.ReplyHeader.Get("Sec-WebSocket-Protocol"), socket.Header.Get("Origin")
	var headers object
	if looksRandom(protocol) {
		headers = object{{"Sec-WebSocket-Protocol", expr(o.of(protocol, use{what: "the socket", time: opening, key: "auth"}))}}
	}
	if headers = headers.unless(origin == "" || strings.HasSuffix(origin, "//"+socket.URL.Host), "Origin", expr(literal(origin))); headers != nil {
		join = append(join, entry("headers", headers).because("as the browser sent them"))
	}
	return join
}

// socketAddress returns the expression for join.url or "", and the query that it already has.
func (s *study) socketAddress() (address string, query url.Values) {
	o, socket := s.origins, s.visit.Socket.URL
	address = o.findInReplies(opening, func(_ path, leaf any, expression string) string {
		text, _ := leaf.(string)
		if text == socket.Host {
			return literal(socket.Scheme+"://") + " + " + expression
		}
		given, err := url.Parse(text)
		if err != nil || given.Host != socket.Host && (given.Host != "" || given.Path != socket.Path || len(text) < 2) {
			return ""
		}
		query = given.Query()
		return expression
	})
	if address == "" && s.wire.plain != nil {
		if composed, varies := o.composedPath(socket.Path, use{what: "the socket's path", time: opening}); varies {
			return composed, nil
		}
	}
	return address, query
}

// composedPath returns the expression of a path, and whether any segment differs from bot to bot.
func (o *origins) composedPath(whole string, u use) (expression string, varies bool) {
	var parts []string
	fixed := ""
	for segment := range strings.SplitSeq(strings.TrimPrefix(whole, "/"), "/") {
		fixed += "/"
		if segment == "" || !looksRandom(segment) && segment != o.name && o.fromLogin(segment, u) == "" {
			fixed += url.PathEscape(segment)
			continue
		}
		parts = append(parts, literal(fixed), o.of(segment, u))
		fixed = ""
	}
	varies = parts != nil
	if fixed != "" {
		parts = append(parts, literal(fixed))
	}
	return strings.Join(parts, " + "), varies
}
