package mapfile

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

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
		t.pos.Line += strings.Count(passed, "\n")
		t.pos.Column = 1
		passed = passed[i+1:]
	}
	t.offset = start
	t.pos.Column += utf8.RuneCountInString(passed)
	return t.decoder.Token()
}

func (t *jsonTree) node() (*yamlfile.Node, error) {
	token, err := t.next()
	if err != nil {
		return nil, t.pos.Errorf("this is not valid JSON: %w", err)
	}
	t.values++
	if t.values > maxValues {
		return nil, t.pos.Errorf("the file has more than the limit of %d values", maxValues)
	}
	n := &yamlfile.Node{Pos: t.pos}
	switch token {
	case nil:
		return n, nil
	case json.Delim('['):
		n.Kind = yamlfile.List
		err = t.items(n)
	case json.Delim('{'):
		n.Kind = yamlfile.Map
		err = t.entries(n)
	default:
		n.Kind = yamlfile.Scalar
		n.Text = fmt.Sprint(token)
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
