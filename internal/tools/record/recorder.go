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

	flushInterval   = time.Second // between writes, and so about the most that a crash loses
	maxWaitingBytes = 32 << 20    // for the disk, from all bots; past it, recordings stop
	closeTimeout    = 5 * time.Second
	maxWarnings     = 10 // later ones are logged at the debug level
)

// Options say where and how much to record.
type Options struct {
	Dir      string       // made if it is missing
	MaxBytes int64        // in one file; 0 is DefaultMaxBytes
	Logger   *slog.Logger // is told why a recording stops; may be nil
}

// Recorder saves the recordings of any number of bots from one goroutine.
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
	started []*Writer // since the goroutine last looked
}

// NewRecorder makes sure that files can be made in the folder. The caller must close the result.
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
func (r *Recorder) Start(header Header) *Writer {
	header.Build = ThisBuild()
	header.Started = time.Now().UTC().Truncate(time.Second)
	w := &Writer{recorder: r, bot: header.Bot, coder: new(coder)}
	if r.waiting.Load() > r.maxWaiting {
		r.options.Logger.Warn("the bot is not recorded", "bot", header.Bot, "reason", errSlowDisk)
		w.ended = true
		return w
	}
	contents, err := json.Marshal(header)
	w.queue(blockHeader, contents)
	if err != nil {
		w.end(err)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.started = append(r.started, w)
	r.wake()
	return w
}

// Close ends every recording, and waits a few seconds at most for the disk to take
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
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	var writers []*Writer
	for closing := false; !closing; {
		flushDue := false
		select {
		case <-r.woken:
		case <-ticker.C:
			flushDue = true
		case <-r.closing:
			closing = true
		}
		r.mutex.Lock()
		writers = append(writers, r.started...)
		r.started = nil
		r.mutex.Unlock()
		writers = slices.DeleteFunc(writers, func(w *Writer) bool {
			if closing {
				w.Close()
			}
			return r.save(w, flushDue)
		})
	}
}

// save writes the blocks that w has ready, and reports whether its recording is finished.
func (r *Recorder) save(w *Writer, withOpenBlock bool) bool {
	blocks, last, cause := w.take(withOpenBlock)
	var err error
	if w.file == nil {
		w.file, w.path, err = r.create(w.bot)
	}
	if err == nil && len(blocks) > 0 {
		_, err = w.file.Write(blocks)
	}
	r.waiting.Add(-int64(len(blocks)))
	if err == nil && !last {
		return false
	}
	w.abandon()
	if w.file != nil {
		err = cmp.Or(err, w.file.Close())
	}
	if err = cmp.Or(err, cause); err != nil {
		r.warn(w, err)
	}
	return true
}

// warn keeps a full disk under a thousand bots from flooding the log.
func (r *Recorder) warn(w *Writer, reason error) {
	log := r.options.Logger.Warn
	r.warnings++
	if r.warnings > maxWarnings {
		log = r.options.Logger.Debug
	}
	log("recording stopped; the bot plays on", "bot", w.bot, "file", w.path, "reason", reason)
	if r.warnings == maxWarnings {
		log("further recordings that stop are logged only at the debug level")
	}
}
