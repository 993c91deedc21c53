package draft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/binding/har"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus"
	"github.com/squadmate/squadmate/internal/transport/plain"
	"github.com/squadmate/squadmate/internal/transport/socketio"
)

// wire is the transport of a capture. One of its first three fields is set.
type wire struct {
	isColyseus bool
	socketIO   *socketio.Capture
	plain      *transport.Plain

	decoder transport.Capture
	setting line // the binding's key for it
}

func recognise(visit *har.Visit) (wire, error) {
	query := visit.Socket.URL.Query()
	first := visit.Socket.Frames[0]
	const colyseusJoin = 10 // the first byte of its greeting
	switch {
	case query.Has("EIO"):
		return recogniseSocketIO(visit), nil
	case query.Has("sessionId") && !first.Text && len(first.Data) > 0 && first.Data[0] == colyseusJoin:
		return recogniseColyseus(visit)
	}
	return recognisePlain(visit)
}

func recogniseColyseus(visit *har.Visit) (wire, error) {
	probe := colyseus.NewCapture(0)
	for _, request := range filter(visit.Before, isMatchmaking) {
		probe.Reply = []byte(request.Reply)
	}
	if err := probe.Frame(visit.Socket.Frames[0].Data, false, false, &listener{}); err != nil {
		return wire{}, fmt.Errorf("the greeting of Colyseus cannot be read: %w", err)
	}
	decoder := colyseus.NewCapture(probe.Version())
	setting := entry("colyseus", expr(fmt.Sprint("0.", probe.Version()))).because("by the greeting and the reply of matchmaking")
	return wire{isColyseus: true, decoder: decoder, setting: setting}, nil
}

func recogniseSocketIO(visit *har.Visit) wire {
	var settings, defaults transport.SocketIO
	defaults.SetDefaults()
	engine := visit.Socket.URL.Query().Get("EIO")
	settings.Version = defaults.Version
	if engine == "3" {
		settings.Version = 2
	}
	// The game is in the parser and the namespace that give the most messages.
	most := -1
	for _, parser := range []string{"json", "msgpack"} {
		trial := transport.SocketIO{Version: settings.Version, Parser: parser}
		survey := socketio.NewCapture(trial)
		sample(visit, survey)
		for _, trial.Namespace = range append([]string{"/"}, survey.Namespaces()...) {
			if sent, received := sample(visit, socketio.NewCapture(trial)); len(sent)+len(received) > most {
				settings, most = trial, len(sent)+len(received)
			}
		}
	}
	written := object{{"version", settings.Version}}.
		unless(visit.Socket.URL.Path == defaults.Path, "path", visit.Socket.URL.Path).
		unless(settings.Namespace == defaults.Namespace, "namespace", settings.Namespace).
		unless(settings.Parser == defaults.Parser, "parser", settings.Parser)
	decoder := socketio.NewCapture(settings)
	return wire{socketIO: decoder, decoder: decoder, setting: entry("socketio", written).because("by EIO in the socket's address")}
}

var errUnknownCodec = errors.New("the messages are neither JSON, MessagePack nor text with separators, " +
	"so a binding cannot read them; write an adapter, as docs/your-game.md shows")

func recognisePlain(visit *har.Visit) (wire, error) {
	codecs := []transport.Plain{{Codec: "json"}, {Codec: "msgpack"}}
	for _, separator := range []string{",", "|", ";", ":", " "} {
		codecs = append(codecs, transport.Plain{Codec: "text", Separator: separator})
	}
	frames := len(sampled(visit.Socket.Frames))
	settings, readable := best(codecs, 0.5, func(codec transport.Plain) float64 {
		sent, received := sample(visit, plain.NewCapture(codec))
		structured := count(slices.Concat(sent, received), func(frame any) bool { return len(stepsInto([]any{frame})) > 1 || isMap(frame) })
		if codec.Codec == "text" { // it reads anything
			return 0.6 * ratio(structured, frames) * share(visit.Socket.Frames, func(f har.Frame) bool { return f.Text })
		}
		return ratio(structured, frames) + 0.2
	})
	if readable == 0 {
		return wire{}, errUnknownCodec
	}
	sent, received := sample(visit, plain.NewCapture(settings))
	settings.Batch, received = unbatched(received)
	settings.Framing = framingOf(received)
	if outgoing := framingOf(sent); !fits(settings.Framing, outgoing, sent) {
		settings.Outgoing = &outgoing
	}
	address, protocol := visit.Socket.URL.Path, visit.Socket.ReplyHeader.Get("Sec-WebSocket-Protocol")
	written := object{{"codec", settings.Codec}}.
		unless(len(address) < 2 || slices.ContainsFunc(strings.Split(address, "/"), looksRandom), "path", address).
		unless(settings.Codec != "text", "separator", settings.Separator).
		unless(protocol == "" || looksRandom(protocol), "protocol", protocol)
	written = append(written, framingKeys(settings.Framing)...).unless(settings.Batch == nil, "batch", settings.Batch)
	if settings.Outgoing != nil {
		written = append(written, pair{"outgoing", framingKeys(*settings.Outgoing)})
	}
	setting := entry("websocket", written).because("by the form of %d frames", frames)
	return wire{plain: &settings, decoder: plain.NewCapture(settings), setting: setting}, nil
}

func framingKeys(f transport.Framing) object {
	return object{}.unless(f.Type == nil, "type", f.Type).unless(f.Payload == nil, "payload", f.Payload).unless(!f.Wrapped, "wrapped", true)
}

// typeKey returns the key that holds the type in the maps that go one way, or "".
func (w wire) typeKey(sent bool) string {
	if w.plain == nil {
		return ""
	}
	framing := &w.plain.Framing
	if sent {
		framing = cmp.Or(w.plain.Outgoing, framing)
	}
	key, _ := framing.Type.(string)
	if framing.Payload != nil {
		return ""
	}
	return key
}

// auth returns what a Socket.IO client connected with, or nil.
func (w wire) auth() any {
	if w.socketIO == nil {
		return nil
	}
	return withinLimits(w.socketIO.Auth())
}
