package yamlfile

import (
	"maps"
	"slices"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// builder turns the library's syntax tree into nodes.
type builder struct {
	file    string
	anchors map[string]anchor
	errs    Errors

	nodes          int // so far, with aliases expanded
	depth, deepest int
	overLimit      bool
}

// anchor is a named value, with the size and nesting that each alias of it adds.
type anchor struct {
	node         *Node
	nodes, depth int
}

func (b *builder) pos(t *token.Token) Pos {
	if t == nil || t.Position == nil {
		return Pos{File: b.file}
	}
	return Pos{File: b.file, Line: t.Position.Line, Column: max(t.Position.Column, 1)}
}

// grow counts nodes that reach depth levels below the current one, and reports
// whether the file is still within its limits.
func (b *builder) grow(at Pos, nodes, depth int) bool {
	b.nodes += nodes
	b.deepest = max(b.deepest, b.depth+depth)
	switch {
	case b.overLimit, len(b.errs) >= maxShownErrors:
		b.overLimit = true
	case b.nodes > MaxNodes:
		b.errs.Add(tooMany(at))
		b.overLimit = true
	case b.deepest > MaxDepth:
		b.errs.Add(tooDeep(at))
		b.overLimit = true
	}
	return !b.overLimit
}

// node converts source. A null is placed at owner, the key or dash that it follows.
func (b *builder) node(source ast.Node, owner Pos) *Node {
	null := &Node{Pos: owner}
	if source == nil || !b.grow(owner, 1, 0) {
		return null
	}
	at := b.pos(source.GetToken())
	switch source := source.(type) {
	case *ast.NullNode, *ast.CommentGroupNode:
		return null
	case *ast.MappingNode:
		if !source.IsFlowStyle && len(source.Values) > 0 {
			at = b.pos(source.Values[0].Key.GetToken())
		}
		return b.mapping(source.Values, at)
	case *ast.MappingValueNode:
		return b.mapping([]*ast.MappingValueNode{source}, b.pos(source.Key.GetToken()))
	case *ast.MappingKeyNode:
		return b.node(source.Value, at)
	case *ast.SequenceNode:
		return b.list(source.Values, at)
	case *ast.AnchorNode:
		return b.anchor(source, at)
	case *ast.AliasNode:
		return b.alias(source.Value.GetToken().Value, at)
	case *ast.TagNode:
		return b.tagged(source, at)
	case *ast.LiteralNode:
		return &Node{Kind: Scalar, Pos: at, Text: source.Value.Value, Quoted: true}
	}
	t := source.GetToken()
	return &Node{Kind: Scalar, Pos: at, Text: t.Value, Quoted: t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType}
}

func (b *builder) list(items []ast.Node, at Pos) *Node {
	b.depth++
	defer func() { b.depth-- }()
	list := &Node{Kind: List, Pos: at}
	for _, item := range items {
		list.Items = append(list.Items, b.node(item, b.pos(item.GetToken())))
	}
	return list
}

func (b *builder) mapping(pairs []*ast.MappingValueNode, at Pos) *Node {
	b.depth++
	defer func() { b.depth-- }()
	mapping := &Node{Kind: Map, Pos: at}
	lines := map[string]int{}
	var inherited []*Node
	for _, pair := range pairs {
		keyPos := b.pos(pair.Key.GetToken())
		if pair.Key.IsMergeKey() {
			inherited = append(inherited, b.node(pair.Value, keyPos).AsList()...)
			continue
		}
		key := b.key(pair.Key, keyPos)
		if line, repeated := lines[key]; repeated && !b.overLimit {
			b.errs.Addf(keyPos, "duplicate key %s; it is first given on line %d", textfile.Quote(key), line)
		}
		lines[key] = keyPos.Line
		mapping.Entries = append(mapping.Entries, Entry{Key: key, Pos: keyPos, Value: b.node(pair.Value, keyPos)})
	}
	for _, other := range inherited {
		if other.Kind != Map {
			b.errs.Addf(other.Pos, "<< takes keys and values, not %s", other.Describe())
		}
		for _, entry := range other.Entries {
			if _, given := lines[entry.Key]; !given {
				lines[entry.Key] = entry.Pos.Line
				mapping.Entries = append(mapping.Entries, entry)
			}
		}
	}
	return mapping
}

func (b *builder) key(source ast.Node, at Pos) string {
	if null, ok := source.(*ast.NullNode); ok {
		return null.Token.Value // ~ is a letter of maps
	}
	b.nodes-- // only values count
	key := b.node(source, at)
	if key.Kind != Scalar && !b.overLimit {
		b.errs.Addf(at, "a key must be a word or a number, not %s", key.Describe())
	}
	return key.Text
}

func (b *builder) anchor(source *ast.AnchorNode, at Pos) *Node {
	nodes := b.nodes
	deepest := b.deepest
	b.deepest = b.depth
	node := b.node(source.Value, at)
	b.anchors[source.Name.GetToken().Value] = anchor{node: node, nodes: b.nodes - nodes, depth: b.deepest - b.depth}
	b.deepest = max(b.deepest, deepest)
	return node
}

func (b *builder) alias(name string, at Pos) *Node {
	target, known := b.anchors[name]
	if !known {
		b.errs.Addf(at, "no anchor %s is complete before this alias%s",
			textfile.Quote(name), suggest.Hint(name, slices.Collect(maps.Keys(b.anchors))))
	}
	if !known || !b.grow(at, target.nodes, target.depth) {
		return &Node{Pos: at}
	}
	return target.node
}

// tagged accepts YAML's own tags. Any other is most likely text that begins with "!".
func (b *builder) tagged(source *ast.TagNode, at Pos) *Node {
	node := *b.node(source.Value, at)
	switch source.Start.Value {
	case "!!str":
		node.Quoted = true
	case "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map":
	default:
		b.errs.Addf(at, `YAML reads %s as a tag; put text that begins with "!" in quotes`, textfile.Quote(source.Start.Value))
	}
	return &node
}
