package har

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/transport"
)

// HowToCapture tells a user how to make a file that has all that is needed.
const HowToCapture = "In Chrome or Edge, open the Network panel of DevTools first, then load the game and play for a minute, " +
	"and choose Export HAR"

const (
	maxListed = 20 // sockets in an error
	// A socket is taken for the game's if it has this many times the frames of all the others.
	clearLead = 20
)

// Visit is one connection to a game.
type Visit struct {
	Socket Request   // its frames are in order, and for Socket.IO start with what went by HTTP polling
	Before []Request // the HTTP requests that began before it, in order
}

// Session returns the server's id for the client, as far as a decoder has read the frames.
func (v *Visit) Session(decoder transport.Capture) string {
	return cmp.Or(decoder.Info().Session, v.Socket.URL.Query().Get("sessionId"))
}

// Seconds returns the time from the first frame to the last.
func (v *Visit) Seconds() float64 { return v.Socket.seconds() }

func (r *Request) seconds() float64 { return r.Frames[len(r.Frames)-1].Time - r.Frames[0].Time }

// Open is [Read] for a file, whose name starts each error.
func Open(path string, socket int) (*Visit, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	visit, err := Read(file, socket)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return visit, nil
}

// Read returns the visit over the socket with some number, from 1. With 0 it
// takes the only busy one, and if there are several, the error lists them.
func Read(file io.Reader, socket int) (*Visit, error) {
	requests, err := read(file)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(requests, func(a, b Request) int { return cmp.Compare(a.Start, b.Start) })
	var sockets, others []Request
	for _, request := range requests {
		if len(request.Frames) > 0 {
			slices.SortStableFunc(request.Frames, byTime)
			sockets = append(sockets, request)
		} else {
			others = append(others, request)
		}
	}
	if len(sockets) == 0 {
		return nil, explainNoSocket(others)
	}
	chosen, err := choose(sockets, socket)
	if err != nil {
		return nil, err
	}
	visit := &Visit{Socket: chosen}
	visit.Socket.Frames = append(polledFrames(others, chosen.URL.Query().Get("sid")), chosen.Frames...)
	slices.SortStableFunc(visit.Socket.Frames, byTime)
	for _, request := range others {
		if request.Start <= chosen.Start && !isPolling(request) && !isSocket(request) {
			visit.Before = append(visit.Before, request)
		}
	}
	return visit, nil
}

func byTime(a, b Frame) int { return cmp.Compare(a.Time, b.Time) }

func isSocket(r Request) bool { return r.URL.Scheme == "ws" || r.URL.Scheme == "wss" }

func explainNoSocket(requests []Request) error {
	switch {
	case slices.ContainsFunc(requests, isSocket):
		return errors.New("it has a WebSocket but none of its messages, which Firefox and Safari do not export. " + HowToCapture)
	case slices.ContainsFunc(requests, isPolling):
		return errors.New("it has no WebSocket: Socket.IO stayed on HTTP polling. Let the server and its proxies accept the upgrade, and capture again")
	}
	return errors.New("it has no WebSocket; one that was opened before DevTools is not recorded. " + HowToCapture)
}

func choose(sockets []Request, number int) (Request, error) {
	if number >= 1 && number <= len(sockets) {
		return sockets[number-1], nil
	}
	var list strings.Builder
	total := 0
	for i, socket := range sockets {
		total += len(socket.Frames)
		if i < maxListed { // paths and queries may hold secrets
			fmt.Fprintf(&list, "\n  --socket %d   %s://%s, %d messages in %.0f s", i+1, socket.URL.Scheme, socket.URL.Host, len(socket.Frames), socket.seconds())
		}
	}
	if number != 0 {
		return Request{}, fmt.Errorf("it has no WebSocket number %d; choose one of these:%s", number, &list)
	}
	busiest := slices.MaxFunc(sockets, func(a, b Request) int { return len(a.Frames) - len(b.Frames) })
	if len(busiest.Frames) < clearLead*(total-len(busiest.Frames)) {
		return Request{}, fmt.Errorf("it has %d WebSockets; choose the one on which you played:%s", len(sockets), &list)
	}
	return busiest, nil
}
