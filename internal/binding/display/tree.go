// Package display writes a room's state, and what a binding makes of it, for
// people to read. The game's text is always quoted.
package display

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/transport/colyseus/schema"
	"github.com/squadmate/squadmate/protocol"
)

// Limits on what is shown.
const (
	maxDepth     = 12
	maxTreeBytes = 1 << 20
	maxLineBytes = 400
	maxTextRunes = 120
)

// Tree draws values one object to a line, each followed by the entities made from it.
type Tree struct {
	items int
	text  strings.Builder
	notes map[uintptr][]string
	order []uintptr // of notes
	drawn map[uintptr]bool
	cut   map[uintptr]bool // items beyond those shown of a collection
}

// NewTree returns a tree that shows so many items of each collection.
func NewTree(items int) *Tree {
	return &Tree{items: items, notes: map[uintptr][]string{}, drawn: map[uintptr]bool{}, cut: map[uintptr]bool{}}
}

// identity returns 0 for a value that has none.
func identity(value any) uintptr {
	switch value.(type) {
	case *schema.Object, map[string]any:
		return reflect.ValueOf(value).Pointer()
	}
	return 0
}

// Annotate says that entity was made from item. Call it before [Tree.Add].
func (t *Tree) Annotate(entity *protocol.Entity, item any, name string) {
	id := identity(item)
	if t.notes[id] == nil {
		t.order = append(t.order, id)
	}
	t.notes[id] = append(t.notes[id], Entity(entity, name))
}

// Add draws value under a name.
func (t *Tree) Add(name string, value any) { t.draw(name, value, 0) }

// String returns the drawing, and then the entities whose items are not in it.
func (t *Tree) String() string {
	var rest []string
	for _, id := range t.order {
		if !t.drawn[id] && !t.cut[id] || id == 0 {
			rest = append(rest, t.notes[id]...)
		}
	}
	if more := len(rest) - t.items; more > 0 {
		rest = append(rest[:t.items], fmt.Sprintf("and %d more", more))
	}
	if rest == nil {
		return t.text.String()
	}
	return t.text.String() + "=> " + strings.Join(rest, "\n=> ") + "\n"
}

func (t *Tree) line(depth int, text string) {
	t.text.WriteString(strings.Repeat("  ", depth) + text + "\n")
}

func (t *Tree) draw(label string, value any, depth int) {
	id := identity(value)
	switch {
	case t.text.Len() > maxTreeBytes:
		return
	case isFlat(value) && (id == 0 || t.notes[id] == nil) && !isStruct(value), depth >= maxDepth:
		t.line(depth, label+": "+Value(value))
		return
	case id != 0 && t.drawn[id]:
		t.line(depth, label+": (shown above)")
		return
	}
	t.drawn[id] = true
	if isStruct(value) {
		t.drawStruct(label, value.(*schema.Object), depth)
		return
	}
	keys, values := formula.Parts(value)
	t.line(depth, fmt.Sprintf("%s (%d)", label, len(values)))
	t.drawNotes(id, depth+1)
	for i, item := range values[:min(len(values), t.items)] {
		if keys == nil {
			t.draw(strconv.Itoa(i), item, depth+1)
		} else {
			t.draw(word(keys[i]), item, depth+1)
		}
	}
	if more := len(values) - t.items; more > 0 {
		t.line(depth+1, fmt.Sprintf("and %d more", more))
		for _, item := range values[t.items:] {
			t.cut[identity(item)] = true
		}
	}
}

// drawStruct shows every field, those never assigned too, since a binding's author looks for them.
func (t *Tree) drawStruct(label string, o *schema.Object, depth int) {
	line := []string{label + ":"}
	for i, field := range o.Shape().Fields {
		if _, nested := o.Values()[i].(*schema.Object); !nested {
			line = append(line, word(field.Name)+"="+Value(o.Values()[i]))
		}
	}
	t.line(depth, strings.Join(line, " "))
	t.drawNotes(identity(o), depth+1)
	for i, field := range o.Shape().Fields {
		child, nested := o.Values()[i].(*schema.Object)
		if item := field.Shape.Item; nested && len(child.Values()) == 0 && item != nil && item.Kind == schema.Struct {
			t.line(depth+1, word(field.Name)+" (0), each with "+words(item.FieldNames()))
		} else if nested {
			t.draw(word(field.Name), child, depth+1)
		}
	}
}

func (t *Tree) drawNotes(id uintptr, depth int) {
	for i := 0; id != 0 && i < len(t.notes[id]); i++ {
		t.line(depth, "=> "+t.notes[id][i])
	}
}

func isStruct(value any) bool {
	o, ok := value.(*schema.Object)
	return ok && o.Shape().Kind == schema.Struct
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

// Value writes a value on one line, cut short if it is long.
func Value(value any) string {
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
		return Value(text)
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
