package mapfile

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

func (e *encodedTiles) empty() bool {
	return len(e.Elements) == 0 && strings.Trim(e.Text+string(e.JSON), "[]\" \t\n") == ""
}

// decode returns the tile values, but stops soon after the count that is expected.
func (e *encodedTiles) decode(encoding, compression string, count int) ([]uint32, error) {
	text := e.Text
	switch {
	case bytes.HasPrefix(e.JSON, []byte("[")):
		return decodeCSV(string(e.JSON[1:len(e.JSON)-1]), count)
	case len(e.JSON) > 0:
		if err := json.Unmarshal(e.JSON, &text); err != nil {
			return nil, errors.New("the data must be a list of numbers or a base64 string")
		}
		encoding = cmp.Or(encoding, "base64")
	}
	switch strings.ToLower(encoding) {
	case "csv":
		return decodeCSV(text, count)
	case "base64":
		return decodeBase64(text, compression, count)
	case "":
		values := make([]uint32, len(e.Elements))
		for i, element := range e.Elements {
			values[i] = element.GID
		}
		return values, nil
	}
	return nil, fmt.Errorf("unknown encoding %s; choose from csv, base64", textfile.Quote(encoding))
}

func decodeCSV(text string, count int) ([]uint32, error) {
	values := make([]uint32, 0, min(count, len(text)))
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r <= ' ' }) {
		// Some exporters write a flipped tile as a signed number.
		value, err := strconv.ParseInt(strings.TrimSuffix(field, ".0"), 10, 64)
		if err != nil || value > math.MaxUint32 || value < math.MinInt32 || value == -1 {
			return nil, fmt.Errorf("tile %d is %s, which is not a tile value", len(values)+1, textfile.Quote(field))
		}
		values = append(values, uint32(value))
		if len(values) > count {
			break
		}
	}
	return values, nil
}

func decodeBase64(text, compression string, count int) ([]uint32, error) {
	compact := strings.Map(func(r rune) rune {
		if r <= ' ' || r == '=' {
			return -1
		}
		return r
	}, text)
	data, err := base64.RawStdEncoding.DecodeString(compact)
	if err != nil {
		return nil, fmt.Errorf("the data is damaged: %w", err)
	}
	if data, err = decompress(data, compression, 4*(count+1)); err != nil {
		return nil, err
	}
	if len(data)%4 != 0 {
		return nil, fmt.Errorf("the data has %d bytes, which is not four for each tile", len(data))
	}
	values := make([]uint32, len(data)/4)
	for i := range values {
		values[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return values, nil
}

// decompress returns no more than the first limit bytes.
func decompress(data []byte, compression string, limit int) ([]byte, error) {
	var reader io.ReadCloser
	var err error
	switch source := bytes.NewReader(data); strings.ToLower(compression) {
	case "", "none":
		return data[:min(len(data), limit)], nil
	case "zlib":
		reader, err = zlib.NewReader(source)
	case "gzip":
		reader, err = gzip.NewReader(source)
	case "zstd":
		var decoder *zstd.Decoder
		decoder, err = zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxMemory(maxFileBytes))
		if err == nil {
			reader = decoder.IOReadCloser()
		}
	default:
		return nil, fmt.Errorf("unknown compression %s; choose from zlib, gzip, zstd", textfile.Quote(compression))
	}
	if err == nil {
		defer reader.Close()
		data, err = io.ReadAll(io.LimitReader(reader, int64(limit)))
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return nil, fmt.Errorf("the zstd data needs more than the limit of %d MiB", maxFileBytes>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("the %s data is damaged: %w", compression, err)
	}
	return data, nil
}
