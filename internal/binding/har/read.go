// Package har reads a browser's HAR export, and finds in it a game's WebSocket
// and the requests that led to it.
package har

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on what is held of a file.
const (
	maxBody = 8 << 20 // bytes; a longer body is left out
	maxKept = 1 << 30 // bytes of all frames and bodies, and of their bookkeeping
	// Roughly what a frame and a request cost beside their data.
	frameCost, requestCost = 48, 1024
)

// Request is an HTTP exchange, or the one that opened a socket.
type Request struct {
	Start, End  float64 // seconds since 1970
	Method      string
	URL         *url.URL
	Header      http.Header
	Body        string
	Status      int
	ReplyHeader http.Header
	Reply       string
	Frames      []Frame // of a socket
}

// ParsedReply returns the reply as a binding's login sees it: JSON, or else text.
func (r *Request) ParsedReply() (value any) {
	if json.Unmarshal([]byte(r.Reply), &value) != nil {
		return strings.TrimSpace(r.Reply)
	}
	return value
}

// Frame is a WebSocket message.
type Frame struct {
	Time       float64 // seconds since 1970
	Sent, Text bool    // Sent: by the browser
	Data       []byte
}

// reader walks the file token by token, since one entry holds all the frames of a socket.
type reader struct {
	*json.Decoder
	requests []Request
	kept     int
}

// read returns the file's entries. It needs memory for their frames and small bodies, not for the file.
func read(file io.Reader) ([]Request, error) {
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	r := &reader{Decoder: json.NewDecoder(text)}
	found := false
	err := r.object(func(key string) error {
		if key != "log" {
			return r.skip()
		}
		return r.object(func(key string) error {
			if key != "entries" {
				return r.skip()
			}
			found = true
			return r.list("entry", r.entry)
		})
	})
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("the file is cut short after byte %d; export it again", r.InputOffset())
	case err != nil:
		return nil, fmt.Errorf("not a HAR file: near byte %d: %w", r.InputOffset(), err)
	case !found:
		return nil, errors.New("not a HAR file: it has no log.entries")
	}
	return r.requests, nil
}

// within calls item until the bracket that open starts is closed. A null is taken as empty.
func (r *reader) within(open json.Delim, item func() error) error {
	token, err := r.Token()
	if err != nil || token == nil {
		return err
	}
	if token != open {
		return fmt.Errorf("expected %q", open)
	}
	for r.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err = r.Token()
	return err
}

func (r *reader) object(value func(key string) error) error {
	return r.within('{', func() error {
		token, err := r.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return value(key)
	})
}

func (r *reader) list(noun string, item func() error) error {
	count := 0
	return r.within('[', func() error {
		count++
		if err := item(); err != nil {
			return fmt.Errorf("%s %d: %w", noun, count, err)
		}
		return nil
	})
}

func (r *reader) skip() error { return r.Decode(&json.RawMessage{}) }

func (r *reader) keep(size int) error {
	r.kept += size
	if r.kept > maxKept {
		return errors.New("it holds over 1 GiB of traffic; a minute of play is enough")
	}
	return nil
}

type headers []struct{ Name, Value string }

func (list headers) toHTTP() http.Header {
	header := http.Header{}
	for _, h := range list {
		header.Add(h.Name, h.Value)
	}
	return header
}

type body struct{ Text, Encoding string }

func (b body) decoded() string {
	if len(b.Text) > maxBody {
		return ""
	}
	if b.Encoding != "base64" {
		return b.Text
	}
	data, _ := base64.StdEncoding.DecodeString(b.Text) // a damaged body is most often an image
	return string(data)
}

func (r *reader) entry() error {
	var (
		started      time.Time
		milliseconds float64
		frames       []Frame
		request      struct {
			Method, URL string
			Headers     headers
			PostData    body
		}
		response struct {
			Status  int
			Headers headers
			Content body
		}
	)
	parts := map[string]any{"startedDateTime": &started, "time": &milliseconds, "request": &request, "response": &response}
	err := r.object(func(key string) error {
		if part, wanted := parts[key]; wanted {
			return r.Decode(part)
		}
		if key != "_webSocketMessages" {
			return r.skip()
		}
		return r.list("frame", func() error { return r.frame(&frames) })
	})
	if err != nil {
		return err
	}
	address, _ := url.Parse(request.URL)
	if address == nil || address.Host == "" {
		return nil // such as data: and blob:
	}
	start := float64(started.UnixMicro()) / 1e6
	entry := Request{
		Start: start, End: start + milliseconds/1000,
		Method: request.Method, URL: address, Header: request.Headers.toHTTP(), Body: request.PostData.decoded(),
		Status: response.Status, ReplyHeader: response.Headers.toHTTP(), Reply: response.Content.decoded(),
		Frames: frames,
	}
	r.requests = append(r.requests, entry)
	return r.keep(requestCost + len(entry.Body) + len(entry.Reply))
}

func (r *reader) frame(frames *[]Frame) error {
	const text, binary = 1, 2 // opcodes
	var recorded struct {
		Type, Data string
		Time       float64
		Opcode     int
	}
	if err := r.Decode(&recorded); err != nil {
		return err
	}
	frame := Frame{Time: recorded.Time, Sent: recorded.Type == "send", Text: recorded.Opcode == text}
	switch recorded.Opcode {
	case text:
		frame.Data = []byte(recorded.Data)
	case binary:
		var err error
		if frame.Data, err = base64.StdEncoding.DecodeString(recorded.Data); err != nil {
			return err
		}
	default:
		return nil // a ping, a close or an error
	}
	*frames = append(*frames, frame)
	return r.keep(frameCost + len(frame.Data))
}
