package draft

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// path leads into a value, by keys (strings) and positions (ints).
type path []any

// find returns what p leads to, and whether it is there.
func (p path) find(value any) (any, bool) {
	for _, step := range p {
		found := false
		switch container := value.(type) {
		case map[string]any:
			key, isKey := step.(string)
			value, found = container[key]
			found = found && isKey
		case []any:
			i, isPosition := step.(int)
			if found = isPosition && i < len(container); found {
				value = container[i]
			}
		}
		if !found {
			return nil, false
		}
	}
	return value, true
}

func (p path) in(value any) any {
	found, _ := p.find(value)
	return found
}

func (p path) number(value any) (float64, bool) {
	n, ok := p.in(value).(float64)
	return n, ok
}

func (p path) with(step any) path { return append(p[:len(p):len(p)], step) }

func (p path) parent() path { return p[:max(0, len(p)-1)] }

func (p path) is(other path) bool { return slices.Equal(p, other) }

// name returns the last step if that is a key, and otherwise "".
func (p path) name() string {
	if len(p) == 0 {
		return ""
	}
	key, _ := p[len(p)-1].(string)
	return key
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// from returns the expression that follows p from a variable.
func (p path) from(variable string) string {
	var text strings.Builder
	text.WriteString(variable)
	for _, step := range p {
		if key, isKey := step.(string); isKey && identifier.MatchString(key) {
			text.WriteString("." + key)
		} else {
			fmt.Fprintf(&text, "[%#v]", step)
		}
	}
	return text.String()
}

// fromArguments is [path.from] for a path into a message's arguments.
func (p path) fromArguments() string {
	if len(p) > 0 && p[0] == 0 {
		return p[1:].from("message")
	}
	return p.from("args")
}

// label names a field of a message in a comment.
func (p path) label() string { return strings.TrimPrefix(p.fromArguments(), "message.") }

// eachLeaf visits all that is neither a list nor a map, in a fixed order.
func eachLeaf(value any, at path, visit func(at path, leaf any)) {
	if !isContainer(value) {
		visit(at, value)
	}
	for _, step := range stepsInto([]any{value}) {
		eachLeaf(path{step}.in(value), at.with(step), visit)
	}
}

// stepsInto returns every position and then every key that one of the values has.
func stepsInto(values []any) []any {
	keys, length := map[string]bool{}, 0
	for _, value := range values {
		switch container := value.(type) {
		case map[string]any:
			for key := range container {
				keys[key] = true
			}
		case []any:
			length = max(length, len(container))
		}
	}
	var steps []any
	for i := range length {
		steps = append(steps, i)
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		steps = append(steps, key)
	}
	return steps
}

// below returns what the values have at a step.
func below(values []any, step any) []any {
	var found []any
	at := path{step}
	for _, value := range values {
		if inner, ok := at.find(value); ok {
			found = append(found, inner)
		}
	}
	return found
}

func isContainer(value any) bool { return isMap(value) || isList(value) }

func isMap(value any) bool {
	_, ok := value.(map[string]any)
	return ok
}

func isNumber(value any) bool {
	_, ok := value.(float64)
	return ok
}

func isText(value any) bool {
	_, ok := value.(string)
	return ok
}

func isBool(value any) bool { return value == true || value == false }

func isList(value any) bool {
	_, ok := value.([]any)
	return ok
}

// idText returns a text or a whole number as text, since the same id may be a
// number in one message and a map's key in another. All else gives "".
func idText(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case float64:
		if isWhole(v) {
			return strconv.FormatFloat(v, 'f', -1, 64)
		}
	}
	return ""
}
