package draft

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/binding/har"
	"github.com/squadmate/squadmate/internal/transport/payload"
)

func exchange(method, address, body, reply string, header ...string) har.Request {
	parsed, _ := url.Parse(address)
	r := har.Request{Method: method, URL: parsed, Body: body, Reply: reply, Status: http.StatusOK, Header: http.Header{}, ReplyHeader: http.Header{}}
	for i := 0; i < len(header); i += 2 {
		r.Header.Add(header[i], header[i+1])
		r.ReplyHeader.Add(header[i], header[i+1])
	}
	return r
}

func TestLoginsAreFollowedAndNoSecretIsCopied(t *testing.T) {
	const token, ticket = "eyJhbGciOi.J9x2Lk.Qm4", "7f3a9c01b2d84e55"
	secrets := []string{token, ticket, "swordfish", "ada@example.org", "4711", "Ada"}
	guest := exchange("POST", "http://game.test/api/guest", `{"nick": "Ada", "mode": "ffa"}`, `{"auth": {"token": "`+token+`"}, "expires_in": 60}`)
	for name, test := range map[string]struct {
		before []har.Request
		socket har.Request
		hello  string // the first frame, if not the usual
		want   []string
	}{
		"a matchmaker after a guest account": {
			before: []har.Request{
				guest, exchange("POST", "https://metrics.test/collect", `{"id": 1}`, "{}"),
				exchange("GET", "http://game.test/api/match?region=eu", "", `{"url": "ws://node.test/play?ticket=`+ticket+`"}`, "Authorization", "Bearer "+token),
			},
			socket: exchange("GET", "ws://node.test/play?ticket="+ticket, "", ""),
			want: []string{
				"BOT_SERVER_URL=ws://game.test", `json: {mode: '"ffa"', nick: name}, expires: login.guest.expires_in}`,
				`query: {region: '"eu"'}, headers: {Authorization: '"Bearer " + login.guest.auth.token'}}`, "join:\n  url: login.match.url #",
			},
		},
		"an export without Authorization": {
			before: []har.Request{guest, exchange("POST", "http://game.test/seat", "", ticket)},
			socket: exchange("GET", "ws://game.test/rooms/"+ticket, "", ""),
			want:   []string{`method: POST, headers: {Authorization: '"Bearer " + login.guest.auth.token'}`, `url: '"/rooms/" + login.seat'`},
		},
		"a form with a password": {
			before: []har.Request{exchange("POST", "http://game.test/login", "email=ada%40example.org&password=swordfish&pin=4711", "",
				"Content-Type", "application/x-www-form-urlencoded", "X-Api-Key", ticket)},
			socket: exchange("GET", "ws://game.test/", "", ""),
			want:   []string{"password: token, pin: token}", "X-Api-Key: 'token ?: name'", "GAP: password of the request login"},
		},
		"a sticky cookie from the page": {
			before: []har.Request{exchange("GET", "http://game.test/index.html", "", "<html>", "Set-Cookie", "node="+ticket)},
			socket: exchange("GET", "ws://game.test/", "", "", "Cookie", "node="+ticket),
			want:   []string{"- {path: /index.html}"},
		},
		"a token in the first message": {
			before: []har.Request{guest},
			socket: exchange("GET", "ws://game.test/?key="+ticket, "", ""),
			hello:  `{"type": "join", "name": "Ada", "proof": "` + token + `", "account": {"pin": 4711, "words": ["swordfish"]}, "` + ticket + `": 1}`,
			want:   []string{"proof: login.guest.auth.token", "query: {key: 'token ?: name'}", "pin: token, words: [token]"},
		},
		"a token as the subprotocol": {
			before: []har.Request{guest},
			socket: exchange("GET", "ws://game.test/", "", "", "Sec-WebSocket-Protocol", token),
			want:   []string{"Sec-WebSocket-Protocol: login.guest.auth.token"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			visit := record(styles["tank controls in a list of keys, with bearings"], 0, 10)
			test.socket.Frames = visit.Socket.Frames
			if test.hello != "" {
				test.socket.Frames[0].Data = []byte(test.hello)
			}
			draft, err := Write(&har.Visit{Before: test.before, Socket: test.socket})
			if err != nil {
				t.Fatal(err)
			}
			for _, part := range test.want {
				if !strings.Contains(draft, part) {
					t.Errorf("the draft lacks %q", part)
				}
			}
			for _, part := range append(secrets, "metrics.test", "bot check") {
				if strings.Contains(draft, part) {
					t.Errorf("the draft has %q", part)
				}
			}
			if t.Failed() {
				t.Log(draft)
			}
		})
	}
}

func TestAColyseusCaptureGivesTheVersionAndTheRoom(t *testing.T) {
	frames := record(styles["named directions, and shots the way of the last"], 0, 10).Socket.Frames
	frames[0] = har.Frame{Time: frames[0].Time, Data: []byte("\x0a\x03tok\x04none")}
	for i := 1; i < len(frames); i++ {
		var event list
		if err := json.Unmarshal(frames[i].Data[len("42"):], &event); err != nil {
			t.Fatal(err)
		}
		frames[i].Text, frames[i].Data = false, []byte{13}
		for _, part := range event {
			frames[i].Data, _ = payload.AppendMessagePack(frames[i].Data, part)
		}
	}
	socket := exchange("GET", "ws://game.test/p/r?sessionId=me", "", "")
	socket.Frames = frames
	matchmaking := exchange("POST", "http://game.test/matchmake/joinById/r", `{"nick": "Ada"}`, `{"sessionId": "me", "room": {"roomId": "r", "name": "battle"}}`)
	draft, err := Write(&har.Visit{Before: []har.Request{matchmaking}, Socket: socket})
	for _, want := range []string{"colyseus: 0.16", "room: battle", "options: {nick: name}", "{message: action, mode: act, when: attack}"} {
		if !strings.Contains(draft, want) || strings.Contains(draft, "login:") {
			t.Fatalf("got %v and a login, or no %q, in\n%s", err, want, draft)
		}
	}
}
