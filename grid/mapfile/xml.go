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
	if err := checkXMLLimits(file); err != nil {
		return err
	}
	decoder := xml.NewDecoder(strings.NewReader(file.Text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	err := decoder.Decode(target)
	if err == nil {
		return nil
	}
	at := textfile.PosAt(file.Path, file.Text, int(decoder.InputOffset())-1)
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

// checkXMLLimits counts elements and their nesting before the decoder allocates for them.
func checkXMLLimits(file textfile.File) error {
	elements, depth, inData := 0, 0, false
	for offset := 0; ; offset++ {
		next := strings.IndexByte(file.Text[offset:], '<')
		if next < 0 {
			return nil
		}
		offset += next
		tag := file.Text[offset+1:]
		end := strings.IndexAny(tag, "<>")
		switch {
		case end <= 0 || tag[0] == '?' || tag[0] == '!':
		case tag[0] == '/':
			depth, inData = max(depth-1, 0), false
		case tag[end-1] != '/':
			depth, elements, inData = depth+1, elements+1, strings.HasPrefix(tag, "data") || strings.HasPrefix(tag, "chunk")
		case !inData || !strings.HasPrefix(tag, "tile"):
			elements++
		}
		if err := checkSize(file, offset, elements, depth); err != nil {
			return err
		}
	}
}
