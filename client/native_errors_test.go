package client

import (
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/testkit/sockettest"
	"github.com/squadmate/squadmate/protocol"
)

func TestNoErrorRepeatsThePathOrAResumeKey(t *testing.T) {
	const echo = "no s3cret-path, s3cret-old or s3cret-new"
	for name, end := range map[string]func(*websocket.Conn){
		"an error": func(ws *websocket.Conn) { write(ws, &protocol.Error{Code: protocol.CodeKicked, Message: echo}) },
		"a close": func(ws *websocket.Conn) {
			_ = ws.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(4000, echo))
		},
	} {
		game, _ := NewNative(NativeOptions{URL: "localhost:1/rooms/s3cret-path"})
		game.options.Dial = sockettest.Serve(func(ws *websocket.Conn) {
			_, _, _ = ws.ReadMessage()
			write(ws, welcome("s3cret-new"))
			end(ws)
			_, _, _ = ws.ReadMessage()
		})
		conn, err := game.Join(t.Context(), protocol.Hello{Version: protocol.Version, Kind: protocol.RoleBot, Name: "Bot", Resume: "s3cret-old"})
		if err != nil {
			t.Fatal(err)
		}
		for err == nil {
			_, err = conn.Receive()
		}
		_ = conn.Close()
		if !strings.Contains(err.Error(), "no [token], [token] or [token]") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
