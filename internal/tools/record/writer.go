package record

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// blockBytes closes a block early, which bounds what a cut within it loses.
	blockBytes = 2 << 10
	// wakeBytes sends a bot's blocks to the disk before the next flush is due.
	wakeBytes = 16 << 10
	// endBytes is kept free under the size limit, for the blocks' framing and the end block.
	endBytes     = 256
	maxKeptBytes = 4 << 10 // of scratch memory, after a large tick
)

var errSlowDisk = errors.New("the disk is too slow")

// Writer makes the recording of one bot.
type Writer struct {
	recorder *Recorder
	bot      string

	coder *coder // used only by the bot's goroutine; nil once the recording has ended

	mutex  sync.Mutex
	framer framer
	ticks  []byte // the open block's contents
	blocks []byte // closed, and waiting for the disk
	size   int64  // of all closed blocks
	ended  bool
	cause  error // of an early end

	file io.WriteCloser // used only by the recorder's goroutine, as is path
	path string
}

// Wrap returns a mind that records next. It never waits for the disk.
func (w *Writer) Wrap(next client.Mind) client.Mind { return &recordedMind{w, next} }

// Close ends the recording. It returns at once; [Recorder.Close] waits for the disk.
func (w *Writer) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.end(nil)
	return nil
}

type recordedMind struct {
	writer *Writer
	next   client.Mind
}

func (m *recordedMind) Think(batch *protocol.Batch) (command protocol.Command) {
	w := m.writer
	c := w.coder
	if c == nil {
		return m.next.Think(batch)
	}
	c.rewind()
	c.batch(batch)
	panicked := true
	defer func() {
		c.answer(&command, &panicked)
		if !w.add(c.data[:c.at/8], c.err) {
			w.coder = nil
		} else if cap(c.data) > maxKeptBytes && c.at/8 < maxKeptBytes/2 {
			c.data = nil
		}
	}()
	command = m.next.Think(batch)
	panicked = false
	return command
}

// add takes a coded tick, and reports whether the recording goes on.
func (w *Writer) add(tick []byte, err error) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	r := w.recorder
	switch open := len(w.ticks) + len(tick); {
	case w.ended:
	case err != nil:
		w.end(err)
	case open > maxBlockBytes:
		w.end(fmt.Errorf("a tick takes more than the limit of %d bytes", maxBlockBytes))
	case w.size+int64(open)+endBytes > r.options.MaxBytes:
		w.end(fmt.Errorf("the file reached its size limit of %d bytes", r.options.MaxBytes))
	case r.waiting.Load() > r.maxWaiting:
		w.end(errSlowDisk)
	default:
		w.ticks = append(w.ticks, tick...)
		if open >= blockBytes {
			w.closeTicks()
		}
		if len(w.blocks) >= wakeBytes {
			r.wake()
		}
	}
	return !w.ended
}

// queue, closeTicks and end need the mutex.
func (w *Writer) queue(kind byte, contents []byte) {
	before := len(w.blocks)
	if w.size == 0 {
		w.blocks = w.framer.start(Version)
	}
	w.blocks = w.framer.block(w.blocks, kind, contents)
	w.size += int64(len(w.blocks) - before)
	w.recorder.waiting.Add(int64(len(w.blocks) - before))
}

func (w *Writer) closeTicks() {
	if len(w.ticks) > 0 {
		w.queue(blockTicks, w.ticks)
	}
	w.ticks = w.ticks[:0]
	if cap(w.ticks) > maxKeptBytes {
		w.ticks = nil
	}
}

func (w *Writer) end(cause error) {
	if w.ended {
		return
	}
	var reason []byte
	if cause != nil {
		reason = []byte(cause.Error())
	}
	w.closeTicks()
	w.queue(blockEnd, reason[:min(len(reason), endBytes/2)])
	w.ended = true
	w.cause = cause
	w.recorder.wake()
}

// take hands over the blocks that wait, and says whether they are the last.
func (w *Writer) take(withOpenBlock bool) (blocks []byte, last bool, cause error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if withOpenBlock {
		w.closeTicks()
	}
	blocks, w.blocks = w.blocks, nil
	return blocks, w.ended, w.cause
}

// abandon ends a recording and drops what has not been written.
func (w *Writer) abandon() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.recorder.waiting.Add(-int64(len(w.blocks)))
	w.ended = true
	w.ticks, w.blocks = nil, nil
}
