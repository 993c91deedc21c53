package har

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A Socket.IO client starts on HTTP polling and then upgrades, so the join and
// the first events are in the bodies of requests, several packets to a body.

func isPolling(r Request) bool {
	query := r.URL.Query()
	return query.Has("EIO") && query.Get("transport") == "polling"
}

// polledFrames returns the packets of an Engine.IO session, as its socket would have carried them.
func polledFrames(requests []Request, session string) []Frame {
	var frames []Frame
	for _, r := range requests {
		query := r.URL.Query()
		opens := !query.Has("sid") && strings.Contains(r.Reply, `"sid":"`+session+`"`)
		if session == "" || !isPolling(r) || query.Get("sid") != session && !opens {
			continue
		}
		body, time, sent := r.Reply, r.End, r.Method == http.MethodPost
		if sent {
			body, time = r.Body, r.Start
		}
		split := splitVersion4
		if query.Get("EIO") == "3" {
			split = splitVersion3
		}
		for _, frame := range split(body) {
			frame.Time = time
			frame.Sent = sent
			frames = append(frames, frame)
		}
	}
	return frames
}

func splitVersion4(body string) []Frame {
	var frames []Frame
	for packet := range strings.SplitSeq(body, "\x1e") {
		if encoded, binary := strings.CutPrefix(packet, "b"); binary {
			data, _ := base64.StdEncoding.DecodeString(encoded) // the transport reports what it cannot read
			frames = append(frames, Frame{Data: data})
		} else if packet != "" {
			frames = append(frames, Frame{Text: true, Data: []byte(packet)})
		}
	}
	return frames
}

// splitVersion3 reads packets of the form LENGTH:TEXT, where the length is JavaScript's.
func splitVersion3(body string) []Frame {
	if body != "" && body[0] <= 1 {
		return splitBinaryVersion3(body)
	}
	var frames []Frame
	for {
		digits, rest, _ := strings.Cut(body, ":")
		length, err := strconv.Atoi(digits)
		if err != nil {
			return frames
		}
		end := len(rest)
		for i, character := range rest {
			if length <= 0 {
				end = i
				break
			}
			length -= utf16.RuneLen(character)
		}
		frames = append(frames, Frame{Text: true, Data: []byte(rest[:end])})
		body = rest[end:]
	}
}

// splitBinaryVersion3 reads packets that are each 0 for text or 1 for bytes,
// their length with a byte for each decimal digit, 255, and their content.
func splitBinaryVersion3(body string) []Frame {
	var frames []Frame
	for {
		head, rest, found := strings.Cut(body, "\xff")
		if !found || len(head) < 2 || len(head) > 8 {
			return frames
		}
		length := 0
		for _, digit := range []byte(head[1:]) {
			length = 10*length + int(digit)
		}
		length = min(length, len(rest))
		frames = append(frames, Frame{Text: head[0] == 0, Data: []byte(rest[:length])})
		body = rest[length:]
	}
}
