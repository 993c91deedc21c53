package probe

import (
	"context"
	"errors"
	"time"

	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

var errQuiet = errors.New("nothing arrived")

// arrival is one frame from the server, or the end of the connection.
type arrival struct {
	message  protocol.Message // nil for an unknown type
	codec    protocol.Codec
	misspelt [][2]string // as sent, and as meant
	at       time.Time
	err      error
}

// link is a connection that, unlike a bot's, tells how each frame was written.
type link struct {
	ws       *socket.Conn
	codec    protocol.Codec
	encoder  protocol.Encoder
	arrivals chan arrival // closed when the reader ends
	unwatch  func() bool
}

// connect dials and says hello. The link is cut when ctx ends.
func connect(ctx context.Context, endpoint *socket.Endpoint, options socket.Options, codec protocol.Codec, hello protocol.Hello) (*link, error) {
	ws, err := endpoint.Dial(ctx, options)
	if err != nil {
		return nil, err
	}
	l := &link{ws: ws, codec: codec, arrivals: make(chan arrival, 16)}
	l.unwatch = context.AfterFunc(ctx, func() { _ = ws.Close() })
	go l.read()
	if err := l.send(&hello); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *link) read() {
	defer close(l.arrivals)
	for {
		frame, isText, err := l.ws.Read()
		a := arrival{at: time.Now(), err: err}
		if isText {
			a.codec = protocol.JSON
		}
		if err == nil {
			// A new decoder each time, so that every perception may be kept.
			decoder := protocol.Decoder{OnMisspelt: func(sent, meant string) {
				if len(a.misspelt) < maxFindings {
					a.misspelt = append(a.misspelt, [2]string{sent, meant})
				}
			}}
			a.message, a.err = decoder.FromServer(a.codec, frame)
		}
		if refusal, ok := a.message.(*protocol.Error); ok {
			a.err = refusal
		}
		if l.arrivals <- a; a.err != nil {
			return
		}
	}
}

// next waits for a frame. Its error is errQuiet once impatient fires, which may be nil.
func (l *link) next(ctx context.Context, impatient <-chan time.Time) arrival {
	select {
	case a, open := <-l.arrivals:
		if open && ctx.Err() == nil {
			return a
		}
	case <-impatient:
		return arrival{err: errQuiet}
	case <-ctx.Done():
	}
	return arrival{err: errors.Join(errQuiet, ctx.Err())}
}

func (l *link) send(message protocol.Message) error {
	frame, err := l.encoder.Append(nil, l.codec, message)
	if err != nil {
		return err
	}
	return l.ws.Write(frame, l.codec == protocol.JSON)
}

func (l *link) close() {
	l.unwatch()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		for range l.arrivals { //nolint:revive // The reader must not block.
		}
	}()
	_ = l.ws.Close()
	<-drained
}
