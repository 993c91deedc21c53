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
	// wakeBytes sends a bot's blocks to the disk ahead of the next beat.
	wakeBytes = 16 << 10
	// endBytes is kept free under the size limit, for the blocks' wrapping and the end.
	endBytes     = 256
	maxKeptBytes = 4 << 10 // of scratch memory, after a large tick
)

var errSlowDisk = errors.New("the disk is too slow")

// Tape is the recording of one bot.
type Tape struct {
	recorder *Recorder
	bot      string

	coder *coder // the bot's goroutine's; nil once the tape has ended

	mutex  sync.Mutex
	framer framer
	ticks  []byte // the open block's contents
	blocks []byte // closed, and waiting for the disk
	size   int64  // of all closed blocks
	ended  bool
	cause  error // of an early end

	file io.WriteCloser // the recorder's goroutine's, like path
	path string
}

// Wrap returns a mind that records next. It never waits for the disk.
func (t *Tape) Wrap(next client.Mind) client.Mind { return &tapedMind{t, next} }

// Close ends the recording. It returns at once; [Recorder.Close] waits for the disk.
func (t *Tape) Close() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.end(nil)
	return nil
}

type tapedMind struct {
	tape *Tape
	next client.Mind
}

func (m *tapedMind) Think(batch *protocol.Batch) (command protocol.Command) {
	t, c := m.tape, m.tape.coder
	if c == nil {
		return m.next.Think(batch)
	}
	c.rewind()
	c.batch(batch)
	panicked := true
	defer func() {
		c.answer(&command, &panicked)
		if !t.add(c.data[:c.at/8], c.err) {
			t.coder = nil
		} else if cap(c.data) > maxKeptBytes && c.at/8 < maxKeptBytes/2 {
			c.data = nil
		}
	}()
	command, panicked = m.next.Think(batch), false
	return command
}

// add takes a coded tick, and reports whether the recording goes on.
func (t *Tape) add(tick []byte, err error) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	r := t.recorder
	switch open := len(t.ticks) + len(tick); {
	case t.ended:
	case err != nil:
		t.end(err)
	case open > maxBlockBytes:
		t.end(fmt.Errorf("a tick takes more than the limit of %d bytes", maxBlockBytes))
	case t.size+int64(open)+endBytes > r.options.MaxBytes:
		t.end(fmt.Errorf("the file reached its size limit of %d bytes", r.options.MaxBytes))
	case r.waiting.Load() > r.maxWaiting:
		t.end(errSlowDisk)
	default:
		if t.ticks = append(t.ticks, tick...); open >= blockBytes {
			t.closeTicks()
		}
		if len(t.blocks) >= wakeBytes {
			r.wake()
		}
	}
	return !t.ended
}

// queue, closeTicks and end need the mutex.
func (t *Tape) queue(kind byte, contents []byte) {
	before := len(t.blocks)
	if t.size == 0 {
		t.blocks = t.framer.start(Version)
	}
	t.blocks = t.framer.block(t.blocks, kind, contents)
	t.size += int64(len(t.blocks) - before)
	t.recorder.waiting.Add(int64(len(t.blocks) - before))
}

func (t *Tape) closeTicks() {
	if len(t.ticks) > 0 {
		t.queue(blockTicks, t.ticks)
	}
	if t.ticks = t.ticks[:0]; cap(t.ticks) > maxKeptBytes {
		t.ticks = nil
	}
}

func (t *Tape) end(cause error) {
	if t.ended {
		return
	}
	var reason []byte
	if cause != nil {
		reason = []byte(cause.Error())
	}
	t.closeTicks()
	t.queue(blockEnd, reason[:min(len(reason), endBytes/2)])
	t.ended, t.cause = true, cause
	t.recorder.wake()
}

// take hands over the blocks that wait, and says whether they are the last.
func (t *Tape) take(withOpenBlock bool) (blocks []byte, last bool, cause error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if withOpenBlock {
		t.closeTicks()
	}
	blocks, t.blocks = t.blocks, nil
	return blocks, t.ended, t.cause
}

// abandon ends a tape whose file takes no more.
func (t *Tape) abandon() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.recorder.waiting.Add(-int64(len(t.blocks)))
	t.ended, t.ticks, t.blocks = true, nil, nil
}
