package cli

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
)

func TestProbeExitsOneWithTheFaultAndNoSecret(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ws, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer ws.Close()
		if kind, hello, _ := ws.ReadMessage(); kind == websocket.TextMessage && strings.Contains(string(hello), "s3cret-token") {
			_ = ws.WriteMessage(kind, []byte(`["error",{"code":"bad_token","message":"s3cret-token has expired"}]`))
		}
	}))
	defer server.Close()
	got := runBot(t.Context(), []string{"BOT_TOKEN=s3cret-token", "BOT_CODEC=json"}, "probe", server.URL+"/play?key=s3cret-key")
	if got.status != 1 || !strings.Contains(got.stdout, "has expired") || strings.Contains(got.stdout+got.stderr, "s3cret") {
		t.Errorf("got %+v", got)
	}
}

func TestProbeRefusesABadAddress(t *testing.T) {
	if got := runBot(t.Context(), nil, "probe", "ftp://localhost:1"); got.status != 2 || !strings.Contains(got.stderr, "ws://") {
		t.Errorf("got %+v", got)
	}
}

func TestProbeSendsAGameWithABindingToWatch(t *testing.T) {
	runBot(t.Context(), []string{"BOT_GAME=tanks"}, "probe", "localhost:1").expect(t, 2, "BOT_GAME", "bot watch")
}
