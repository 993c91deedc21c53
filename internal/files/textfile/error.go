package textfile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pos is a place in a file. Lines and columns count characters from 1; 0 means unknown.
type Pos struct {
	File         string
	Line, Column int
}

// PosAt returns the place of a byte offset in text, the content of file.
func PosAt(file, text string, offset int) Pos {
	before := text[:min(max(offset, 0), len(text))]
	lastLine := before[strings.LastIndexByte(before, '\n')+1:]
	return Pos{File: file, Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(lastLine) + 1}
}

// String returns file:line:column, without the parts that are unknown.
func (p Pos) String() string {
	switch file := Printable(p.File); {
	case p.Line == 0:
		return file
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", file, p.Line)
	default:
		return fmt.Sprintf("%s:%d:%d", file, p.Line, p.Column)
	}
}

// Errorf returns an [*Error] at p. The format may use %w.
func (p Pos) Errorf(format string, args ...any) error {
	return &Error{Pos: p, Cause: fmt.Errorf(format, args...)}
}

// Error is a fault at a place in a file.
type Error struct {
	Pos   Pos
	Cause error
}

// Error returns "file:line:column: cause".
func (e *Error) Error() string {
	if e.Pos == (Pos{}) {
		return Printable(e.Cause.Error())
	}
	return e.Pos.String() + ": " + Printable(e.Cause.Error())
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Quote returns text from a file in quotes, cut short enough for a message.
func Quote(text string) string {
	const longest = 60 // characters
	count := 0
	for i := range text {
		count++
		if count > longest {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}

// Printable escapes the control characters in text, other than line feeds,
// so that it cannot control a terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// OneLine is [Printable] with line feeds escaped too, so that text cannot forge
// a line of output.
func OneLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }
