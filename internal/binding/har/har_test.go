package har

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

func file(entries ...string) string {
	return `{"log": {"version": "1.2", "entries": [` + strings.Join(entries, ",") + `]}}`
}

func request(second int, method, address, body, reply string) string {
	text := func(body string) []byte {
		quoted, _ := json.Marshal(body)
		return quoted
	}
	return fmt.Sprintf(`{"startedDateTime": "1970-01-01T00:00:%02d.000Z", "time": 10, "response": {"status": 200, "content": {"text": %s}},
		"request": {"method": %q, "url": %q, "postData": {"text": %s}}}`, second, text(reply), method, address, text(body))
}

const frame = `{"type": "receive", "time": 30.5, "opcode": 1, "data": "hello"}`

func socket(address string, frames int) string {
	return fmt.Sprintf(`{"startedDateTime": "1970-01-01T00:00:30Z", "request": {"url": %q}, "_webSocketMessages": [%s]}`,
		address, strings.Join(slices.Repeat([]string{frame}, frames), ","))
}

func TestErrorsSayWhatToDo(t *testing.T) {
	two := file(socket("ws://a.test/?token=hunter2", 50), socket("wss://b.test/", 40))
	for _, test := range []struct {
		text   string
		socket int
		want   string
	}{
		{"", 0, "cut short"},
		{two[:300], 0, "cut short"},
		{"<html>", 0, "not a HAR file"},
		{`{"name": "x"}`, 0, "it has no log.entries"},
		{file(`{"_webSocketMessages": [{"time": "noon"}]}`), 0, "entry 1: frame 1: "},
		{file(request(1, "GET", "http://a.test/", "", "")), 0, "no WebSocket; one that was opened before DevTools"},
		{file(socket("ws://a.test/", 0)), 0, "Firefox and Safari"},
		{file(request(1, "GET", "http://a.test/socket.io/?EIO=4&transport=polling", "", "")), 0, "stayed on HTTP polling"},
		{two, 0, "choose the one on which you played:\n  --socket 1   ws://a.test, 50 messages in 0 s\n  --socket 2   wss://b.test, 40 messages"},
		{two, 3, "no WebSocket number 3"},
	} {
		_, err := Read(strings.NewReader(test.text), test.socket)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60s: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestChoiceOfSocket(t *testing.T) {
	text := file(socket("ws://reload.test/", 2), socket("ws://game.test/", 100))
	for number, want := range []string{"game.test", "reload.test", "game.test"} {
		if visit, err := Read(strings.NewReader(text), number); err != nil || visit.Socket.URL.Host != want {
			t.Errorf("socket %d: got %v, %v; want %s", number, visit, err, want)
		}
	}
}

func TestByteOrderMarks(t *testing.T) {
	text := "\ufeff" + file(socket("ws://game.test/", 1)) + "\r\n"
	var wide []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, saved := range []string{text, string(wide)} {
		if visit, err := Read(strings.NewReader(saved), 0); err != nil || string(visit.Socket.Frames[0].Data) != "hello" {
			t.Errorf("got %v, %v", visit, err)
		}
	}
}

func TestPollingComesBeforeTheSocket(t *testing.T) {
	for version, bodies := range map[string][]string{
		"4": {`0{"sid":"S"}`, "40\x1e42[\"é😀\"]"},
		"3": {`12:0{"sid":"S"}`, `2:409:42["é😀"]`},
	} {
		polling := "http://a.test/socket.io/?transport=polling&EIO=" + version
		visit, err := Read(strings.NewReader(file(
			request(0, "POST", "http://a.test/login", "", ""), request(1, "GET", polling, "", bodies[0]),
			request(2, "POST", polling+"&sid=S", bodies[1], "ok"), request(3, "POST", polling+"&sid=other", bodies[1], "ok"),
			socket("ws://a.test/socket.io/?sid=S", 1), request(40, "POST", "http://a.test/later", "", ""),
		)), 0)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range visit.Socket.Frames {
			got = append(got, fmt.Sprint(f.Sent, " ", string(f.Data)))
		}
		if want := []string{`false 0{"sid":"S"}`, "true 40", `true 42["é😀"]`, "false hello"}; !slices.Equal(got, want) || len(visit.Before) != 1 {
			t.Errorf("Engine.IO %s: got %q after %d requests, want %q after 1", version, got, len(visit.Before), want)
		}
	}
}

// heapWatcher notes the largest live heap while its file is read.
type heapWatcher struct {
	io.Reader
	read, checked int
	peak          uint64
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (w *heapWatcher) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if w.read += n; w.read > w.checked+1<<20 {
		w.checked = w.read
		w.peak = max(w.peak, liveHeap())
	}
	return n, err
}

func TestMemoryStaysNearTheSizeOfTheFile(t *testing.T) {
	one := strings.Replace(frame, "hello", strings.Repeat("x", 1000), 1)
	head, tail, _ := strings.Cut(file(socket("ws://game.test/", 1)), frame)
	parts := []io.Reader{strings.NewReader(head + one)}
	megabyte := strings.Repeat(","+one, 1000)
	for range sharedtest.Size(10, 200) {
		parts = append(parts, strings.NewReader(megabyte))
	}
	before := liveHeap()
	watcher := &heapWatcher{Reader: io.MultiReader(append(parts, strings.NewReader(tail))...)}
	if _, err := Read(watcher, 0); err != nil {
		t.Fatal(err)
	}
	if used := float64(watcher.peak-before) / float64(watcher.read); used > 1.2 {
		t.Errorf("reading held %.2f times the file's size", used)
	}
}

func FuzzRead(f *testing.F) {
	polling := "http://a.test/?transport=polling&sid=S&EIO="
	f.Add(file(request(1, "POST", polling+"3", "2:40", ""), request(1, "GET", polling+"3", "", "\x00\x02\u00ff40"), socket("ws://a.test/?sid=S", 2)))
	f.Add(file(request(1, "GET", polling+"4", "", "40\x1ebAQID"), socket("ws://a.test/?sid=S", 2)))
	f.Fuzz(func(t *testing.T, text string) {
		visit, err := Read(strings.NewReader(text), 0)
		if err == nil && (len(visit.Socket.Frames) == 0 || !slices.IsSortedFunc(visit.Socket.Frames, byTime)) {
			t.Errorf("the frames are missing or out of order: %v", visit.Socket.Frames)
		}
	})
}
