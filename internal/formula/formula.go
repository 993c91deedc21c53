// Package formula compiles and runs the expressions in users' files. They are
// expr-lang expressions with a fixed set of functions, in which every step that
// could take long is counted or replaced.
package formula

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// Limits of one expression.
const (
	maxNodes       = 500
	maxSharedNodes = 8 * maxNodes // counting a node once for each place that it has
	maxSteps       = 100_000      // items visited in one evaluation
	maxMemory      = 100_000      // list items, and the like in text, made in one evaluation
)

// Formula is an expression in a file, or a YAML list or map of formulas. Once
// compiled it never changes and may be shared. A nil *Formula gives nil.
type Formula struct {
	node   *yamlfile.Node
	source string     // the whole file, to place errors
	parts  []*Formula // of a list or map

	tree    ast.Node // as written
	program *vm.Program
	reads   []string // the names in it
	closure closure  // nil if only the program will do
}

// UnmarshalNode keeps n for [Formula.Compile].
func (f *Formula) UnmarshalNode(n *yamlfile.Node) error {
	f.node = n
	return nil
}

// Compile prepares f, which was read from a file that holds source.
func (f *Formula) Compile(source string) error {
	f.source, f.parts = source, nil
	if f.node.Kind == yamlfile.Scalar {
		return f.compileExpression()
	}
	for _, item := range f.node.Items {
		f.parts = append(f.parts, &Formula{node: item})
	}
	for _, entry := range f.node.Entries {
		f.parts = append(f.parts, &Formula{node: entry.Value})
	}
	var errs yamlfile.Errors
	for _, part := range f.parts {
		errs.Add(part.Compile(source))
	}
	return errs.Err()
}

func (f *Formula) compileExpression() error {
	written, err := parser.ParseWithConfig(f.node.Text, language)
	if err != nil {
		return f.explainSyntax(err)
	}
	if nodesLeft(written.Node, maxSharedNodes) < 0 {
		return f.Errorf("the expression has more than the limit of %d parts; name the repeated ones with let", maxSharedNodes)
	}
	rewritten, _ := parser.ParseWithConfig(f.node.Text, language)
	r := rewriter{done: map[ast.Node]bool{}}
	ast.Walk(&rewritten.Node, &r)
	if r.err != nil {
		return f.place(r.err)
	}
	ast.Walk(&rewritten.Node, keepPointers{})
	if f.program, err = compiler.Compile(rewritten, language); err != nil {
		return f.place(err)
	}
	f.tree = written.Node
	f.reads = r.names
	f.closure = closureOf(rewritten.Node)
	return nil
}

// objectAsBody matches an expression up to the colon in map(list, {key: value}).
var objectAsBody = regexp.MustCompile(`[,(]\s*\{\s*("[^"]*"|'[^']*'|\w+)\s*:$`)

// explainSyntax places a syntax error, with a hint if a loop's body is an
// object: there, the language takes braces for a block.
func (f *Formula) explainSyntax(err error) error {
	text := []rune(f.node.Text)
	if located, ok := errors.AsType[*file.Error](err); ok && objectAsBody.MatchString(string(text[:min(located.From+1, len(text))])) {
		return fmt.Errorf("%w; put an object in parentheses here, as in map(list, ({x: .x}))", f.place(err))
	}
	return f.place(err)
}

// keepPointers stops the compiler from copying a state object out of its
// pointer, as it does for every value of unknown type.
type keepPointers struct{}

func (keepPointers) Visit(node *ast.Node) { (*node).SetType(reflect.TypeFor[struct{}]()) }

// Errorf returns an error at the start of f.
func (f *Formula) Errorf(format string, args ...any) error {
	return f.posAt(0).Errorf(format, args...)
}

// place moves an error of the expression library to its place in the file.
func (f *Formula) place(err error) error {
	located, ok := errors.AsType[*file.Error](err)
	switch {
	case !ok:
		return f.Errorf("%w", err)
	case located.Prev != nil:
		return f.posAt(located.From).Errorf("%w", located.Prev)
	}
	return f.posAt(located.From).Errorf("%s", located.Message)
}

// posAt finds a character of the expression in the file. Quotes, escapes and
// folded lines only add characters, so it matches the others in order.
func (f *Formula) posAt(offset int) textfile.Pos {
	pos, lines := f.node.Pos, strings.SplitAfter(f.source, "\n")
	text := []rune(f.node.Text)
	wanted := []rune(strings.Join(strings.Fields(string(text[:min(offset+1, len(text))])), ""))
	if len(wanted) == 0 || pos.Line < 1 || pos.Line > len(lines) {
		return pos
	}
	for line := pos.Line; line <= len(lines); line++ {
		for i, char := range []rune(lines[line-1]) {
			if line == pos.Line && i+1 < pos.Column || unicode.IsSpace(char) || char != wanted[0] {
				continue
			}
			if wanted = wanted[1:]; len(wanted) == 0 {
				return textfile.Pos{File: pos.File, Line: line, Column: i + 1}
			}
		}
	}
	return pos
}

// Pos returns where f is in its file.
func (f *Formula) Pos() textfile.Pos { return f.node.Pos }
