package record

import (
	"errors"
	"io"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// disk holds one file in memory.
type disk struct {
	room  int           // bytes, if above 0
	stuck chan struct{} // if set, writes wait until it is closed
	log   strings.Builder

	mutex sync.Mutex
	file  []byte
}

func (d *disk) recorder(options Options, maxWaiting int64) *Recorder {
	options.Logger = slog.New(slog.NewTextHandler(&d.log, nil))
	return newRecorder(options, func(string) (io.WriteCloser, string, error) { return d, "x.rec", nil }, maxWaiting)
}

func (d *disk) Write(p []byte) (int, error) {
	if d.stuck != nil {
		<-d.stuck
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.file = append(d.file, p...); d.room > 0 && len(d.file) > d.room {
		d.file = d.file[:d.room]
		return 0, errors.New("no space left on device")
	}
	return len(p), nil
}

func (d *disk) Close() error { return nil }

func (d *disk) contents() []byte {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Clone(d.file)
}

// think plays ticks at 20 a second, and checks that each is answered.
func think(t *testing.T, mind client.Mind, ticks int) {
	for i := range int64(ticks) {
		batch := protocol.Batch{Perception: protocol.Perception{Tick: i + 1}}
		batch.Perception.Self.Pos = grid.Vec{X: math.Sqrt(float64(i))}
		if got := mind.Think(&batch).Tick; got != i+1 {
			t.Fatalf("tick %d was answered as %d", i+1, got)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func TestACrashLosesAtMostASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{}
		recorder := d.recorder(Options{}, maxWaitingBytes)
		defer recorder.Close()
		think(t, recorder.Start(Header{Bot: "Rex"}).Wrap(idle), 55)
		if r := must(parse(d.contents())); !r.Cut || r.Length < 55-20 || r.Header.Bot != "Rex" || r.Header.Build != ThisBuild() {
			t.Errorf("got %+v", r)
		}
		time.Sleep(time.Second) // the server has gone quiet
		if r := must(parse(d.contents())); r.Length != 55 {
			t.Errorf("got %d ticks", r.Length)
		}
	})
}

func TestTroubleStopsTheRecordingAndNotTheBot(t *testing.T) {
	const ticks, limit = 2000, 5000
	for want, trouble := range map[string]struct {
		room       int
		maxBytes   int64
		maxWaiting int64
	}{
		"no space left":            {room: limit, maxWaiting: maxWaitingBytes},
		"size limit of 5000 bytes": {maxBytes: limit, maxWaiting: maxWaitingBytes},
		"the disk is too slow":     {maxWaiting: limit / 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			d := &disk{room: trouble.room, stuck: make(chan struct{})}
			release := sync.OnceFunc(func() { close(d.stuck) })
			if trouble.maxWaiting == maxWaitingBytes {
				release()
			}
			recorder := d.recorder(Options{MaxBytes: trouble.maxBytes}, trouble.maxWaiting)
			began := time.Now()
			think(t, recorder.Start(Header{}).Wrap(idle), ticks)
			if release(); time.Since(began) != ticks*50*time.Millisecond {
				t.Errorf("%s: the bot was held up", want)
			}
			if err := recorder.Close(); err != nil || recorder.waiting.Load() != 0 {
				t.Errorf("%s: %d bytes still wait: %v", want, recorder.waiting.Load(), err)
			}
			r := must(parse(d.contents()))
			if r.Length < 100 || len(d.contents()) > limit || must(r.Compare(t.Context(), idle)) != nil {
				t.Errorf("%s: %d ticks in %d bytes", want, r.Length, len(d.contents()))
			}
			if r.Cut != (trouble.room > 0) || !r.Cut && !strings.Contains(r.Stopped, want) || strings.Count(d.log.String(), want) != 1 {
				t.Errorf("%s: cut %v, stopped %q, logged %s", want, r.Cut, r.Stopped, d.log.String())
			}
		})
	}
}

func TestADiskThatNeverAnswersDoesNotHoldUpTheExit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{stuck: make(chan struct{})}
		defer close(d.stuck)
		recorder := d.recorder(Options{}, maxWaitingBytes)
		think(t, recorder.Start(Header{}).Wrap(idle), 5)
		if err := recorder.Close(); !errors.Is(err, errSlowDisk) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAFleetOnAFullDiskWarnsOnlyAFewTimes(t *testing.T) {
	d := &disk{room: 1}
	recorder := d.recorder(Options{}, maxWaitingBytes)
	for range 100 {
		recorder.Start(Header{})
	}
	if err := recorder.Close(); err != nil || strings.Count(d.log.String(), "\n") != maxWarnings+1 {
		t.Errorf("%v; logged:\n%s", err, d.log.String())
	}
}

func TestAPanicIsRecordedAndPassedOn(t *testing.T) {
	faulty := mindFunc(func(batch *protocol.Batch) protocol.Command {
		if batch.Perception.Tick == 1 {
			panic("boom")
		}
		return idle(batch)
	})
	d := &disk{}
	recorder := d.recorder(Options{}, maxWaitingBytes)
	mind := recorder.Start(Header{}).Wrap(faulty)
	for tick := range int64(3) {
		if answer := Think(mind, &protocol.Batch{Perception: protocol.Perception{Tick: tick}}); (answer.Panic != nil) != (tick == 1) {
			t.Errorf("tick %d: got %+v", tick, answer)
		}
	}
	recorder.Close()
	r := must(parse(d.contents()))
	if mended := must(r.Compare(t.Context(), idle)); r.Length != 3 || must(r.Compare(t.Context(), faulty)) != nil || mended == nil || mended.Agreed != 1 {
		t.Errorf("got %d ticks, and %+v from a mended mind", r.Length, mended)
	}
}

func TestWhatTheFormatCannotHoldEndsTheRecordingCleanly(t *testing.T) {
	loop := protocol.Data{}
	loop["again"] = loop
	for want, self := range map[string]protocol.Entity{
		"holds a float32":   {Data: protocol.Data{"n": float32(1)}},
		"nested":            {Data: loop},
		"the limit is 4096": {Effects: make(protocol.Quantities, maxList+1)},
	} {
		d := &disk{}
		recorder := d.recorder(Options{}, maxWaitingBytes)
		mind := recorder.Start(Header{}).Wrap(idle)
		for _, self := range []protocol.Entity{{}, self, {}} {
			mind.Think(&protocol.Batch{Perception: protocol.Perception{Self: protocol.Self{Entity: self}}})
		}
		recorder.Close()
		if r := must(parse(d.contents())); r.Length != 1 || !strings.Contains(r.Stopped, want) {
			t.Errorf("got %d ticks and %q, want %q", r.Length, r.Stopped, want)
		}
	}
}

func TestAnyNameGetsAFileOfItsOwnInsideTheFolder(t *testing.T) {
	names := []string{"Rex", "Rex", "rex", "", "..", "../../up", `C:\x`, "NUL", "-rf", "a\x00\n\x1b\u202e\xff", "Žofie", strings.Repeat("é", 500)}
	dir := filepath.Join(t.TempDir(), "new", "folder")
	for range 2 { // as two processes would
		recorder := must(NewRecorder(Options{Dir: dir}))
		for _, name := range names {
			recorder.Start(Header{Bot: name})
		}
		recorder.Close()
	}
	plain, found := regexp.MustCompile(`^\d{8}-\d{6}-[\pL\d_-]{1,64}(\.\d+)?\.rec$`), map[string]int{}
	for _, file := range must(os.ReadDir(dir)) {
		if found[must(Open(filepath.Join(dir, file.Name()))).Header.Bot]++; !plain.MatchString(file.Name()) {
			t.Errorf("a file is named %q", file.Name())
		}
	}
	if len(must(os.ReadDir(dir))) != 2*len(names) || found["Rex"] != 4 || found["../../up"] != 2 {
		t.Errorf("got %v", found)
	}
}
