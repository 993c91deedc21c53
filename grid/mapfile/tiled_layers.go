package mapfile

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/textfile"
)

const (
	maxLayers = 1000
	maxTiles  = 8 * grid.MaxSide * grid.MaxSide // in all layers together
	farthest  = 1 << 24                         // pixels or tiles from Tiled's origin
)

// The top four bits of a tile value say how the tile is turned.
const (
	flippedAcross   = 1 << 31
	flippedDown     = 1 << 30
	flippedDiagonal = 1 << 29
	gidMask         = 1<<28 - 1
)

// layer is a group, a tile layer or an object layer, decoded.
type layer struct {
	name       string
	path       string // with the names of its groups, as in "level/walls"
	kind       string // in a user's words
	parent     *layer
	offset     grid.Vec // pixels, its groups' included
	properties properties
	blocks     []block
	objects    []rawObject
}

// block is a rectangle of tile values, row by row.
type block struct {
	area   image.Rectangle // in tiles
	values []uint32
}

var layerKinds = map[string]string{"tilelayer": "tile layer", "layer": "tile layer", "objectgroup": "object layer", "group": "group"}

func (l *layer) String() string { return l.kind + " " + textfile.Quote(l.path) }

// tiles yields the place and value, flip bits included, of each tile that l has.
func (l *layer) tiles() iter.Seq2[image.Point, uint32] {
	return func(yield func(image.Point, uint32) bool) {
		for _, b := range l.blocks {
			for i, value := range b.values {
				if value&gidMask != 0 && !yield(b.area.Min.Add(image.Pt(i%b.area.Dx(), i/b.area.Dx())), value) {
					return
				}
			}
		}
	}
}

// within reports whether l, or a group that holds it, passes the test.
func (l *layer) within(test func(*layer) bool) bool {
	return l != nil && (test(l) || l.parent.within(test))
}

// addLayers appends raws and all that they hold to t.layers, each group before its members.
func (t *tiledReader) addLayers(raws []rawLayer, parent *layer) error {
	for i := range raws {
		raw := &raws[i]
		l := &layer{
			name: strings.TrimSpace(raw.Name), kind: layerKinds[cmp.Or(raw.Type, raw.XMLName.Local)], parent: parent,
			offset: grid.Vec{X: raw.OffsetX, Y: raw.OffsetY}, properties: raw.Properties, objects: raw.Objects,
		}
		if l.kind == "" { // an image layer, or some other element
			continue
		}
		if l.path = l.name; parent != nil {
			l.path, l.offset = parent.path+"/"+l.name, l.offset.Add(parent.offset)
		}
		t.layers = append(t.layers, l)
		switch {
		case len(t.layers) > maxLayers:
			return t.at.Errorf("the map has more than the limit of %d layers", maxLayers)
		case len(l.path) > 1000:
			return t.at.Errorf("%s: the name, with those of its groups, is longer than the limit of 1000 bytes", l)
		case !(l.offset.Len() < farthest):
			return t.at.Errorf("%s: the offset is more than the limit of %d pixels", l, farthest)
		}
		if l.kind == "tile layer" {
			if err := t.decodeBlocks(l, raw); err != nil {
				return t.at.Errorf("%s: %w", l, err)
			}
		}
		if err := t.addLayers(raw.Layers, l); err != nil {
			return err
		}
	}
	return nil
}

func (t *tiledReader) decodeBlocks(l *layer, raw *rawLayer) error {
	data := raw.tileData
	if raw.XMLName.Local != "" {
		data = raw.XMLData
	}
	chunks := data.Chunks
	if len(chunks) == 0 && (!t.file.Infinite || !data.empty()) {
		chunks = []rawChunk{{
			X: raw.X, Y: raw.Y, Width: cmp.Or(raw.Width, t.file.Width), Height: cmp.Or(raw.Height, t.file.Height), encodedTiles: data.encodedTiles,
		}}
	}
	shift := image.Pt(int(math.Round(l.offset.X/t.tile.X)), int(math.Round(l.offset.Y/t.tile.Y)))
	for _, chunk := range chunks {
		values, err := t.decodeChunk(chunk, data)
		if err != nil && len(data.Chunks) > 0 {
			return fmt.Errorf("the chunk at %d, %d: %w", chunk.X, chunk.Y, err)
		} else if err != nil {
			return err
		}
		l.blocks = append(l.blocks, block{image.Rect(0, 0, chunk.Width, chunk.Height).Add(image.Pt(chunk.X, chunk.Y)).Add(shift), values})
	}
	return nil
}

func (t *tiledReader) decodeChunk(chunk rawChunk, data tileData) ([]uint32, error) {
	if min(chunk.Width, chunk.Height) < 1 || max(chunk.Width, chunk.Height) > grid.MaxSide {
		return nil, fmt.Errorf("it is %d by %d tiles; the limit is 1 to %d a side", chunk.Width, chunk.Height, grid.MaxSide)
	}
	if min(chunk.X, chunk.Y) < -farthest || max(chunk.X, chunk.Y) > farthest {
		return nil, fmt.Errorf("it lies more than the limit of %d tiles from the origin", farthest)
	}
	count := chunk.Width * chunk.Height
	if t.tileCount += count; t.tileCount > maxTiles {
		return nil, fmt.Errorf("the layers hold more than the limit of %d tiles together", maxTiles)
	}
	values, err := chunk.decode(data.Encoding, data.Compression, count)
	switch {
	case err != nil:
		return nil, err
	case len(values) > count:
		return nil, fmt.Errorf("the data goes past the limit of %d tiles that its size of %d by %d sets", count, chunk.Width, chunk.Height)
	case len(values) < count:
		return nil, fmt.Errorf("the data has %d tiles, but its size of %d by %d needs %d", len(values), chunk.Width, chunk.Height, count)
	}
	return values, nil
}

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
		if values = append(values, uint32(value)); len(values) > count {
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
