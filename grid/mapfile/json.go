package mapfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/squadmate/squadmate/internal/textfile"
	"github.com/squadmate/squadmate/internal/yamlfile"
)

// Limits of a JSON or XML file. Tiles are not counted as values.
const (
	maxValues  = 1_000_000
	maxNesting = 64
)

// decodeJSON fills target from a file, which must be within the limits.
func decodeJSON(file textfile.File, target any) error {
	if err := checkJSONLimits(file); err != nil {
		return err
	}
	err := json.Unmarshal([]byte(file.Text), target)
	if err != nil && strings.Contains(err.Error(), ".0") {
		reflect.ValueOf(target).Elem().SetZero()
		err = json.Unmarshal([]byte(wholeWithPoint.ReplaceAllString(file.Text, "$1  $2")), target)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return textfile.PosAt(file.Path, file.Text, int(syntax.Offset)-1).Errorf("this is not valid JSON: %w", err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return textfile.PosAt(file.Path, file.Text, int(wrong.Offset)-1).Errorf("%w", wrongType(wrong))
	}
	if err != nil {
		return textfile.Pos{File: file.Path}.Errorf("%w", err)
	}
	return nil
}

// wholeWithPoint matches a value such as 16.0, which exporters write for whole
// numbers. Two spaces in place of its ".0" keep the columns of errors right.
var wholeWithPoint = regexp.MustCompile(`(":\s*-?\d+)\.0(\s*[,}])`)

func wrongType(wrong *json.UnmarshalTypeError) error {
	wanted := map[reflect.Kind]string{
		reflect.Int: "a whole number", reflect.Uint32: "a whole number from 0 up", reflect.Float64: "a number",
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "a list",
	}
	return fmt.Errorf("%q must be %s, not this %s", wrong.Field, cmp.Or(wanted[wrong.Type.Kind()], "an object"), wrong.Value)
}

// checkJSONLimits scans a file before the decoder, which would allocate for every value.
func checkJSONLimits(file textfile.File) error {
	text, lastString := file.Text, ""
	values, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			start := i + 1
			for i = start; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			lastString = text[start:min(i, len(text))]
		case '[', '{':
			if end := endOfTiles(text[i:], lastString); end > 0 {
				i += end
			} else {
				depth++
			}
			lastString = ""
		case ']', '}':
			depth--
		case ',':
			values, lastString = values+1, ""
		}
		if err := checkSize(file, i, values, depth); err != nil {
			return err
		}
	}
	return nil
}

// endOfTiles returns the offset of the bracket that closes a layer's flat list of tiles, or 0.
func endOfTiles(text, key string) int {
	if key != "data" || text[0] != '[' {
		return 0
	}
	if end := strings.IndexAny(text[1:], `[]{"`) + 1; text[end] == ']' {
		return end
	}
	return 0
}

func checkSize(file textfile.File, offset, values, depth int) error {
	if values <= maxValues && depth <= maxNesting {
		return nil
	}
	at := textfile.PosAt(file.Path, file.Text, offset)
	if depth > maxNesting {
		return at.Errorf("the file is nested deeper than the limit of %d", maxNesting)
	}
	return at.Errorf("the file has more than the limit of %d values, apart from tiles", maxValues)
}

// jsonTree reads JSON into nodes, so that it is decoded as strictly as YAML
// is, and with the same errors.
type jsonTree struct {
	text    string
	decoder *json.Decoder
	offset  int          // in text, of pos
	pos     textfile.Pos // of the latest token
	values  int
}

func parseJSONTree(file textfile.File) (*yamlfile.Node, error) {
	if err := decodeJSON(file, new(json.RawMessage)); err != nil {
		return nil, err
	}
	tree := jsonTree{text: file.Text, decoder: json.NewDecoder(strings.NewReader(file.Text)), pos: textfile.Pos{File: file.Path, Line: 1, Column: 1}}
	tree.decoder.UseNumber()
	return tree.node()
}

// next returns the next token and moves pos to its first character.
func (t *jsonTree) next() (json.Token, error) {
	start := len(t.text) - len(strings.TrimLeft(t.text[t.decoder.InputOffset():], " \t\n,:"))
	passed := t.text[t.offset:start]
	if i := strings.LastIndexByte(passed, '\n'); i >= 0 {
		t.pos.Line, t.pos.Column, passed = t.pos.Line+strings.Count(passed, "\n"), 1, passed[i+1:]
	}
	t.offset, t.pos.Column = start, t.pos.Column+utf8.RuneCountInString(passed)
	return t.decoder.Token()
}

func (t *jsonTree) node() (*yamlfile.Node, error) {
	token, err := t.next()
	if err != nil {
		return nil, t.pos.Errorf("this is not valid JSON: %w", err)
	}
	if t.values++; t.values > maxValues {
		return nil, t.pos.Errorf("the file has more than the limit of %d values", maxValues)
	}
	n := &yamlfile.Node{Pos: t.pos}
	switch token {
	case nil:
		return n, nil
	case json.Delim('['):
		n.Kind, err = yamlfile.List, t.items(n)
	case json.Delim('{'):
		n.Kind, err = yamlfile.Map, t.entries(n)
	default:
		n.Kind, n.Text = yamlfile.Scalar, fmt.Sprint(token)
		return n, nil
	}
	if err == nil {
		_, err = t.next() // the closing bracket
	}
	return n, err
}

func (t *jsonTree) items(list *yamlfile.Node) error {
	for t.decoder.More() {
		item, err := t.node()
		if err != nil {
			return err
		}
		list.Items = append(list.Items, item)
	}
	return nil
}

func (t *jsonTree) entries(mapping *yamlfile.Node) error {
	seen := map[string]bool{}
	for t.decoder.More() {
		key, err := t.node()
		if err != nil {
			return err
		}
		if seen[key.Text] {
			return key.Errorf("duplicate key %s", textfile.Quote(key.Text))
		}
		seen[key.Text] = true
		value, err := t.node()
		if err != nil {
			return err
		}
		mapping.Entries = append(mapping.Entries, yamlfile.Entry{Key: key.Text, Pos: key.Pos, Value: value})
	}
	return nil
}
