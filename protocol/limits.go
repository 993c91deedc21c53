package protocol

import (
	"fmt"
	"strconv"
)

// The limits of the wire. Both codecs refuse to read or write more.
const (
	MaxServerFrame = 8 << 20  // bytes in a frame from a server
	MaxClientFrame = 64 << 10 // bytes in a frame from a client
	MaxEntries     = 4096     // in a list or a map
	MaxName        = 64       // bytes in a name, or in a word such as a kind or an item
	MaxText        = 512      // bytes in a line of speech or an error's message

	MaxSignalValues = 64 // in a command's signal, counting those within its lists and maps

	maxToken      = 8192    // bytes in a token or a resume key
	maxNesting    = 16      // lists and maps within each other, counting the frame's own
	maxDataValues = 1 << 16 // in all the data of one frame: a byte of it can cost a hundred in memory
	maxWhole      = 1 << 53 // above this, a float64 skips whole numbers

	maxRadiusInCells = 64 // of a body, which bounds the cells that a collision test looks at
	maxAbilities     = 64 // in the rules; a bot weighs each of them in a fight
)

// FormatError says why a frame cannot be read, or a message cannot be written.
type FormatError struct {
	Path    string // such as perception.seen[2].pos; empty for the frame as a whole
	Problem string // continues the sentence that the path begins: "is missing"
}

// Error returns the place and the problem as a sentence.
func (e *FormatError) Error() string {
	if e.Path == "" {
		return "the frame " + e.Problem
	}
	return e.Path + " " + e.Problem
}

func problem(format string, args ...any) *FormatError {
	return &FormatError{Problem: fmt.Sprintf(format, args...)}
}

// under puts key in front of the path. A peer's key is shortened and quoted
// unless it is a plain word, because errors end up in logs.
func (e *FormatError) under(key string) *FormatError {
	key = key[:min(len(key), MaxName)]
	if quoted := strconv.Quote(key); key == "" || len(quoted) != len(key)+2 {
		key = quoted
	}
	return e.prefix(key)
}

// at puts a list index in front of the path.
func (e *FormatError) at(index int) *FormatError { return e.prefix("[" + strconv.Itoa(index) + "]") }

func (e *FormatError) prefix(step string) *FormatError {
	if e.Path != "" && e.Path[0] != '[' {
		step += "."
	}
	e.Path = step + e.Path
	return e
}

func tooManyEntries[N int | int64](count N) *FormatError {
	return problem("has %d entries; the limit is %d", count, MaxEntries)
}

func tooManyBytes(count, limit int) *FormatError {
	return problem("has %d bytes; the limit is %d", count, limit)
}

func tooDeep() *FormatError {
	return problem("is nested too deeply; the limit is %d levels", maxNesting)
}
