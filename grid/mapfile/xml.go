package mapfile

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// decodeXML fills target from a file, which must be within the limits.
func decodeXML(file textfile.File, target any) error {
	source := xml.NewDecoder(strings.NewReader(file.Text))
	source.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	err := xml.NewTokenDecoder(&limitedTokens{source: source}).Decode(target)
	if err == nil {
		return nil
	}
	at := textfile.PosAt(file.Path, file.Text, int(source.InputOffset())-1)
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return at.Errorf("this is not valid XML: %s", syntax.Msg)
	}
	if number, ok := errors.AsType[*strconv.NumError](err); ok {
		return at.Errorf("%s is not a value that this element can have", textfile.Quote(number.Num))
	}
	if errors.Is(err, io.EOF) {
		return at.Errorf("the file holds neither XML nor JSON")
	}
	return at.Errorf("%w", err)
}

// limitedTokens is an [xml.TokenReader] that fails once there are too many elements, or they nest too deeply.
type limitedTokens struct {
	source   *xml.Decoder
	elements int
	open     []string // the enclosing elements, outermost first
}

func (l *limitedTokens) Token() (xml.Token, error) {
	token, err := l.source.Token()
	switch token := token.(type) {
	case xml.StartElement:
		if !l.isLayerTile(token.Name.Local) {
			l.elements++
		}
		if err := checkSize(l.elements, len(l.open)); err != nil {
			return nil, err
		}
		l.open = append(l.open, token.Name.Local)
	case xml.EndElement:
		l.open = l.open[:len(l.open)-1]
	}
	return token, err
}

// isLayerTile reports whether an element is one of a layer's tiles, which have a limit of their own.
func (l *limitedTokens) isLayerTile(name string) bool {
	if name != "tile" || len(l.open) == 0 {
		return false
	}
	parent := l.open[len(l.open)-1]
	return parent == "data" || parent == "chunk"
}
