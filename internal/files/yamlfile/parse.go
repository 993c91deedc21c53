package yamlfile

import (
	"errors"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// Limits of one file.
const (
	MaxBytes = 256 << 10
	MaxDepth = 32    // lists and maps inside each other
	MaxNodes = 10000 // values, with every alias expanded
)

// Load finds a built-in or a user's file as [textfile.Resolve] does, and parses it.
func Load(kind configs.Kind, nameOrPath, dir string) (*Node, textfile.File, error) {
	file, err := textfile.Resolve(kind, nameOrPath, dir, MaxBytes)
	if err != nil {
		return nil, file, err
	}
	root, err := Parse(file.Path, file.Text)
	return root, file, err
}

// Parse returns the tree of the one YAML document in text, the content of the
// file called name. Aliases and << keys are expanded. An empty file is null.
func Parse(name, text string) (root *Node, err error) {
	if len(text) > MaxBytes {
		return nil, Pos{File: name}.Errorf("%w", textfile.TooLarge(MaxBytes))
	}
	if text, err = textfile.Decode(name, []byte(text)); err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil { // the library panics on some inputs
			root = nil
			err = Pos{File: name}.Errorf("this is not valid YAML (%v)", cause)
		}
	}()
	b := builder{file: name, anchors: map[string]anchor{}}
	body, err := b.syntaxTree(text)
	if err != nil {
		return nil, err
	}
	root = b.node(body, Pos{File: name, Line: 1, Column: 1})
	if err := b.errs.Err(); err != nil {
		return nil, err
	}
	return root, nil
}

// syntaxTree returns the library's tree of the only document, or nil if it is empty.
func (b *builder) syntaxTree(text string) (ast.Node, error) {
	text = normaliseSpaces(text)
	tokens := lexer.Tokenize(text)
	if err := b.checkTokens(tokens); err != nil {
		return nil, err
	}
	if err := b.checkTabs(text, tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, b.syntaxError(err)
	}
	var body ast.Node
	for _, document := range file.Docs {
		if _, directive := document.Body.(*ast.DirectiveNode); directive || document.Body == nil {
			continue
		}
		if body != nil {
			return nil, secondDocument(b.pos(document.Body.GetToken()))
		}
		body = document.Body
	}
	return body, nil
}

// lineStart matches indentation, dashes and a plain key, with the spaces after them.
var lineStart = regexp.MustCompile(`^[ \x{a0}-]*([\w.-]+:[ \x{a0}]+)?`)

// normaliseSpaces removes blanks at the ends of lines, some of
// which the library refuses, and replaces the no-break spaces of text pasted from a web page.
func normaliseSpaces(text string) string {
	const noBreak = "\u00a0"
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.Contains(line, noBreak) {
			start := lineStart.FindString(line)
			line = strings.ReplaceAll(start, noBreak, " ") + line[len(start):]
		}
		lines[i] = strings.TrimRight(line, " \t"+noBreak)
	}
	return strings.Join(lines, "\n")
}

// checkTokens applies the limits before the parser, whose time grows with the
// square of the nesting, the keys and the documents.
func (b *builder) checkTokens(tokens token.Tokens) error {
	const maxDocumentMarks = 4 // "---" and "...", of which editors may leave an extra one
	var brackets, onLine, line, values, marks int
	for _, t := range tokens {
		if t.Position.Line != line {
			line = t.Position.Line
			onLine = 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.DocumentHeaderType, token.DocumentEndType:
			marks++
			if marks > maxDocumentMarks {
				return secondDocument(b.pos(t))
			}
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			values++
			if brackets == 0 {
				onLine++
			}
		}
		if brackets+onLine > MaxDepth+1 {
			return tooDeep(b.pos(t))
		}
		if values > MaxNodes {
			return tooMany(b.pos(t))
		}
	}
	return nil
}

// checkTabs refuses a line whose first token is indented by a tab, outside brackets.
func (b *builder) checkTabs(text string, tokens token.Tokens) error {
	lines := strings.Split(text, "\n")
	brackets, seen := 0, 0
	for _, t := range tokens {
		line := t.Position.Line
		inText := t.Prev != nil && (t.Prev.Type == token.LiteralType || t.Prev.Type == token.FoldedType)
		if line > seen && line <= len(lines) && brackets == 0 && t.Type != token.CommentType && !inText {
			content := strings.TrimLeft(lines[line-1], " \t")
			if i := strings.IndexByte(strings.TrimSuffix(lines[line-1], content), '\t'); i >= 0 && content != "" {
				return Pos{File: b.file, Line: line, Column: i + 1}.Errorf("this line is indented with a tab; YAML needs spaces")
			}
		}
		seen = max(seen, line)
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		}
	}
	return nil
}

func (b *builder) syntaxError(err error) error {
	syntax, ok := errors.AsType[yaml.Error](err)
	if !ok {
		return Pos{File: b.file}.Errorf("this is not valid YAML: %w", err)
	}
	cause := syntax.GetMessage()
	if strings.Contains(cause, "not allowed in this context") || strings.Contains(cause, "non-map value") {
		cause += `; check the indentation and the ": " after each key, and put text that holds ": " in quotes`
	}
	return b.pos(syntax.GetToken()).Errorf("this is not valid YAML: %s", cause)
}

func secondDocument(at Pos) error { return at.Errorf("this is a second document; a file holds one") }

func tooDeep(at Pos) error {
	return at.Errorf("lists and maps are nested deeper than the limit of %d", MaxDepth)
}

func tooMany(at Pos) error {
	return at.Errorf("the file has more than the limit of %d values, counting what aliases repeat", MaxNodes)
}
