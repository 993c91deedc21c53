package record

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
)

// Version is the version of the format that this build writes, and the newest that it reads.
const Version = 2

// magic starts every file. The line ending reveals a file that was copied as text.
const (
	magicName = "SQUADREC"
	magic     = magicName + "\r\n"
)

// The kinds of block, in the order that a file has them.
const (
	blockHeader = 'H'
	blockTicks  = 'T'
	blockEnd    = 'E'
)

const maxBlockBytes = 16 << 20

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// framer wraps contents in blocks. Each checksum covers all that came before
// it, so a block cannot go missing or change places unnoticed.
type framer struct{ sum uint32 }

func (f *framer) checked(file, part []byte) []byte {
	f.sum = crc32.Update(f.sum, castagnoli, part)
	return binary.LittleEndian.AppendUint32(append(file, part...), f.sum)
}

func (f *framer) start(version uint16) []byte {
	return f.checked(nil, binary.LittleEndian.AppendUint16([]byte(magic), version))
}

// block gives the length a checksum of its own, so that a damaged one cannot pass for a cut.
func (f *framer) block(file []byte, kind byte, contents []byte) []byte {
	file = f.checked(file, binary.LittleEndian.AppendUint32([]byte{kind}, uint32(len(contents))))
	return f.checked(file, contents)
}

// errCut says that a file stops short of its end block.
var errCut = errors.New("is cut off")

// blockReader undoes a [framer]. Its errors continue a sentence that begins with the file's name.
type blockReader struct {
	in      *bufio.Reader
	version uint16
	sum     uint32
	offset  int64 // of the next byte
	start   int64 // of the newest block
	buffer  []byte
}

func (r *blockReader) damaged(format string, args ...any) error {
	return fmt.Errorf("is damaged in the block at byte %d: %w", r.start, fmt.Errorf(format, args...))
}

func (r *blockReader) open() error {
	first, err := r.in.Peek(len(magic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return fmt.Errorf("cannot be read: %w", err)
	case len(first) == 0:
		return errors.New("is empty")
	case len(first) < len(magicName) || string(first[:len(magicName)]) != magicName:
		return errors.New("is not a recording: it does not start with " + magicName)
	case string(first) != magic[:len(first)]:
		return errors.New("is damaged at its start, as happens when a file is copied as text")
	}
	start, err := r.checked(len(magic) + 2)
	if err != nil {
		return err
	}
	r.version = binary.LittleEndian.Uint16(start[len(magic):])
	switch {
	case r.version > Version:
		return fmt.Errorf("is a recording of version %d, and this build reads up to version %d; use a newer Squadmate", r.version, Version)
	case r.version == 0:
		return r.damaged("there is no version 0")
	}
	return nil
}

// next returns a block, whose contents last until the next call.
func (r *blockReader) next() (kind byte, contents []byte, err error) {
	r.start = r.offset
	head, err := r.checked(5)
	if err != nil {
		return 0, nil, err
	}
	kind, length := head[0], binary.LittleEndian.Uint32(head[1:])
	if length > maxBlockBytes {
		return 0, nil, r.damaged("it has %d bytes; the limit is %d", length, maxBlockBytes)
	}
	contents, err = r.checked(int(length))
	return kind, contents, err
}

func (r *blockReader) checked(length int) ([]byte, error) {
	r.buffer = slices.Grow(r.buffer[:0], length+4)[:length+4]
	if _, err := io.ReadFull(r.in, r.buffer); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errCut
	} else if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	r.offset += int64(len(r.buffer))
	part, stored := r.buffer[:length], binary.LittleEndian.Uint32(r.buffer[length:])
	r.sum = crc32.Update(r.sum, castagnoli, part)
	if r.sum == stored {
		return part, nil
	}
	// After a power cut, a file can have its full length with zeros for what was never stored.
	if stored == 0 && r.onlyZerosRemain() {
		return nil, errCut
	}
	return nil, r.damaged("its checksum is wrong")
}

func (r *blockReader) onlyZerosRemain() bool {
	for {
		if b, err := r.in.ReadByte(); err != nil || b != 0 {
			return errors.Is(err, io.EOF)
		}
	}
}
