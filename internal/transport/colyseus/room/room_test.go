package room

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestATimedPatchLosesItsPrefix(t *testing.T) {
	frame, err := (&Room{Version: 18}).Parse([]byte{flagTimed | codePatch, 1, 2, 3, 4, 5, 6, 7, 8, 42})
	if err != nil || !cmp.Equal(frame, Frame{Code: codePatch, Body: []byte{42}}) {
		t.Errorf("got %v, %v", frame, err)
	}
}

// FuzzFrame checks that a message that was read can be written, and then reads the same.
func FuzzFrame(f *testing.F) {
	f.Add([]byte("\x0d\xa4chat\x82\xa1a\x92\x01\xcb12345678\xa1b\xd4\x00\x00"))
	f.Add([]byte("\x0a\x03tok\x06schema\x02\x80\x01"))
	f.Add([]byte("\x0b\xcd\x77\x10\xa2no"))
	f.Add([]byte("\x10\x00\x80\x07"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = Recorded(0, data, nil)
		// Its state is {n: number}.
		r, err := Recorded(14, []byte("\x0a\x06schema\x80\x01\xff\x01\x80\x00\x02\xff\x02\x80\x00\x81\x03\xff\x03\x80\x00\x04\xff\x04\x80\xa1n\x81\xa6number"), nil)
		if err != nil {
			t.Fatal(err)
		}
		rewrite := func(data []byte) []byte {
			var inbox transporttest.Inbox
			frame, err := r.Parse(data)
			if err != nil || r.Decode(frame, &inbox) != nil || len(inbox.Messages) == 0 {
				return nil
			}
			written, err := encodeMessage("t", inbox.Messages[0].Args)
			if err != nil {
				t.Fatal(err)
			}
			return written
		}
		if once := rewrite(data); once != nil && string(rewrite(once)) != string(once) {
			t.Errorf("%x came back as %x", once, rewrite(once))
		}
	})
}

func joinMock(t *testing.T, suffix string, handler http.HandlerFunc) error {
	mock := httptest.NewServer(handler)
	defer mock.Close()
	server, err := transport.NewServer(transport.Options{URL: mock.URL + suffix, Header: http.Header{"x-region": {"eu"}}})
	if err != nil {
		t.Fatal(err)
	}
	client, _ := Server{Server: server, Version: 17}.NewClient(transport.Request{Token: "secret"})
	_, err = client.Join(t.Context(), Request{Method: "join", Target: "a/b c", Options: map[string]any{"n": 1}})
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
		{426, "Upgrade Required", `a plain WebSocket needs the key "websocket"`, true},
		{302, "", "redirects are not followed", true},
		{503, `{"error":"busy"}`, "HTTP 503", false},
		{200, strings.Repeat(" ", transport.MaxReplyBytes+1), "over the limit", false},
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
