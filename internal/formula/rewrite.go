package formula

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"

	"github.com/squadmate/squadmate/internal/files/suggest"
)

// machineName is the variable through which functions reach their [Machine].
// Names that start with "$" cannot be written in an expression.
const machineName = "$machine"

// The library's own functions that an expression may call.
var (
	listBuiltins   = []string{"all", "any", "none", "count", "sum", "filter", "map", "find", "findIndex", "sortBy"}
	scalarBuiltins = []string{"abs", "ceil", "floor", "round", "int", "float", "upper", "lower", "trim", "trimPrefix", "trimSuffix", "replace", "indexOf"}
)

// operators names the functions that stand in for operators. The library's own
// compare to any depth, and refuse a remainder of floats.
var operators = map[string]string{"==": "$equal", "!=": "$differ", "in": "$in", "%": "$remainder"}

var language = func() *conf.Config {
	config := conf.CreateNew()
	config.WithEnv(map[string]any{})
	config.MaxNodes = maxNodes
	for name, f := range functions {
		config.Functions[name] = &builtin.Function{Name: name, Func: func(args ...any) (any, error) {
			return f.call(args[0].(*Machine), args[1:])
		}}
	}
	return config
}()

// FunctionNames lists what an expression can call.
func FunctionNames() []string {
	names := slices.Concat(listBuiltins, scalarBuiltins, slices.Collect(maps.Keys(functions)))
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "$") })
	slices.Sort(names)
	return names
}

// rewriter routes member access and loops through a [Machine], and refuses
// whatever it could not bound.
type rewriter struct {
	err   error
	names []string          // every identifier that it has met
	done  map[ast.Node]bool // the walk meets a node twice if the parser put it in two places
}

func (r *rewriter) refuse(node ast.Node, format string, args ...any) {
	if r.err == nil {
		r.err = &file.Error{Location: node.Location(), Message: fmt.Sprintf(format, args...)}
	}
}

func (r *rewriter) Visit(node *ast.Node) {
	if r.done[*node] {
		return
	}
	defer func() { r.done[*node] = true }()
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		r.names = append(r.names, n.Value)
	case *ast.MemberNode:
		*node = r.call("$get", n, n.Node, n.Property)
	case *ast.VariableDeclaratorNode:
		if strings.HasPrefix(n.Name, "$") {
			r.refuse(n, "a name cannot start with $")
		}
	case *ast.ChainNode:
		*node = n.Node
	case *ast.PredicateNode:
		n.Node = r.call("$step", n, n.Node)
	case *ast.ConditionalNode:
		if n.Cond.Location() == n.Exp1.Location() { // a ?: b
			*node = &ast.BinaryNode{Operator: "??", Left: r.call("$unlessEmpty", n, n.Cond), Right: n.Exp2}
		}
	case *ast.BinaryNode:
		if n.Operator == "==" || n.Operator == "!=" {
			readUnassignedAsNil(n.Left, n.Right)
			readUnassignedAsNil(n.Right, n.Left)
		}
		if name, replaced := operators[n.Operator]; replaced {
			*node = r.call(name, n, n.Left, n.Right)
		} else if n.Operator == ".." || n.Operator == "matches" {
			r.refuse(n, "the operator %q is not available in a binding", n.Operator)
		}
	case *ast.BuiltinNode:
		if slices.Contains(listBuiltins, n.Name) && len(n.Arguments) > 0 {
			n.Arguments[0] = r.call("values", n, n.Arguments[0])
		} else if !slices.Contains(scalarBuiltins, n.Name) {
			r.refuseFunction(n, n.Name)
		}
	case *ast.CallNode:
		r.visitCall(n)
	}
}

// readUnassignedAsNil makes it.x != nil ask whether the field has a value, where
// it would otherwise read as zero.
func readUnassignedAsNil(operand, other ast.Node) {
	get, isCall := operand.(*ast.CallNode)
	if _, isNil := other.(*ast.NilNode); isNil && isCall && get.Callee.String() == "$get" {
		get.Callee = &ast.IdentifierNode{Value: "$getAssigned"}
	}
}

func (r *rewriter) visitCall(n *ast.CallNode) {
	callee, named := n.Callee.(*ast.IdentifierNode)
	if !named {
		r.refuse(n, "values have no methods; call a function, as in len(x)")
		return
	}
	f, known := functions[callee.Value]
	switch {
	case !known || strings.HasPrefix(callee.Value, "$"):
		r.refuseFunction(n, callee.Value)
	case f.arity != anyArity && f.arity != len(n.Arguments):
		r.refuse(n, "%s takes %d values, not %d", callee.Value, f.arity, len(n.Arguments))
	}
	n.Arguments = slices.Insert(n.Arguments, 0, ast.Node(&ast.IdentifierNode{Value: machineName}))
}

func (r *rewriter) refuseFunction(at ast.Node, name string) {
	r.refuse(at, "there is no function %q%s", name, suggest.Hint(name, FunctionNames()))
}

func (r *rewriter) call(name string, at ast.Node, args ...ast.Node) ast.Node {
	node := &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: name},
		Arguments: append([]ast.Node{&ast.IdentifierNode{Value: machineName}}, args...),
	}
	node.SetLocation(at.Location())
	r.done[node] = true
	return node
}
