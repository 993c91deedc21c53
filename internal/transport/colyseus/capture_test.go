package colyseus

import (
	"testing"

	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/transport"
)

const statelessGreeting = "\x0a\x03tok\x04none"

func TestACaptureGivesTheMessagesOfBothSides(t *testing.T) {
	capture := NewCapture(0)
	capture.Reply = []byte(`{"sessionId": "me", "room": {"roomId": "r"}}`)
	var inbox transporttest.Inbox
	for _, frame := range []struct {
		data string
		sent bool
	}{
		{"\x0d\xa5early", false}, {statelessGreeting, false}, {"\x0a", true}, {"\x0b\x01\xa2no", false},
		{"\x0d\xa4move\x81\xa1x\x01", true}, {"\x0d\x07", false}, {"\x11\xa3raw\x01\x02", false}, {"\x10\x03\x80\x01", false},
	} {
		if err := capture.Frame([]byte(frame.data), false, frame.sent, &inbox); err != nil {
			t.Fatal(err)
		}
	}
	want := []transport.Message{
		transporttest.Message("move", map[string]any{"x": 1.0}), transporttest.Message(7.0), transporttest.Message("raw", []any{1.0, 2.0}),
	}
	if diff := transporttest.Diff(want, inbox.Messages); diff != "" || len(inbox.Problems) != 1 {
		t.Error(diff, inbox.Problems)
	}
	if info := capture.Info(); capture.Version() != 16 || info.Session != "me" || info.Room != "r" {
		t.Errorf("got version %d and %+v", capture.Version(), info)
	}
}

func TestACaptureOfAnotherVersionSaysWhichItIs(t *testing.T) {
	err := NewCapture(15).Frame([]byte("\x0a\x04none"), false, false, new(transporttest.Inbox))
	transporttest.WantError(t, err, "it answers like 0.14", false)
}
