package browsertest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// Recording holds a page's traffic, from the events that the Network panel of DevTools listens to.
type Recording struct {
	page *Page

	mu        sync.Mutex
	exchanges map[network.RequestID]*exchange
	order     []network.RequestID
}

type exchange struct {
	wallTime            cdp.TimeSinceEpoch
	start, end          cdp.MonotonicTime
	kind                network.ResourceType
	method, url, body   string
	status              int64
	header, replyHeader network.Headers
	frames              []object
}

type object = map[string]any

// Record starts to note the page's traffic.
func (p *Page) Record() *Recording {
	p.t.Helper()
	r := &Recording{page: p, exchanges: map[network.RequestID]*exchange{}}
	Call(p, network.Enable, network.EnableParams{})
	if err := chromedp.Listen(p.ctx, r.note); err != nil {
		p.t.Fatal(err)
	}
	return r
}

func (r *Recording) exchange(id network.RequestID) *exchange {
	if r.exchanges[id] == nil {
		r.exchanges[id] = &exchange{method: "GET", header: network.Headers{}, replyHeader: network.Headers{}}
		r.order = append(r.order, id)
	}
	return r.exchanges[id]
}

func (r *Recording) note(event any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		x := r.exchange(e.RequestID)
		x.begin(e.WallTime, e.Timestamp, e.Request.Headers)
		x.kind, x.method, x.url = e.Type, e.Request.Method, e.Request.URL
		for _, part := range e.Request.PostDataEntries {
			x.body += string(part.Bytes)
		}
	case *network.EventRequestWillBeSentExtraInfo:
		maps.Copy(r.exchange(e.RequestID).header, e.Headers)
	case *network.EventResponseReceived:
		r.exchange(e.RequestID).answer(e.Response.Status, e.Response.Headers)
	case *network.EventResponseReceivedExtraInfo:
		r.exchange(e.RequestID).answer(e.StatusCode, e.Headers)
	case *network.EventLoadingFinished:
		r.exchange(e.RequestID).end = e.Timestamp
	case *network.EventWebSocketCreated:
		x := r.exchange(e.RequestID)
		x.kind, x.url = network.ResourceTypeWebSocket, e.URL
	case *network.EventWebSocketWillSendHandshakeRequest:
		r.exchange(e.RequestID).begin(e.WallTime, e.Timestamp, e.Request.Headers)
	case *network.EventWebSocketHandshakeResponseReceived:
		r.exchange(e.RequestID).answer(e.Response.Status, e.Response.Headers)
	case *network.EventWebSocketFrameSent:
		r.exchange(e.RequestID).addFrame("send", e.Timestamp, e.Response)
	case *network.EventWebSocketFrameReceived:
		r.exchange(e.RequestID).addFrame("receive", e.Timestamp, e.Response)
	}
}

func (x *exchange) begin(wallTime cdp.TimeSinceEpoch, at cdp.MonotonicTime, header network.Headers) {
	x.wallTime = wallTime
	x.start, x.end = at, at
	maps.Copy(x.header, header)
}

func (x *exchange) answer(status int64, header network.Headers) {
	x.status = status
	maps.Copy(x.replyHeader, header)
}

func (x *exchange) addFrame(direction string, at cdp.MonotonicTime, frame *network.WebSocketFrame) {
	data := string(frame.PayloadData)
	if frame.Opcode != 1 {
		data = base64.StdEncoding.EncodeToString(frame.PayloadData)
	}
	x.frames = append(x.frames, object{"type": direction, "time": float64(x.wallTime) + float64(at-x.start), "opcode": frame.Opcode, "data": data})
}

// HAR returns the traffic so far as DevTools exports it by default, which is
// without cookies and Authorization headers.
func (r *Recording) HAR() []byte {
	r.page.t.Helper()
	r.mu.Lock()
	ids := slices.Clone(r.order)
	r.mu.Unlock()
	var entries []object
	for _, id := range ids {
		// It fails for a socket or an unfinished request, which have no content.
		reply, _ := chromedp.Call(r.page.ctx, network.GetResponseBody, network.GetResponseBodyParams{RequestID: id})
		r.mu.Lock()
		entries = append(entries, r.exchanges[id].entry(reply.Body))
		r.mu.Unlock()
	}
	file, err := json.MarshalIndent(object{"log": object{"version": "1.2", "creator": object{"name": "WebInspector", "version": "537.36"}, "entries": entries}}, "", "  ")
	if err != nil {
		r.page.t.Fatal(err)
	}
	return file
}

func (x *exchange) entry(reply []byte) object {
	request := object{"method": x.method, "url": x.url, "headers": sanitized(x.header)}
	if x.body != "" {
		request["postData"] = object{"mimeType": x.header["Content-Type"], "text": x.body}
	}
	content := object{"size": len(reply), "text": string(reply)}
	if !utf8.Valid(reply) {
		content = object{"size": len(reply), "text": reply, "encoding": "base64"}
	}
	entry := object{
		"_resourceType":   strings.ToLower(string(x.kind)),
		"startedDateTime": time.UnixMicro(int64(x.wallTime * 1e6)).UTC().Format("2006-01-02T15:04:05.000Z"),
		"time":            1000 * (x.end - x.start),
		"request":         request,
		"response":        object{"status": x.status, "headers": sanitized(x.replyHeader), "content": content},
	}
	if x.kind == network.ResourceTypeWebSocket {
		entry["_webSocketMessages"] = x.frames
	}
	return entry
}

func sanitized(header network.Headers) []object {
	list := []object{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if !slices.Contains([]string{"cookie", "set-cookie", "authorization"}, strings.ToLower(name)) {
			list = append(list, object{"name": name, "value": fmt.Sprint(header[name])})
		}
	}
	return list
}
