package formula

import (
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/vm/runtime"
)

// closure evaluates an expression with no loop, let or chance in it, several
// times faster than the library's virtual machine. At any value that it does not
// expect it reports false. The virtual machine then starts over, and so words
// every error.
type closure func(m *Machine) (value any, ok bool)

// The library's own operations, for values that are numbers.
var (
	binaryOperations = map[string]func(a, b any) any{
		"+": runtime.Add, "-": runtime.Subtract, "*": runtime.Multiply,
		"/": boxed(runtime.Divide), "<": boxed(runtime.Less), ">": boxed(runtime.More),
		"<=": boxed(runtime.LessOrEqual), ">=": boxed(runtime.MoreOrEqual),
	}
	unaryOperations = map[string]func(any) any{
		"-": runtime.Negate, "abs": builtin.Abs, "ceil": builtin.Ceil, "floor": builtin.Floor, "round": builtin.Round,
	}
)

func boxed[T any](operation func(a, b any) T) func(a, b any) any {
	return func(a, b any) any { return operation(a, b) }
}

// closureOf takes a tree that a [rewriter] has been through. It returns nil if
// that needs the virtual machine.
func closureOf(node ast.Node) closure {
	var parts []closure
	for _, child := range operandsOf(node) {
		parts = append(parts, closureOf(child))
	}
	if slices.ContainsFunc(parts, func(part closure) bool { return part == nil }) {
		return nil
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return constant(nil)
	case *ast.BoolNode:
		return constant(n.Value)
	case *ast.IntegerNode:
		return constant(n.Value)
	case *ast.FloatNode:
		return constant(n.Value)
	case *ast.StringNode:
		return constant(n.Value)
	case *ast.IdentifierNode:
		slot := slotOf(n.Value)
		return func(m *Machine) (any, bool) { return *m.variable(slot), true }
	case *ast.CallNode:
		return call(n, parts)
	case *ast.UnaryNode:
		return unary(n.Operator, parts[0])
	case *ast.BuiltinNode:
		if len(parts) == 1 {
			return unary(n.Name, parts[0])
		}
	case *ast.BinaryNode:
		return binary(n.Operator, parts[0], parts[1])
	case *ast.ConditionalNode:
		return choice(parts[0], parts[1], parts[2])
	}
	return nil
}

// operandsOf leaves out a call's function and the machine that is passed to it.
func operandsOf(node ast.Node) []ast.Node {
	if n, isCall := node.(*ast.CallNode); isCall {
		return n.Arguments[1:]
	}
	return childrenOf(node)
}

func constant(value any) closure { return func(*Machine) (any, bool) { return value, true } }

func call(n *ast.CallNode, args []closure) closure {
	name := n.Callee.String()
	if name == "random" {
		return nil // starting over would draw twice
	}
	if key, isText := n.Arguments[len(n.Arguments)-1].(*ast.StringNode); isText && name == "$get" {
		return field(args[0], key.Value)
	}
	f := functions[name]
	return func(m *Machine) (any, bool) {
		first := len(m.arguments)
		for _, arg := range args {
			value, ok := arg(m)
			if !ok {
				return nil, false
			}
			m.arguments = append(m.arguments, value)
		}
		value, err := f.call(m, m.arguments[first:])
		m.arguments = slices.Delete(m.arguments, first, len(m.arguments))
		return value, err == nil
	}
}

func field(owner closure, name string) closure {
	return func(m *Machine) (any, bool) {
		from, ok := owner(m)
		value, err := m.field(from, name)
		return value, ok && err == nil
	}
}

func unary(name string, operand closure) closure {
	if name == "not" || name == "!" {
		return choice(operand, constant(false), constant(true))
	}
	operation := unaryOperations[name]
	if operation == nil {
		return nil
	}
	return func(m *Machine) (any, bool) {
		value, ok := operand(m)
		if _, isNumber := Number(value); !ok || !isNumber {
			return nil, false
		}
		return operation(value), true
	}
}

func binary(operator string, left, right closure) closure {
	switch operator {
	case "and", "&&":
		return choice(left, right, constant(false))
	case "or", "||":
		return choice(left, constant(true), right)
	case "??":
		return func(m *Machine) (any, bool) {
			if value, ok := left(m); !ok || !runtime.IsNil(value) {
				return value, ok
			}
			return right(m)
		}
	}
	operation := binaryOperations[operator]
	if operation == nil {
		return nil
	}
	return func(m *Machine) (any, bool) {
		a, leftOK := left(m)
		b, rightOK := right(m)
		_, leftIsNumber := Number(a)
		_, rightIsNumber := Number(b)
		if !leftOK || !rightOK || !leftIsNumber || !rightIsNumber {
			return nil, false
		}
		return operation(a, b), true
	}
}

func choice(condition, then, otherwise closure) closure {
	return func(m *Machine) (any, bool) {
		value, ok := condition(m)
		switch truth, isBool := value.(bool); {
		case !ok || !isBool:
			return nil, false
		case truth:
			return then(m)
		}
		return otherwise(m)
	}
}
