package formula

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula/tree"
)

// Scope gives the variables that a formula may use, each with its shape, or
// nil where that is not known.
type Scope map[string]*tree.Shape

// With returns a copy of s that has more variables.
func (s Scope) With(more Scope) Scope {
	joined := maps.Clone(s)
	maps.Copy(joined, more)
	return joined
}

// Check reports the variables and fields that f names but scope lacks. It
// returns the shape of f's value, or nil if that is not known.
func (f *Formula) Check(scope Scope) (*tree.Shape, error) {
	c := checker{formula: f}
	for _, part := range f.parts {
		_, err := part.Check(scope)
		c.errs.Add(err)
	}
	shape := c.shapeOf(f.tree, scope)
	return shape, c.errs.Err()
}

// ItemShape returns the shape of what [Items] finds in a value of the given shape.
func ItemShape(shape *tree.Shape) *tree.Shape {
	if shape == nil || shape.Kind == tree.Struct {
		return shape
	}
	return shape.Item
}

type checker struct {
	formula *Formula
	errs    yamlfile.Errors
	item    *tree.Shape // of # in the innermost loop
}

func (c *checker) shapeOf(node ast.Node, scope Scope) *tree.Shape {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return c.variable(n, scope)
	case *ast.MemberNode:
		return c.member(n, scope)
	case *ast.ChainNode:
		return c.shapeOf(n.Node, scope)
	case *ast.PointerNode:
		if n.Name == "" {
			return c.item
		}
	case *ast.PredicateNode:
		return c.shapeOf(n.Node, scope)
	case *ast.VariableDeclaratorNode:
		return c.shapeOf(n.Expr, scope.With(Scope{n.Name: c.shapeOf(n.Value, scope)}))
	case *ast.BuiltinNode:
		return c.call(n.Name, n.Arguments, scope)
	case *ast.CallNode:
		return c.call(n.Callee.String(), n.Arguments, scope)
	default:
		for _, child := range childrenOf(node) {
			c.shapeOf(child, scope)
		}
	}
	return nil
}

func (c *checker) variable(n *ast.IdentifierNode, scope Scope) *tree.Shape {
	shape, known := scope[n.Value]
	if !known {
		c.errs.Addf(c.formula.posAt(n.Location().From), `there is no variable %q here%s (text needs quotes of its own, as in '"%s"')`,
			n.Value, suggest.Hint(n.Value, slices.Sorted(maps.Keys(scope))), n.Value)
	}
	return shape
}

func (c *checker) member(n *ast.MemberNode, scope Scope) *tree.Shape {
	owner := c.shapeOf(n.Node, scope)
	c.shapeOf(n.Property, scope)
	name, named := n.Property.(*ast.StringNode)
	switch {
	case owner == nil:
		return nil
	case owner.Item != nil && (owner.Kind == tree.Map || !named):
		return owner.Item
	case !named:
		return nil
	}
	shape, found := owner.Lookup(name.Value)
	if !found {
		c.errs.Addf(c.formula.posAt(name.Location().From), "%s %s", n.Node, lacks(name.Value, owner.FieldNames()))
	}
	return shape
}

// lacks ends a sentence about something that has fields, but not name.
func lacks(name string, fields []string) string {
	const mostListed = 128
	if len(fields) == 0 {
		return fmt.Sprintf("has no field %s, nor any other", textfile.Quote(name))
	}
	text := fmt.Sprintf("has no field %s; it has %s", textfile.Quote(name), strings.Join(fields[:min(len(fields), mostListed)], ", "))
	if nearest, ok := suggest.Nearest(name, fields); ok {
		text += fmt.Sprintf("; did you mean %q?", nearest)
	}
	return textfile.Printable(text)
}

func (c *checker) call(name string, args []ast.Node, scope Scope) *tree.Shape {
	if len(args) == 0 {
		return nil
	}
	item, outer := ItemShape(c.shapeOf(args[0], scope)), c.item
	if slices.Contains(listBuiltins, name) {
		c.item = item
	}
	var last *tree.Shape
	for _, arg := range args[1:] {
		last = c.shapeOf(arg, scope)
	}
	c.item = outer
	switch name {
	case "find", "first", "last":
		return item
	case "filter", "sortBy", "values":
		return listOf(item)
	case "map":
		return listOf(last)
	case "flatten":
		return listOf(ItemShape(item))
	}
	return nil
}

func listOf(item *tree.Shape) *tree.Shape {
	if item == nil {
		return nil
	}
	return &tree.Shape{Kind: tree.Array, Item: item}
}
