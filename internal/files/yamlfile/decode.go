package yamlfile

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// Unmarshaler is a type that reads itself from a node, which may be null.
// An error that names no line is placed at the node.
type Unmarshaler interface {
	UnmarshalNode(*Node) error
}

// Defaulter is a type with defaults other than zero. [Decode] calls it on each
// value that it creates: an item of a list, an entry of a map, or a pointer's target.
type Defaulter interface {
	SetDefaults()
}

var (
	nodeType            = reflect.TypeFor[Node]()
	durationType        = reflect.TypeFor[time.Duration]()
	unmarshalerType     = reflect.TypeFor[Unmarshaler]()
	textUnmarshalerType = reflect.TypeFor[encoding.TextUnmarshaler]()
)

func decodesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return t == nodeType || pointer.Implements(unmarshalerType) || pointer.Implements(textUnmarshalerType)
}

// Decode fills what target points to from n, and returns every fault as [Errors].
// Absent keys and nulls keep the target's values, so it holds the defaults; the
// maps, slices and pointers that it held are replaced, never written through.
// One item may stand for a list. A field of type Node or *Node takes the value
// as it is, with its place. Struct fields understand these tags:
//
//	yaml:"name"           the key; the default is the field's name in snake_case
//	yaml:"name,required"  the key must be given
//	yaml:",inline"        the nested struct's keys are this struct's (the default when embedded)
//	yaml:",pos"           this Pos takes the place of the struct
//	yaml:",rest"          this *Node takes the unknown keys, which are then no fault
//	yaml:"-"              no key
//	min:"0" above:"0" max:"1"  limits of a number, or of each number in a list or map
//	oneof:"near far"      the words allowed, matched in any letter case
//	help:"..."            a description, for [Fields]
func Decode(n *Node, target any) error { return DecodeAs("the value", n, target) }

// DecodeAs is [Decode] for a value that errors call name.
func DecodeAs(name string, n *Node, target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("yamlfile: the target is a %T, not a pointer to a value", target)
	}
	var d decoder
	d.value(cmp.Or(n, &Node{}), pointer.Elem(), Field{Name: name})
	return d.errs.Err()
}

type decoder struct{ errs Errors }

func (d *decoder) value(n *Node, out reflect.Value, field Field) {
	switch {
	case out.Type() == nodeType:
		out.Set(reflect.ValueOf(*n))
	case out.Type() == reflect.PointerTo(nodeType):
		out.Set(reflect.ValueOf(n))
	case out.Addr().Type().Implements(unmarshalerType):
		d.addAt(n, field, out.Addr().Interface().(Unmarshaler).UnmarshalNode(n))
	case out.Kind() == reflect.Struct && !decodesItself(out.Type()):
		d.structure(n, out, field)
	case n.Kind == Null:
	case decodesItself(out.Type()):
		if d.expect(n, Scalar, field, "a single value") {
			d.addAt(n, field, out.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(n.Text)))
		}
	case out.Kind() == reflect.Pointer:
		target := withDefaults(out.Type().Elem())
		if !out.IsNil() {
			target.Set(out.Elem())
		}
		d.value(n, target, field)
		out.Set(target.Addr())
	case out.Kind() == reflect.Slice, out.Kind() == reflect.Array:
		d.list(n, out, field)
	case out.Kind() == reflect.Map:
		d.mapping(n, out, field)
	case out.Kind() == reflect.Interface && out.NumMethod() == 0:
		out.Set(reflect.ValueOf(n.Value()))
	default:
		d.errs.Add(decodeScalar(n, out, field))
	}
}

// addAt records err, at n unless it names a line of its own.
func (d *decoder) addAt(n *Node, field Field, err error) {
	if err != nil && !hasLine(err) {
		err = n.Errorf("%s: %w", field.Name, err)
	}
	d.errs.Add(err)
}

func (d *decoder) expect(n *Node, kind Kind, field Field, what string) bool {
	if n.Kind != kind {
		d.errs.Add(mustBe(n, field, what))
	}
	return n.Kind == kind
}

// withDefaults returns a new value of type t that holds its defaults.
func withDefaults(t reflect.Type) reflect.Value {
	pointer := reflect.New(t)
	if defaulter, ok := pointer.Interface().(Defaulter); ok {
		defaulter.SetDefaults()
	}
	return pointer.Elem()
}

func (d *decoder) structure(n *Node, out reflect.Value, field Field) {
	if n.Kind != Null && !d.expect(n, Map, field, "keys and values") {
		return
	}
	var names []string
	var rest *Node
	keys := keysOf(out.Type())
	for _, key := range keys {
		switch key.role {
		case "pos":
			out.FieldByIndex(key.index).Set(reflect.ValueOf(n.Pos))
		case "rest":
			rest = &Node{Kind: Map, Pos: n.Pos}
			out.FieldByIndex(key.index).Set(reflect.ValueOf(rest))
		default:
			names = append(names, key.Name)
		}
	}
	var mistyped []string // these are not also reported as missing
	for _, entry := range n.Entries {
		switch i := slices.IndexFunc(keys, func(k structKey) bool { return k.role == "" && k.Name == entry.Key }); {
		case i >= 0:
			d.value(entry.Value, out.FieldByIndex(keys[i].index), keys[i].Field)
		case rest != nil:
			rest.Entries = append(rest.Entries, entry)
		default:
			nearest, _ := suggest.Nearest(entry.Key, names)
			mistyped = append(mistyped, nearest)
			d.errs.Addf(entry.Pos, "unknown key %s%s", textfile.Quote(entry.Key), cmp.Or(suggest.Hint(entry.Key, names), "; none is taken here"))
		}
	}
	for _, key := range keys {
		if key.Required && n.Get(key.Name).IsNull() && !slices.Contains(mistyped, key.Name) {
			d.errs.Addf(n.Pos, "the key %q is missing or has no value", key.Name)
		}
	}
}

func (d *decoder) list(n *Node, out reflect.Value, field Field) {
	items := n.AsList()
	if out.Kind() == reflect.Slice {
		out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	} else if len(items) != out.Len() {
		d.errs.Addf(n.Pos, "%s must be a list of %d values, not %d", field.Name, out.Len(), len(items))
		return
	}
	for i, item := range items {
		if item.Kind == Null {
			d.errs.Addf(item.Pos, "item %d of %s is empty", i+1, field.Name)
			continue
		}
		out.Index(i).Set(withDefaults(out.Type().Elem()))
		d.value(item, out.Index(i), field)
	}
}

func (d *decoder) mapping(n *Node, out reflect.Value, field Field) {
	if !d.expect(n, Map, field, "keys and values") {
		return
	}
	entries := reflect.MakeMap(out.Type())
	for key, value := range out.Seq2() {
		entries.SetMapIndex(key, value)
	}
	for _, entry := range n.Entries {
		key, value := withDefaults(out.Type().Key()), withDefaults(out.Type().Elem())
		d.value(&Node{Kind: Scalar, Pos: entry.Pos, Text: entry.Key}, key, Field{Name: "a key of " + field.Name})
		if held := entries.MapIndex(key); held.IsValid() {
			value.Set(held)
		}
		d.value(entry.Value, value, Field{Name: entry.Key, Limits: field.Limits})
		entries.SetMapIndex(key, value)
	}
	out.Set(entries)
}
