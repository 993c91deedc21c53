package watch

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/protocol"
)

// Limits on what is shown.
const (
	maxDepth        = 12
	maxOutlineBytes = 1 << 20
	maxLineBytes    = 400
	maxTextRunes    = 120
)

// outline draws values one object to a line, each followed by the entities made from it.
type outline struct {
	items int
	text  strings.Builder
	notes map[uintptr][]string
	order []uintptr // of notes
	drawn map[uintptr]bool
	cut   map[uintptr]bool // items beyond those shown of a collection
}

// newOutline returns an outline that shows so many items of each collection.
func newOutline(items int) *outline {
	return &outline{items: items, notes: map[uintptr][]string{}, drawn: map[uintptr]bool{}, cut: map[uintptr]bool{}}
}

// identity returns 0 for a value that has none.
func identity(value any) uintptr {
	switch value.(type) {
	case tree.Object, map[string]any:
		return reflect.ValueOf(value).Pointer()
	}
	return 0
}

// annotate says that entity was made from item. Call it before [outline.add].
func (out *outline) annotate(entity *protocol.Entity, item any, name string) {
	id := identity(item)
	if out.notes[id] == nil {
		out.order = append(out.order, id)
	}
	out.notes[id] = append(out.notes[id], describeEntity(entity, name))
}

// add draws value under a name.
func (out *outline) add(name string, value any) { out.draw(name, value, 0) }

// String returns the drawing, and then the entities whose items are not in it.
func (out *outline) String() string {
	var rest []string
	for _, id := range out.order {
		if !out.drawn[id] && !out.cut[id] || id == 0 {
			rest = append(rest, out.notes[id]...)
		}
	}
	if more := len(rest) - out.items; more > 0 {
		rest = append(rest[:out.items], fmt.Sprintf("and %d more", more))
	}
	if rest == nil {
		return out.text.String()
	}
	return out.text.String() + "=> " + strings.Join(rest, "\n=> ") + "\n"
}

func (out *outline) line(depth int, text string) {
	out.text.WriteString(strings.Repeat("  ", depth) + text + "\n")
}

func (out *outline) draw(label string, value any, depth int) {
	id := identity(value)
	switch {
	case out.text.Len() > maxOutlineBytes:
		return
	case isFlat(value) && (id == 0 || out.notes[id] == nil) && !isStruct(value), depth >= maxDepth:
		out.line(depth, label+": "+describeValue(value))
		return
	case id != 0 && out.drawn[id]:
		out.line(depth, label+": (shown above)")
		return
	}
	out.drawn[id] = true
	if isStruct(value) {
		out.drawStruct(label, value.(tree.Object), depth)
		return
	}
	keys, values := formula.Parts(value)
	out.line(depth, fmt.Sprintf("%s (%d)", label, len(values)))
	out.drawNotes(id, depth+1)
	for i, item := range values[:min(len(values), out.items)] {
		if keys == nil {
			out.draw(strconv.Itoa(i), item, depth+1)
		} else {
			out.draw(word(keys[i]), item, depth+1)
		}
	}
	if more := len(values) - out.items; more > 0 {
		out.line(depth+1, fmt.Sprintf("and %d more", more))
		for _, item := range values[out.items:] {
			out.cut[identity(item)] = true
		}
	}
}

// drawStruct shows every field, those never assigned too, since a binding's author looks for them.
func (out *outline) drawStruct(label string, o tree.Object, depth int) {
	line := []string{label + ":"}
	for i, field := range o.Shape().Fields {
		if _, nested := o.Values()[i].(tree.Object); !nested {
			line = append(line, word(field.Name)+"="+describeValue(o.Values()[i]))
		}
	}
	out.line(depth, strings.Join(line, " "))
	out.drawNotes(identity(o), depth+1)
	for i, field := range o.Shape().Fields {
		child, nested := o.Values()[i].(tree.Object)
		if item := field.Shape.Item; nested && len(child.Values()) == 0 && item != nil && item.Kind == tree.Struct {
			out.line(depth+1, word(field.Name)+" (0), each with "+words(item.FieldNames()))
		} else if nested {
			out.draw(word(field.Name), child, depth+1)
		}
	}
}

func (out *outline) drawNotes(id uintptr, depth int) {
	for i := 0; id != 0 && i < len(out.notes[id]); i++ {
		out.line(depth, "=> "+out.notes[id][i])
	}
}

func isStruct(value any) bool {
	o, ok := value.(tree.Object)
	return ok && o.Shape().Kind == tree.Struct
}

// isFlat reports whether value holds no list or map.
func isFlat(value any) bool {
	_, values := formula.Parts(value)
	for _, item := range values {
		if item != nil && !formula.IsScalar(item) {
			return false
		}
	}
	return true
}

// describeValue writes a value on one line, cut short if it is long.
func describeValue(value any) string {
	var line strings.Builder
	writeValue(&line, value)
	return line.String()
}

func writeValue(line *strings.Builder, value any) {
	if n, ok := formula.Number(value); ok {
		line.WriteString(number(n))
		return
	}
	switch value := value.(type) {
	case nil:
		line.WriteString("nil")
	case bool:
		line.WriteString(strconv.FormatBool(value))
	case []byte:
		fmt.Fprintf(line, "bytes(%.*x)", maxTextRunes/2, value)
	case string:
		fmt.Fprintf(line, "%.*q", maxTextRunes, value)
	default:
		writeParts(line, value)
	}
}

func writeParts(line *strings.Builder, value any) {
	keys, values := formula.Parts(value)
	opening, closing := "[", "]"
	if _, isMap := value.(map[string]any); isMap || keys != nil {
		opening, closing = "{", "}"
	}
	line.WriteString(opening)
	for i, item := range values {
		if i > 0 {
			line.WriteString(", ")
		}
		if line.Len() > maxLineBytes {
			fmt.Fprintf(line, "and %d more", len(values)-i)
			break
		}
		if keys != nil {
			line.WriteString(word(keys[i]) + ": ")
		}
		writeValue(line, item)
	}
	line.WriteString(closing)
}

func number(n float64) string {
	if math.Abs(n) < 0.01 && n != 0 || !(math.Abs(n) < 1e15) {
		return strconv.FormatFloat(n, 'g', 3, 64)
	}
	return strconv.FormatFloat(math.Round(n*1000)/1000, 'f', -1, 64)
}

// word quotes a key unless it is plainly one word.
func word(text string) string {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	if text == "" || len(text) > maxTextRunes || strings.ContainsFunc(text, odd) {
		return describeValue(text)
	}
	return text
}

func words(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = word(text)
	}
	return strings.Join(quoted, ", ")
}
