package room

import (
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func payloadOf(text string) (any, error) {
	body, _ := hex.DecodeString(text)
	return Message{body: body}.Payload()
}

func TestPayloadsOfJavaScript(t *testing.T) {
	for text, want := range map[string]any{
		"":                   nil,
		"d40000":             nil,
		"de0001a17664":       map[string]any{"v": 100.0},
		"810102":             map[string]any{"1": 2.0},
		"92ffca3fc00000":     []any{-1.0, 1.5},
		"cfffffffffffffffff": float64(1<<64 - 1),
		"c4020107":           []any{1.0, 7.0},
		"d6ff6553f100":       1700000000000.0,
		"92c7020901ffa161":   []any{nil, "a"},
	} {
		if got, err := payloadOf(text); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestPayloadsThatWouldExhaustTheLibraryAreRefused(t *testing.T) {
	for _, text := range []string{
		"ddffffffff", "df0fffffff", "c6ffffffff", "dbffffffff", "81a165ddffffffff", "c9ffffffff01", "c1", "cb00",
		strings.Repeat("91", 1<<16) + "00", "dd00100000" + strings.Repeat("00", 1<<20),
	} {
		if _, err := payloadOf(text); !errors.As(err, new(*protocol.FormatError)) {
			t.Errorf("%.40s: got %v", text, err)
		}
	}
}

func TestATimedPatchLosesItsPrefix(t *testing.T) {
	frame, err := readFrame(18, []byte{flagTimed | CodePatch, 1, 2, 3, 4, 5, 6, 7, 8, 42})
	if err != nil || !cmp.Equal(frame, Frame{Code: CodePatch, Body: []byte{42}}) {
		t.Errorf("got %v, %v", frame, err)
	}
}

func FuzzFrame(f *testing.F) {
	f.Add([]byte("\x0d\xa4chat\x82\xa1a\x92\x01\xcb12345678\xa1b\xd4\x00\x00"))
	f.Add([]byte("\x0a\x03tok\x06schema\x02\x80\x01"))
	f.Add([]byte("\x0b\xcd\x77\x10\xa2no"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for version := oldestVersion; version <= newestVersion; version++ {
			frame, _ := readFrame(version, data)
			_, _ = readGreeting(version, version <= 16, frame.Body)
		}
		frame, _ := readFrame(newestVersion, data)
		message, _ := frame.Message()
		payload, err := message.Payload()
		if err != nil {
			return
		}
		again, err := appendMessage(nil, "t", []any{payload})
		if err != nil {
			t.Fatal(err)
		}
		back, err := Message{body: again[2:]}.Payload()
		if same, _ := appendMessage(nil, "t", []any{back}); err != nil || string(same) != string(again) {
			t.Errorf("%v came back as %v, %v", payload, back, err)
		}
	})
}

func joinMock(t *testing.T, suffix string, handler http.HandlerFunc) error {
	mock := httptest.NewServer(handler)
	defer mock.Close()
	server, err := NewServer(Options{URL: mock.URL + suffix, Version: 17, Header: http.Header{"x-region": {"eu"}}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = server.Join(t.Context(), Request{Method: "join", Target: "a/b c", Options: map[string]any{"n": 1}, Token: "secret"})
	return err
}

func TestMatchmakingCarriesThePathHeadersAndToken(t *testing.T) {
	var seen []string
	_ = joinMock(t, "/game/?key=1", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen = append(seen, strings.Join([]string{r.Method, r.RequestURI, r.Header.Get("Authorization"), r.Header.Get("X-Region"), string(body)}, " "))
		_, _ = io.WriteString(w, `{"sessionId":"s","roomId":"r","processId":"p","publicAddress":"127.0.0.1:0"}`)
	})
	want := []string{
		`POST /game/matchmake/join/a%2Fb%20c?key=1 Bearer secret eu {"n":1}`,
		`GET /game/p/r?_authToken=secret&key=1&sessionId=s Bearer secret eu `, // and not at the public address
	}
	if diff := cmp.Diff(want, seen); diff != "" {
		t.Error(diff)
	}
}

func TestOtherServersAreNamedAsSuch(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		final      bool
	}{
		{404, "<html>", "does not answer matchmaking as a Colyseus server does (HTTP 404)", true},
		{200, `{"ok":true}`, "does not answer matchmaking", true},
		{302, "", "redirects are not followed", true},
		{503, `{"error":"busy"}`, "HTTP 503", false},
		{200, strings.Repeat(" ", maxReplyBytes+1), "over the limit", false},
	} {
		err := joinMock(t, "/secret?secret", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		refusal, refused := errors.AsType[*protocol.Error](err)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") || (refused && refusal.Final()) != c.final {
			t.Errorf("HTTP %d: got %v", c.status, err)
		}
	}
}
