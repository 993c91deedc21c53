package draft

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// A value in a draft is an expr, an object, a []any, or a scalar that stands for itself.
type (
	expr   string
	object []pair
	pair   struct {
		key   string
		value any
	}
)

// unless returns o with one more key, unless that is to be left out.
func (o object) unless(omit bool, key string, value any) object {
	if omit {
		return o
	}
	return append(o[:len(o):len(o)], pair{key, value})
}

// line is a key with a value or with further lines, an item of a list, or only a comment.
type line struct {
	key     string
	value   any
	below   []line
	comment string
}

func entry(key string, value any) line { return line{key: key, value: value} }

func item(value object) line { return line{value: value} }

func (l line) because(format string, args ...any) line {
	l.comment = fmt.Sprintf(format, args...)
	return l
}

// gapMark starts the comment on something that a draft could not find.
const gapMark = "GAP: "

func gap(format string, args ...any) line { return line{}.because(gapMark+format, args...) }

// section returns a key with its lines. If those are only comments, the key is left out.
func section(key string, lines ...line) []line {
	if count(lines, func(l line) bool { return l.value != nil || l.below != nil }) == 0 {
		return lines
	}
	return []line{{key: key, below: lines}}
}

func writeLines(out *strings.Builder, lines []line, indent string) {
	const width = 120
	for i, l := range lines {
		text, comment := "", "# "+textfile.Printable(strings.Join(strings.Fields(l.comment), " "))
		switch {
		case l.below != nil:
			text = l.key + ":"
		case l.key != "":
			text = l.key + ": " + flow(l.value)
		case l.value != nil:
			text = "- " + flow(l.value)
		}
		switch {
		case l.comment == "", i > 0 && l.key == "" && text != "" && l.comment == lines[i-1].comment:
		case text == "":
			text = comment
		case len(indent+text+comment) < width:
			text += " " + comment
		default:
			text = comment + "\n" + indent + text
		}
		out.WriteString(indent + text + "\n")
		writeLines(out, l.below, indent+"  ")
	}
}

var (
	bareWord       = regexp.MustCompile(`^([A-Za-z_/][\w./-]*|[+-][xy])$`)
	bareExpression = regexp.MustCompile(`^-?[\w(][\w .()*/+<>=!%-]*$`)
	isKeyword      = words(`true|false|null`)
)

// flow writes a value on one line. YAML's encoder cannot put comments beside such values.
func flow(value any) string {
	switch v := value.(type) {
	case expr:
		if bareExpression.MatchString(string(v)) {
			return string(v)
		}
		return "'" + strings.ReplaceAll(string(v), "'", "''") + "'"
	case object:
		return "{" + strings.Join(mapped(v, func(p pair) string { return flow(p.key) + ": " + flow(p.value) }), ", ") + "}"
	case []any:
		return "[" + strings.Join(mapped(v, flow), ", ") + "]"
	case string:
		if bareWord.MatchString(v) && !isKeyword(v) {
			return v
		}
	}
	return literal(value)
}

// literal returns a scalar as an expression.
func literal(value any) string {
	switch v := value.(type) {
	case string:
		return strconv.Quote(v)
	case float64:
		return strconv.FormatFloat(v+0, 'f', -1, 64)
	case bool, int:
		return fmt.Sprint(v)
	}
	return "nil"
}
