package record

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/squadmate/squadmate/protocol"
)

// Tick is a mind's input and command in one tick. It may be kept, and must not be changed.
type Tick struct {
	Batch    protocol.Batch
	Command  protocol.Command
	Panicked bool // so there was no command
	World    int  // counts the welcomes so far; tick numbers can start again at each
}

// Recording is a file that has been read to its end and found undamaged.
type Recording struct {
	Path    string
	Header  Header // zero if the file is cut off within it
	Length  int    // ticks
	Worlds  int
	Cut     bool   // the file has no end: its writer crashed, found the disk full, or is still at work
	Stopped string // why recording ended before the bot did, if it did

	open func() (io.ReadCloser, error)
}

// Open checks the whole file, in memory that does not grow with its length.
// A file that is cut off is no error, and holds the ticks before the cut.
func Open(path string) (*Recording, error) {
	return scan(path, func() (io.ReadCloser, error) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s is a folder; name one of the %s files in it", path, Extension)
		} else if err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a plain file; a recording is read more than once", path)
		}
		return os.Open(path)
	})
}

func scan(path string, open func() (io.ReadCloser, error)) (*Recording, error) {
	file, err := open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := &Recording{Path: path, open: open}
	in := newTickReader(file)
	r.Header, err = in.header()
	for err == nil {
		if _, err = in.next(); err == nil {
			r.Length++
		}
	}
	r.Worlds = in.worlds
	r.Stopped = in.stopped
	r.Cut = errors.Is(err, errCut)
	if !r.Cut && !errors.Is(err, errEnd) {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return r, nil
}

// Ticks yields the ticks that [Open] found, from the first each time that it is
// ranged over. It gives an error, and ends, only if the file has changed since.
func (r *Recording) Ticks() iter.Seq2[*Tick, error] {
	return func(yield func(*Tick, error) bool) {
		if r.Length == 0 {
			return
		}
		file, err := r.open()
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		in := newTickReader(file)
		_, err = in.header()
		for i := 0; i < r.Length && err == nil; i++ {
			var tick *Tick
			if tick, err = in.next(); err == nil && !yield(tick, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, fmt.Errorf("%s has changed since it was opened: it %w", r.Path, err))
		}
	}
}

// Batches is [Recording.Ticks] without the commands.
func (r *Recording) Batches() iter.Seq2[*protocol.Batch, error] {
	return func(yield func(*protocol.Batch, error) bool) {
		for tick, err := range r.Ticks() {
			if err != nil {
				yield(nil, err)
			} else if !yield(&tick.Batch, nil) {
				return
			}
		}
	}
}

var errEnd = errors.New("has no more ticks")

type tickReader struct {
	blocks  blockReader
	coder   coder
	worlds  int
	stopped string
}

func newTickReader(file io.Reader) *tickReader {
	return &tickReader{blocks: blockReader{in: bufio.NewReader(file)}, coder: coder{reading: true}}
}

func (r *tickReader) header() (header Header, err error) {
	if err := r.blocks.open(); err != nil {
		return Header{}, err
	}
	r.coder.version1 = r.blocks.version == 1
	kind, contents, err := r.blocks.next()
	if err != nil {
		return Header{}, err
	}
	if kind != blockHeader {
		return Header{}, r.blocks.damaged("the header is missing")
	}
	if err := json.Unmarshal(contents, &header); err != nil {
		return Header{}, r.blocks.damaged("the header: %w", err)
	}
	return header, nil
}

func (r *tickReader) next() (*Tick, error) {
	c := &r.coder
	for c.at == 8*len(c.data) {
		kind, contents, err := r.blocks.next()
		switch {
		case err != nil:
			return nil, err
		case kind == blockTicks:
			c.data, c.at = contents, 0
		case kind != blockEnd:
			return nil, r.blocks.damaged("it is of an unknown kind")
		default:
			r.stopped = string(contents)
			if _, err := r.blocks.in.ReadByte(); err == nil {
				return nil, fmt.Errorf("is damaged: there is more after its end, at byte %d", r.blocks.offset)
			}
			return nil, errEnd
		}
	}
	tick := new(Tick)
	c.batch(&tick.Batch)
	c.answer(&tick.Command, &tick.Panicked)
	if c.err != nil {
		return nil, r.blocks.damaged("%w", c.err)
	}
	if tick.Batch.Welcome != nil {
		r.worlds++
	}
	tick.World = r.worlds
	return tick, nil
}
