// Package textfile reads the text files that users hand to the program, as
// their editors really save them, and names places in them for errors.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Read returns the [Decode]d text of the regular file at path, which may hold
// at most limit bytes. Errors name the path and never quote the content.
func Read(path string, limit int64) (string, error) {
	data, err := ReadBytes(path, limit)
	if err != nil {
		return "", err
	}
	return Decode(path, data)
}

// ReadBytes returns the bytes of the regular file at path, at most limit of
// them. The error for a missing file matches [fs.ErrNotExist].
func ReadBytes(path string, limit int64) ([]byte, error) {
	if path == "" {
		return nil, errors.New("the file name is empty")
	}
	data, err := readRegular(path, limit)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, &Error{Pos: Pos{File: path}, Cause: err}
	}
	return data, nil
}

func readRegular(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path) // before opening: a pipe with no writer would block for ever
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a directory, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("this is a device, pipe or socket, not a regular file")
	case info.Size() > limit:
		return nil, TooLarge(limit)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	}
	if int64(data.Len()) > limit {
		return nil, TooLarge(limit)
	}
	return data.Bytes(), nil
}

// TooLarge returns the cause to give for a file of more than limit bytes.
func TooLarge(limit int64) error {
	size := fmt.Sprintf("%d bytes", limit)
	switch {
	case limit%(1<<20) == 0:
		size = fmt.Sprintf("%d MiB", limit>>20)
	case limit%(1<<10) == 0:
		size = fmt.Sprintf("%d KiB", limit>>10)
	}
	return fmt.Errorf("the file is larger than the limit of %s", size)
}

// lineEnds includes the CR CR LF that comes of converting a file twice.
var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Decode returns the content of the file called name as UTF-8, with line feeds
// for line ends and no byte-order mark. It also reads UTF-16 and UTF-32.
// Anything else is refused by line and column.
func Decode(name string, data []byte) (string, error) {
	if wide := wideEncoding(data); wide != nil {
		var err error
		if data, err = wide.NewDecoder().Bytes(data); err != nil {
			return "", Pos{File: name}.Errorf("the text cannot be decoded: %w", err)
		}
	}
	text := strings.TrimLeft(string(data), "\ufeff")
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	if i := strings.IndexByte(text, 0); i >= 0 {
		return "", PosAt(name, text, i).Errorf("this is not a text file: it holds a zero byte")
	}
	if !utf8.ValidString(text) {
		return "", PosAt(name, text, firstInvalid(text)).Errorf("the text is not valid UTF-8; save the file as UTF-8")
	}
	return text, nil
}

// wideEncoding recognises UTF-16 and UTF-32 by a byte-order mark, and UTF-16
// also by two ASCII characters at the start. It returns nil for anything else.
func wideEncoding(data []byte) encoding.Encoding {
	begins := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	asciiFrom := func(i int) bool {
		return len(data) >= 4 && len(data)%2 == 0 && data[1-i] == 0 && data[3-i] == 0 &&
			isPlainASCII(data[i]) && isPlainASCII(data[i+2])
	}
	switch {
	case begins("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case begins("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case begins("\xff\xfe"), asciiFrom(0):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case begins("\xfe\xff"), asciiFrom(1):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func isPlainASCII(b byte) bool { return b >= ' ' && b <= '~' || b == '\t' || b == '\r' || b == '\n' }

func firstInvalid(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return len(text)
}
