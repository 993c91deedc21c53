package yamlfile

import (
	"regexp"
	"strconv"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
)

// bareText matches text that is safe without quotes. The encoder's own test lets
// through some that would read back changed, such as "<<" or text with a tab.
var bareText = regexp.MustCompile(`^\w[\w.-]*$`)

// Write returns n as YAML that parses to the same values. Comments are not kept.
func Write(n *Node) string {
	tree, _ := yaml.ValueToNode(encodable(n)) // it fails only for types that encodable never returns
	for _, pair := range ast.Filter(ast.MappingValueType, tree) {
		key := pair.(*ast.MappingValueNode).Key.(*ast.StringNode)
		if key.Value[0] != '"' && !bareText.MatchString(key.Value) {
			key.Value = strconv.Quote(key.Value)
		}
	}
	return tree.String() + "\n"
}

// encodable is [Node.Value], but keeps the order of keys and the spelling of scalars.
func encodable(n *Node) any {
	switch {
	case n.IsNull():
		return nil
	case n.Kind == List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = encodable(item)
		}
		return items
	case n.Kind == Map:
		entries := make(yaml.MapSlice, len(n.Entries))
		for i, entry := range n.Entries {
			entries[i] = yaml.MapItem{Key: entry.Key, Value: encodable(entry.Value)}
		}
		return entries
	}
	if _, isText := n.Value().(string); isText && (n.Quoted || !bareText.MatchString(n.Text)) {
		return yaml.RawMessage(strconv.Quote(n.Text))
	}
	return yaml.RawMessage(n.Text)
}
