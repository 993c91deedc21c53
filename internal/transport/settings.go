package transport

// SocketIO is a binding's key "socketio".
type SocketIO struct {
	Version   int `min:"2" max:"4"`
	Path      string
	Namespace string
	Parser    string `oneof:"json msgpack"`
}

// SetDefaults gives Socket.IO's own defaults.
func (s *SocketIO) SetDefaults() {
	*s = SocketIO{Version: 4, Path: "/socket.io/", Namespace: "/", Parser: "json"}
}

// Plain is a binding's key "websocket".
type Plain struct {
	Path      string // used if the address has none
	Protocol  string // the WebSocket subprotocol
	Codec     string `oneof:"json msgpack text"`
	Separator string // between the parts of a frame, for the codec "text"
	Framing
	// Batch is true if a frame may be a list of frames, or the key that may hold such a list.
	Batch    any
	Outgoing *Framing // nil if frames are sent as they are received
}

// SetDefaults gives JSON frames with no type.
func (p *Plain) SetDefaults() { *p = Plain{Codec: "json", Separator: ","} }

// Framing says where a frame has its type and its payload. Each place is a key
// (a string), a position in a list (a float64), or nil.
type Framing struct {
	Type    any  // nil: every frame has the type "message"
	Payload any  // nil: the frame without its type
	Wrapped bool // the frame's keys are types, and its values their payloads
}
