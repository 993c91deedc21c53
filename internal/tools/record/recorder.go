package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// DefaultMaxBytes is the size at which a file ends.
	DefaultMaxBytes = 100_000_000

	beat            = time.Second // between writes, and so about the most that a crash loses
	maxWaitingBytes = 32 << 20    // for the disk, from all bots; past it, recordings stop
	closeTimeout    = 5 * time.Second
	maxWarnings     = 10 // later ones are logged at the debug level
)

// Options say where and how much to record.
type Options struct {
	Dir      string       // made if it is missing
	MaxBytes int64        // in one file; 0 is DefaultMaxBytes
	Logger   *slog.Logger // hears why a recording stops; may be nil
}

// Recorder writes the tapes of any number of bots from one goroutine.
type Recorder struct {
	options    Options
	create     func(bot string) (file io.WriteCloser, path string, err error)
	maxWaiting int64
	waiting    atomic.Int64 // bytes
	woken      chan struct{}
	closing    chan struct{}
	done       chan struct{}
	warnings   int

	mutex   sync.Mutex
	started []*Tape // since the goroutine last looked
}

// NewRecorder makes sure that the folder takes files. The caller must close the result.
func NewRecorder(options Options) (*Recorder, error) {
	folder, err := openFolder(options.Dir, time.Now())
	if err != nil {
		return nil, err
	}
	return newRecorder(options, folder.create, maxWaitingBytes), nil
}

func newRecorder(options Options, create func(string) (io.WriteCloser, string, error), maxWaiting int64) *Recorder {
	options.MaxBytes = cmp.Or(options.MaxBytes, DefaultMaxBytes)
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	ThisBuild() // reads a file, which no bot should wait for
	r := &Recorder{
		options: options, create: create, maxWaiting: maxWaiting,
		woken: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{}),
	}
	go r.run()
	return r
}

// Start begins a bot's recording, without touching the disk. Any goroutine may call it.
func (r *Recorder) Start(header Header) *Tape {
	header.Build, header.Started = ThisBuild(), time.Now().UTC().Truncate(time.Second)
	t := &Tape{recorder: r, bot: header.Bot, coder: new(coder)}
	if r.waiting.Load() > r.maxWaiting {
		r.options.Logger.Warn("the bot is not recorded", "bot", header.Bot, "reason", errSlowDisk)
		t.ended = true
		return t
	}
	contents, err := json.Marshal(header)
	if t.queue(blockHeader, contents); err != nil {
		t.end(err)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.started = append(r.started, t)
	r.wake()
	return t
}

// Close ends every tape, and waits a few seconds at most for the disk to take
// the rest. It must be called once, after the last Start.
func (r *Recorder) Close() error {
	close(r.closing)
	select {
	case <-r.done:
		return nil
	case <-time.After(closeTimeout):
		return fmt.Errorf("%w: %d bytes were still not written after %v", errSlowDisk, r.waiting.Load(), closeTimeout)
	}
}

func (r *Recorder) wake() {
	select {
	case r.woken <- struct{}{}:
	default:
	}
}

func (r *Recorder) run() {
	defer close(r.done)
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	var tapes []*Tape
	for closing := false; !closing; {
		onBeat := false
		select {
		case <-r.woken:
		case <-ticker.C:
			onBeat = true
		case <-r.closing:
			closing = true
		}
		r.mutex.Lock()
		tapes, r.started = append(tapes, r.started...), nil
		r.mutex.Unlock()
		tapes = slices.DeleteFunc(tapes, func(t *Tape) bool {
			if closing {
				t.Close()
			}
			return r.save(t, onBeat)
		})
	}
}

// save writes what waits of a tape, and reports whether the tape is finished.
func (r *Recorder) save(t *Tape, withOpenBlock bool) bool {
	blocks, last, cause := t.take(withOpenBlock)
	var err error
	if t.file == nil {
		t.file, t.path, err = r.create(t.bot)
	}
	if err == nil && len(blocks) > 0 {
		_, err = t.file.Write(blocks)
	}
	r.waiting.Add(-int64(len(blocks)))
	if err == nil && !last {
		return false
	}
	t.abandon()
	if t.file != nil {
		err = cmp.Or(err, t.file.Close())
	}
	if err = cmp.Or(err, cause); err != nil {
		r.warn(t, err)
	}
	return true
}

// warn keeps a full disk under a thousand bots from flooding the log.
func (r *Recorder) warn(t *Tape, reason error) {
	log := r.options.Logger.Warn
	if r.warnings++; r.warnings > maxWarnings {
		log = r.options.Logger.Debug
	}
	log("recording stopped; the bot plays on", "bot", t.bot, "file", t.path, "reason", reason)
	if r.warnings == maxWarnings {
		log("further recordings that stop are logged only at the debug level")
	}
}
