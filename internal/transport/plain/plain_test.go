package plain

import (
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	object  = map[string]any
	framing = transport.Framing
)

var message = transporttest.Message

func asJSON(f framing) transport.Plain { return transport.Plain{Codec: "json", Framing: f} }

func read(settings transport.Plain, frame string) transporttest.Inbox {
	var inbox transporttest.Inbox
	decode(settings, []byte(frame), settings.Codec != "msgpack", &inbox)
	return inbox
}

var framings = []struct {
	settings transport.Plain
	frame    string
	message  transport.Message
}{
	{asJSON(framing{}), `{"x":1}`, message("message", object{"x": 1.0})},
	{asJSON(framing{Type: "t"}), `{"t":"move","x":1}`, message("move", object{"t": "move", "x": 1.0})},
	{asJSON(framing{Type: "t", Payload: "d"}), `{"d":[1],"t":7}`, message(7.0, []any{1.0})},
	{asJSON(framing{Type: "t", Payload: "d"}), `{"t":"stop"}`, message("stop")},
	{asJSON(framing{Payload: "d"}), `{"d":1}`, message("message", 1.0)},
	{asJSON(framing{Type: 0.0}), `[4,1,2]`, message(4.0, []any{1.0, 2.0})},
	{asJSON(framing{Type: 1.0}), `[9,"hit",2]`, message("hit", []any{9.0, 2.0})},
	{asJSON(framing{Type: 0.0, Payload: 2.0}), `["hit",null,{}]`, message("hit", object{})},
	{asJSON(framing{Wrapped: true}), `{"move":[1]}`, message("move", []any{1.0})},
	{asJSON(framing{Type: 0.0}), `go`, transport.Message{Type: "go", Bare: true}},
	{transport.Plain{Codec: "msgpack", Framing: framing{Type: 0.0, Payload: 1.0}}, "\x92\x04\x81\xa1x\x01", message(4.0, object{"x": 1.0})},
	{transport.Plain{Codec: "text", Separator: "|", Framing: framing{Type: 0.0}}, "m|1.5|up", message("m", []any{1.5, "up"})},
}

func TestEachFramingIsReadAndWritten(t *testing.T) {
	for _, c := range framings {
		if diff := transporttest.Diff([]transport.Message{c.message}, read(c.settings, c.frame).Messages); diff != "" {
			t.Errorf("reading %s: %s", c.frame, diff)
		}
		if frame, isText, err := encode(c.settings, c.message); string(frame) != c.frame || isText == (c.settings.Codec == "msgpack") || err != nil {
			t.Errorf("writing %s: got %s, %v, %v", c.frame, frame, isText, err)
		}
	}
}

func TestFramesOfSeveralMessagesOrNoType(t *testing.T) {
	batched := func(f framing, batch any) transport.Plain {
		return transport.Plain{Codec: "json", Framing: f, Batch: batch}
	}
	for _, c := range []struct {
		settings transport.Plain
		frame    string
		want     []transport.Message
	}{
		{batched(framing{Type: 0.0}, true), `[[1,2],[3]]`, []transport.Message{message(1.0, []any{2.0}), message(3.0, []any{})}},
		{batched(framing{Type: 0.0}, true), `[1,[2]]`, []transport.Message{message(1.0, []any{[]any{2.0}})}},
		{batched(framing{Type: 0.0}, true), `[]`, nil},
		{batched(framing{Type: "t", Payload: "d"}, "all"), `{"all":[{"t":1},{"t":2}]}`, []transport.Message{message(1.0), message(2.0)}},
		{batched(framing{Type: "t", Payload: "d"}, "all"), `{"t":3,"all":1}`, []transport.Message{message(3.0)}},
		{asJSON(framing{Wrapped: true}), `{"b":1,"a":2}`, []transport.Message{message("b", 1.0), message("a", 2.0)}},
		{asJSON(framing{Wrapped: true}), `[1]`, []transport.Message{message("message", []any{1.0})}},
		{asJSON(framing{Type: "t", Payload: "d"}), `{"t":null}`, []transport.Message{message("message", object{"t": nil})}},
		{asJSON(framing{Type: 0.0}), `7`, []transport.Message{message("message", 7.0)}},
	} {
		if diff := transporttest.Diff(c.want, read(c.settings, c.frame).Messages); diff != "" {
			t.Errorf("%s: %s", c.frame, diff)
		}
	}
}

func TestWhatIsSentMayBeFramedDifferently(t *testing.T) {
	settings := asJSON(framing{Type: "t"})
	settings.Outgoing = &framing{Type: 0.0}
	if frame, _, err := encode(outgoing(settings), message("turn", 1.5)); string(frame) != `["turn",1.5]` {
		t.Errorf("got %s, %v", frame, err)
	}
	var inbox transporttest.Inbox
	_ = NewCapture(settings).Frame([]byte(`["fire"]`), true, true, &inbox)
	if diff := transporttest.Diff([]transport.Message{message("fire", []any{})}, inbox.Messages); diff != "" {
		t.Error(diff)
	}
	if _, _, err := encode(settings, message("turn", 1.5)); err == nil || !strings.Contains(err.Error(), "must be a map") {
		t.Errorf("a number beside the type's key: got %v", err)
	}
}

func TestAFrameThatCannotBeReadSaysWhy(t *testing.T) {
	var inbox transporttest.Inbox
	settings := asJSON(framing{Type: "t"})
	decode(settings, []byte(`{"t":`), true, &inbox)
	decode(settings, []byte(strings.Repeat("a", maxBareBytes+1)), true, &inbox)
	decode(settings, []byte("\x81\xa1t\x01"), false, &inbox)
	for i, want := range []string{"is not JSON: unexpected end", "is not JSON: invalid character", "set websocket.codec to msgpack"} {
		if inbox.Messages != nil || len(inbox.Problems) != 3 || !strings.Contains(inbox.Problems[i], want) {
			t.Errorf("want %q; got %v", want, inbox)
		}
	}
}

// FuzzFrame checks that whatever is read has a type that a binding can name.
func FuzzFrame(f *testing.F) {
	for i, c := range framings {
		f.Add(uint8(i), uint8(i), c.frame)
	}
	f.Fuzz(func(t *testing.T, choice, batch uint8, frame string) {
		settings := framings[int(choice)%len(framings)].settings
		settings.Batch = []any{nil, true, "d"}[batch%3]
		for _, m := range read(settings, frame).Messages {
			_, isText := m.Type.(string)
			_, isNumber := m.Type.(float64)
			if !isText && !isNumber || len(m.Args) > 1 {
				t.Errorf("got %v", m)
			}
			_, _, _ = encode(settings, m)
		}
	})
}
