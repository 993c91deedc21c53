package formula

import "github.com/expr-lang/expr/ast"

func childrenOf(node ast.Node) []ast.Node {
	switch n := node.(type) {
	case *ast.MemberNode:
		return []ast.Node{n.Node, n.Property}
	case *ast.ChainNode:
		return []ast.Node{n.Node}
	case *ast.PredicateNode:
		return []ast.Node{n.Node}
	case *ast.VariableDeclaratorNode:
		return []ast.Node{n.Value, n.Expr}
	case *ast.BuiltinNode:
		return n.Arguments
	case *ast.CallNode:
		return append([]ast.Node{n.Callee}, n.Arguments...)
	case *ast.UnaryNode:
		return []ast.Node{n.Node}
	case *ast.BinaryNode:
		return []ast.Node{n.Left, n.Right}
	case *ast.SliceNode:
		return []ast.Node{n.Node, n.From, n.To}
	case *ast.ConditionalNode:
		return []ast.Node{n.Cond, n.Exp1, n.Exp2}
	case *ast.PairNode:
		return []ast.Node{n.Key, n.Value}
	case *ast.SequenceNode:
		return n.Nodes
	case *ast.ArrayNode:
		return n.Nodes
	case *ast.MapNode:
		return n.Pairs
	}
	return nil
}

// pathOf returns the names in an expression such as it.position.x, or nil.
func pathOf(node ast.Node) []string {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		return []string{node.Value}
	case *ast.MemberNode:
		name, named := node.Property.(*ast.StringNode)
		if path := pathOf(node.Node); named && path != nil {
			return append(path, name.Value)
		}
	}
	return nil
}

// nodesLeft takes the nodes under node from budget, and stops once that is spent.
// The parser puts one node in two places for a < b < c and for a ?: b, so nesting
// those doubles the work at each level. Such a node counts twice.
func nodesLeft(node ast.Node, budget int) int {
	budget--
	for _, child := range childrenOf(node) {
		if budget >= 0 {
			budget = nodesLeft(child, budget)
		}
	}
	return budget
}

// FieldsRead returns the fields that f reads of a variable, as in message.size.
// It reports false if f also uses the variable in any other way.
func (f *Formula) FieldsRead(variable string) (fields []string, onlyFields bool) {
	onlyFields = true
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		switch path := pathOf(node); {
		case path == nil:
			for _, child := range childrenOf(node) {
				visit(child)
			}
		case path[0] != variable:
		case len(path) == 1:
			onlyFields = false
		default:
			fields = append(fields, path[1])
		}
	}
	visit(f.tree)
	for _, part := range f.parts {
		more, only := part.FieldsRead(variable)
		fields = append(fields, more...)
		onlyFields = onlyFields && only
	}
	return fields, onlyFields
}

// Path returns the variable of an expression such as message.units[0], and how many
// fields or items deep it goes. For any other expression the variable is "".
func (f *Formula) Path() (variable string, depth int) {
	if f == nil {
		return "", 0
	}
	for node := f.tree; ; depth++ {
		switch n := node.(type) {
		case *ast.IdentifierNode:
			return n.Value, depth
		case *ast.MemberNode:
			node = n.Node
		default:
			return "", 0
		}
	}
}
