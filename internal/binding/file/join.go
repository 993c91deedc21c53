package file

import (
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/transport"
)

// Join says how to get into the game.
type Join struct {
	URL     Expr `yaml:"url"`
	Query   Expr
	Headers Expr
	Auth    Expr

	Room          string
	Method        string `oneof:"joinOrCreate join create"`
	Options       Expr
	Token         Expr
	PublicAddress bool
}

// Rejoin says when to leave and join again.
type Rejoin struct {
	When  Expr    `yaml:"when,required"`
	After float64 `min:"0.1" max:"3600"` // seconds
}

// SetDefaults waits a second.
func (r *Rejoin) SetDefaults() { r.After = 1 }

// LoginStep is an HTTP request before the socket.
type LoginStep struct {
	As      string // names the reply
	Path    string
	URL     Expr   `yaml:"url"`
	Method  string `oneof:"GET POST PUT PATCH"`
	Query   Expr
	Headers Expr
	JSON    Expr `yaml:"json"`
	Form    Expr
	Expires Expr         // seconds
	Pos     yamlfile.Pos `yaml:",pos"`
}

const maxLoginSteps = 16

// transports are the keys that name one.
var transports = []string{"colyseus", "socketio", "websocket"}

// transportKeys lists the keys that only one transport has.
var transportKeys = []struct {
	transport string
	section   []string // the path to the maps that may have the keys
	keys      []string
}{
	{"colyseus", []string{"join"}, []string{"room", "method", "options", "token", "public_address"}},
	{"colyseus", []string{"receive"}, []string{"seat"}},
	{"socketio", []string{"join"}, []string{"auth"}},
	{"socketio", []string{"receive"}, []string{"ack"}},
	{"socketio", []string{"receive", "reply"}, []string{"args", "ack"}},
	{"socketio", []string{"send"}, []string{"args", "ack"}},
	{"websocket", []string{"receive", "reply"}, []string{"bare"}},
	{"websocket", []string{"send"}, []string{"bare"}},
}

// expandShortForms rewrites "socketio: 4" as "socketio: {version: 4}", and
// "websocket: json" as "websocket: {codec: json}".
func expandShortForms(root *yamlfile.Node) {
	mainKey := map[string]string{"socketio": "version", "websocket": "codec"}
	for i, entry := range root.Entries {
		if key, has := mainKey[entry.Key]; has && entry.Value.Kind == yamlfile.Scalar {
			short := yamlfile.Entry{Key: key, Pos: entry.Value.Pos, Value: entry.Value}
			root.Entries[i].Value = &yamlfile.Node{Kind: yamlfile.Map, Pos: entry.Value.Pos, Entries: []yamlfile.Entry{short}}
		}
	}
}

// nodesAt returns the nodes at a path, through any lists on the way.
func nodesAt(from *yamlfile.Node, path []string) []*yamlfile.Node {
	if len(path) == 0 {
		return from.AsList()
	}
	var nodes []*yamlfile.Node
	for _, item := range from.AsList() {
		nodes = append(nodes, nodesAt(item.Get(path[0]), path[1:])...)
	}
	return nodes
}

func (b *Binding) validateTransport(errs *yamlfile.Errors) {
	named := slices.DeleteFunc(slices.Clone(transports), func(key string) bool { return b.root.Get(key).IsNull() })
	if len(named) != 1 {
		errs.Addf(b.PosOf(named[max(len(named)-1, 0):]...), `a binding names one transport, as in "colyseus: 0.17", "socketio: 4" or "websocket: json"`)
		return
	}
	for _, only := range transportKeys {
		for _, section := range nodesAt(b.root, only.section) {
			for _, entry := range section.Entries {
				if only.transport != named[0] && slices.Contains(only.keys, entry.Key) {
					errs.Addf(entry.Pos, "%q is a key of %s, and this binding is for %s", entry.Key, only.transport, named[0])
				}
			}
		}
	}
	switch {
	case b.Colyseus != "" && b.Join.Room == "":
		errs.Addf(b.PosOf("join"), `the key "room" under "join" is missing or has no value`)
	case b.SocketIO != nil && b.SocketIO.Version == 2 && b.Join.Auth != nil:
		errs.Addf(b.Join.Auth.Pos(), `Socket.IO 2 has no "auth"; its servers read "query"`)
	case b.WebSocket != nil:
		b.validateWebSocket(errs)
	}
}

func (b *Binding) validateWebSocket(errs *yamlfile.Errors) {
	w := b.WebSocket
	b.validateFraming(&w.Framing, errs, "websocket")
	if w.Outgoing != nil {
		b.validateFraming(w.Outgoing, errs, "websocket", "outgoing")
	}
	switch w.Batch.(type) {
	case nil, bool, string:
	default:
		errs.Addf(b.PosOf("websocket", "batch"), "batch must be true, false, or the key that holds a list of frames")
	}
	if w.Separator == "" {
		errs.Addf(b.PosOf("websocket", "separator"), "the separator is empty")
	}
}

// validateFraming also makes positions float64, as all numbers are in a frame.
func (b *Binding) validateFraming(f *transport.Framing, errs *yamlfile.Errors, path ...string) {
	const maxPosition = 255
	place := func(key string, value any) any {
		position, isWhole := value.(int)
		if isWhole && position >= 0 && position <= maxPosition {
			return float64(position)
		}
		if _, isKey := value.(string); !isKey && value != nil {
			errs.Addf(b.PosOf(append(path, key)...), "%s must be a key, or a position from 0 to %d", key, maxPosition)
			return nil
		}
		return value
	}
	f.Type = place("type", f.Type)
	f.Payload = place("payload", f.Payload)
	_, typeHasKey := f.Type.(string)
	_, payloadHasKey := f.Payload.(string)
	switch at := b.PosOf(path...); {
	case f.Wrapped && (f.Type != nil || f.Payload != nil):
		errs.Addf(at, `a wrapped frame has its type for a key, so it takes neither "type" nor "payload"`)
	case f.Type != nil && f.Payload != nil && (typeHasKey != payloadHasKey || f.Type == f.Payload):
		errs.Addf(at, `"type" and "payload" must be two different keys, or two different positions`)
	}
}

func (b *Binding) validateLogin(errs *yamlfile.Errors) {
	if len(b.Login) > maxLoginSteps {
		errs.Addf(b.PosOf("login"), "the login has %d steps; the limit is %d", len(b.Login), maxLoginSteps)
	}
	named := map[string]bool{}
	for _, step := range b.Login {
		if (step.Path == "") == (step.URL == nil) {
			errs.Addf(step.Pos, `a step of the login needs either "path" or "url"`)
		}
		if step.JSON != nil && step.Form != nil {
			errs.Addf(step.Pos, `a step of the login sends "json" or "form", not both`)
		}
		if step.As != "" && named[step.As] {
			errs.Addf(step.Pos, "an earlier step's reply is also called %q", step.As)
		}
		named[step.As] = true
	}
}

// describeTransport says in a few words how b connects.
func (b *Binding) describeTransport() string {
	var words []string
	switch {
	case b.SocketIO != nil:
		words = append(words, fmt.Sprintf("Socket.IO %d, namespace %q", b.SocketIO.Version, b.SocketIO.Namespace))
	case b.WebSocket != nil:
		words = append(words, "WebSocket with "+b.WebSocket.Codec)
	default:
		words = append(words, fmt.Sprintf("Colyseus %s, room type %q", b.Colyseus, b.Join.Room))
	}
	if len(b.Login) > 0 {
		words = append(words, "after a login")
	}
	return strings.Join(words, ", ")
}
