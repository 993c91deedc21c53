package socketio

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type object = map[string]any

var message = transporttest.Message

// play feeds frames to a capture. Those that start with > are the client's, and then with # binary.
func play(capture *Capture, inbox *transporttest.Inbox, frames ...string) error {
	for _, frame := range frames {
		frame, sent := strings.CutPrefix(frame, ">")
		frame, isBinary := strings.CutPrefix(frame, "#")
		if err := capture.Frame([]byte(frame), !isBinary, sent, inbox); err != nil {
			return err
		}
	}
	return nil
}

func TestACaptureGivesBothDirections(t *testing.T) {
	capture := NewCapture(transport.SocketIO{Version: 4, Namespace: "/arena"})
	var inbox transporttest.Inbox
	err := play(capture, &inbox,
		`0{"sid":"engine"}`, `>40/arena,{"token":"t"}`, `40/arena,{"sid":"me"}`, ">2probe", "3probe", ">5", "2", ">3",
		`>42/arena,7["join","a"]`, `42["chat","elsewhere"]`, `43/arena,7[true]`, `43/arena,7["again"]`,
		`452-/arena,0[5,{"_placeholder":true,"num":1},{"_placeholder":true,"num":2}]`, "#\x01", "2", "#\x02", `>43/arena,0[]`)
	want := []transport.Message{
		{Type: "join", Args: []any{"a"}, AnswerAs: "join:ack"},
		message("join:ack", true),
		{Type: "5", Args: []any{[]any{2.0}, object{"_placeholder": true, "num": 2.0}}, Ack: 1},
		{Ack: 1},
	}
	if diff := transporttest.Diff(want, inbox.Messages); err != nil || diff != "" {
		t.Error(err, diff)
	}
	got := []any{capture.Info().Session, capture.Auth(), capture.Namespaces()}
	if diff := cmp.Diff([]any{"me", object{"token": "t"}, []string{"/arena", "/"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestACaptureOfVersion2MakesTheSocketsID(t *testing.T) {
	capture := NewCapture(transport.SocketIO{Version: 2})
	if err := play(capture, nil, `0{"sid":"engine"}`, "40", ">40/arena?a=1,", "40/arena,"); err != nil || capture.Info().Session != "/arena#engine" {
		t.Errorf("got %q, %v", capture.Info().Session, err)
	}
}

func TestOnlyWhatIsWantedIsBuilt(t *testing.T) {
	deep := strings.Repeat("[", 20) + strings.Repeat("]", 20)
	inbox := transporttest.Inbox{Fields: []string{"id"}, Unwanted: "noise"}
	err := play(NewCapture(transport.SocketIO{}), &inbox, `42["noise",`+deep+`]`, `42["init",{"map":`+deep+`,"id":1},{"x":2}]`)
	want := []transport.Message{message("init", object{"id": 1.0}, object{"x": 2.0})}
	if diff := transporttest.Diff(want, inbox.Messages); err != nil || diff != "" || inbox.Problems != nil {
		t.Error(err, diff, inbox.Problems)
	}
}

func TestABadEventCostsOnlyAWarning(t *testing.T) {
	const placeholder = `451-["big",{"_placeholder":true,"num":0}]`
	for want, frames := range map[string][]string{
		"unknown: it is not JSON":             {`42["a",`},
		"unknown: it has no name":             {`42[null]`},
		"unknown: it is not a list":           {`42{}`},
		"deep: it has more than the limit of": {`42["deep",` + strings.Repeat("[", 20) + strings.Repeat("]", 21)},
		"big: it has more than the limit of":  {placeholder, "#" + strings.Repeat("a", 1<<20)},
	} {
		var inbox transporttest.Inbox
		err := play(NewCapture(transport.SocketIO{}), &inbox, frames...)
		if err != nil || inbox.Messages != nil || len(inbox.Problems) != 1 || !strings.HasPrefix(inbox.Problems[0], want) {
			t.Errorf("%s: got %v, %v", want, inbox.Problems, err)
		}
	}
}

func TestABadPacketEndsTheConnection(t *testing.T) {
	half := "#" + strings.Repeat("a", maxAttachmentBytes/2+1)
	for want, frames := range map[string][]string{
		"has 1025 attachments; the limit is 1024": {`451025-["a"]`},
		"more than the limit of 8388608 bytes":    {`452-["a"]`, half, half},
		"still lacked attachments":                {`451-["a"]`, `42["b"]`},
		"is not as this parser writes it":         {"49"},
	} {
		err := play(NewCapture(transport.SocketIO{}), nil, frames...)
		if !errors.As(err, new(*protocol.FormatError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestAServerThatNeverAcknowledgesCostsNoMemory(t *testing.T) {
	var a answers
	for number := 1; number < 3*maxUnanswered; number++ {
		a.await(number, "answer")
	}
	if len(a.types) != maxUnanswered {
		t.Errorf("%d are awaited", len(a.types))
	}
}

func TestTheSocketsAddress(t *testing.T) {
	for address, want := range map[string]string{
		"game.example:3000":          "ws://game.example:3000/socket.io/?EIO=4&transport=websocket",
		"https://game.example/beta/": "wss://game.example/beta/socket.io/?EIO=4&transport=websocket",
		"wss://game.example/socket.io/?EIO=3&transport=polling&sid=old&v=1": "wss://game.example/socket.io/?EIO=4&transport=websocket&v=1",
	} {
		dialer, err := NewDialer(transport.Options{URL: address}, transport.SocketIO{Version: 4, Path: "/socket.io/"})
		if err != nil {
			t.Fatal(err)
		}
		if target, err := dialer.target(transport.Request{}); err != nil || target.URL.String() != want {
			t.Errorf("%s: got %v, %v", address, target.URL, err)
		}
	}
}

// FuzzFrames checks that whatever is read can be written, and then reads the same.
func FuzzFrames(f *testing.F) {
	f.Add(uint8(0), "42/a,1[\"e\",{\"x\":1}]\n451-[\"b\",{\"_placeholder\":true,\"num\":0}]\n#\x01\n>421[\"q\"]\n431[2]")
	f.Add(uint8(3), "#\x04\x83\xa4type\x02\xa3nsp\xa1/\xa4data\x92\xa1e\xc4\x01\x07\n4{\"type\":0,\"nsp\":\"/\"}")
	f.Fuzz(func(t *testing.T, choice uint8, frames string) {
		settings := transport.SocketIO{Version: 4 - int(choice&2), Parser: []string{"json", "msgpack"}[choice&1]}
		var inbox transporttest.Inbox
		_ = play(NewCapture(settings), &inbox, strings.Split(frames, "\n")...)
		settings.Namespace = "/a"
		write := func(m transport.Message) ([]frame, error) {
			return encode(settings, event, m.Ack, append([]any{"e"}, m.Args...))
		}
		for _, read := range inbox.Messages {
			written, err := write(read)
			if err != nil || bytes.Contains(written[0].data, []byte(`\ufffd`)) {
				continue // JSON has no infinity, and mends broken text
			}
			var again transporttest.Inbox
			if err := NewCapture(settings).Frame(written[0].data, written[0].isText, false, &again); err != nil || len(again.Messages) != 1 {
				t.Fatalf("%q gives %v, %v", written[0].data, again, err)
			}
			if same, _ := write(again.Messages[0]); !slices.Equal(same[0].data, written[0].data) {
				t.Errorf("%q came back as %q", written[0].data, same[0].data)
			}
		}
	})
}
