package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	maxFields = 64 // of a table
	maxTuple  = 24 // items of a list whose positions each have a meaning
	maxTables = 256
)

// table is records of one form: the messages of a kind, or the items of a collection in them.
type table struct {
	kind   *kind
	at     path // of the collection in the arguments; nil for the messages themselves
	keyed  bool // the collection is a map
	stride int  // the collection is a flat list with so many values for each item
	// If mark is not nil, the table is only the rows in which that field is among some values.
	mark   path
	among  []any
	rows   []row
	fields []path // of the scalars in a row
}

// row is a message's arguments, or an item as the list of its key and itself.
type row struct {
	message int // its index in the kind
	time    float64
	value   any
}

var keyField, itemField = path{0}, path{1}

func (t *table) isCollection() bool { return t.at != nil }

func (t *table) values(field path) []any {
	return mapped(t.rows, func(r row) any { return field.in(r.value) })
}

// givenValues leaves out the rows in which the field is nil or absent.
func (t *table) givenValues(field path) []any {
	return filter(t.values(field), func(value any) bool { return value != nil })
}

// collection returns the expression of the collection, in an entry of receive or in the state.
func (t *table) collection() string { return t.kind.expression(t.at) }

func (k *kind) expression(at path) string {
	if k.isState() {
		return at[1:].from("state")
	}
	return at.fromArguments()
}

// expression returns the expression of a field, where the collection is that of the given expression.
func (t *table) expression(field path, collection string) string {
	switch {
	case !t.isCollection():
		return t.kind.expression(field)
	case field.is(keyField):
		return "key"
	case t.stride > 0 && field[1] != 0:
		return fmt.Sprintf("%s[key + %d]", collection, field[1])
	case t.stride > 0:
		return "it"
	}
	return field[1:].from("it")
}

// only returns the part of t in which a field has one of some values.
func (t *table) only(field path, values []any) *table {
	part := *t
	part.mark, part.among = field, values
	part.rows = filter(t.rows, func(r row) bool { return slices.Contains(values, field.in(r.value)) })
	return &part
}

// condition returns the expression that is true of the table's rows, or "" if all are.
func (t *table) condition(collection string) string {
	var conditions []string
	if t.stride > 0 {
		conditions = append(conditions, fmt.Sprintf("key %% %d == 0", t.stride))
	}
	if t.mark != nil {
		conditions = append(conditions, fmt.Sprintf("%s in [%s]", t.expression(t.mark, collection), strings.Join(mapped(t.among, literal), ", ")))
	}
	return strings.Join(conditions, " and ")
}

func (t *table) String() string {
	switch {
	case !t.isCollection():
		return t.kind.String()
	case t.kind.isState():
		return t.collection()
	}
	return t.collection() + " of " + t.kind.String()
}

// name returns the word by which the game calls the table.
func (t *table) name() string {
	if t.at.name() != "" {
		return t.at.name()
	}
	return idText(t.kind.name)
}

func (t *table) fieldCalled(is func(string) bool) path {
	if i := slices.IndexFunc(t.fields, func(field path) bool { return is(field.name()) }); i >= 0 {
		return t.fields[i]
	}
	return nil
}

// tablesOf returns the table of a kind's messages, and then those of the collections in them.
// isID reports whether a text is known as a value, which makes it an id where it is a key.
func tablesOf(k *kind, isID func(string) bool) []*table {
	root := &table{kind: k}
	for i, m := range k.messages {
		root.rows = append(root.rows, row{i, m.time, m.args})
	}
	tables := []*table{root}
	root.findFields(nil, k.arguments(), func(at path, values []any) bool {
		t := &table{kind: k, at: at, keyed: !k.sent && isKeyedByID(values, isID), stride: strideOf(values)}
		if len(at) == 0 || !t.keyed && t.stride == 0 && !isListOfItems(values) || k.sent && slices.ContainsFunc(below(values, 0), isContainer) {
			return false
		}
		t.readItems(isID)
		tables = append(tables, t)
		return true
	})
	return tables
}

// findFields adds the paths of the scalars below at, but not those in what isCollection accepts.
func (t *table) findFields(at path, values []any, isCollection func(path, []any) bool) {
	switch {
	case len(t.fields) == maxFields || t.kind.tag != "" && !t.isCollection() && at.is(path{0, t.kind.tag}):
	case !slices.ContainsFunc(values, isContainer):
		t.fields = append(t.fields, at)
	case !isCollection(at, values):
		for _, step := range stepsInto(values) {
			t.findFields(at.with(step), below(values, step), isCollection)
		}
	}
}

func (t *table) readItems(isID func(string) bool) {
	for i, m := range t.kind.messages {
		collection := t.at.in(m.args)
		for _, step := range stepsInto([]any{collection}) {
			item := path{step}.in(collection)
			if position, ok := step.(int); ok && t.stride > 0 {
				if position%t.stride != 0 {
					continue
				}
				list := collection.([]any)
				item = list[position:min(position+t.stride, len(list))]
			}
			t.rows = append(t.rows, row{i, m.time, []any{step, item}})
		}
	}
	if t.keyed {
		t.fields = []path{keyField}
	}
	t.findFields(itemField, t.values(itemField), func(at path, values []any) bool {
		return !at.is(itemField) && (isKeyedByID(values, isID) || isListOfItems(values))
	})
}

var fieldName = regexp.MustCompile(`^[_$]*[A-Za-z][a-z_]*([A-Z][a-z]+)*[A-Z]{0,2}$`)

// isKeyedByID tells a map of items from a record with named fields.
func isKeyedByID(values []any, isID func(string) bool) bool {
	keys := stepsInto(filter(values, isMap))
	ids := count(keys, func(key any) bool { return !fieldName.MatchString(key.(string)) })
	if ratio(ids, len(keys)) >= 0.5 {
		return true
	}
	holdsItems := all(keys, func(key any) bool { return slices.ContainsFunc(below(values, key), isContainer) })
	return holdsItems && (ids > 0 || slices.ContainsFunc(keys, func(key any) bool { return isID(key.(string)) })) && haveOneForm(values, keys)
}

func haveOneForm(values, steps []any) bool {
	common := stepsInto(below(values, steps[0]))
	return all(steps, func(step any) bool {
		return share(stepsInto(below(values, step)), func(inner any) bool { return slices.Contains(common, inner) }) > 0.5
	})
}

// isListOfItems tells a list of like items from a tuple, whose positions each have a meaning.
func isListOfItems(values []any) bool {
	lists := filter(values, isList)
	if len(lists) == 0 {
		return false
	}
	lengths := mapped(lists, func(list any) float64 { return float64(len(list.([]any))) })
	items := filter(slices.Concat(mapped(lists, func(list any) []any { return list.([]any) })...), func(item any) bool { return item != nil })
	varies := slices.Min(lengths) != slices.Max(lengths)
	switch {
	case slices.Max(lengths) > maxTuple || slices.Min(lengths) == 0:
		return true
	case all(items, isMap):
		return varies || haveOneForm(lists, stepsInto(lists))
	case all(items, isList):
		isRecord := func(item any) bool { return len(item.([]any)) > 1 && !isContainer(item.([]any)[0]) }
		return all(items, isRecord) && strideOf(items) == 0 && (varies || len(distinct(mapped(items, func(item any) any { return len(item.([]any)) }))) == 1)
	}
	return false
}

// strideOf returns how many values each item has in a flat list such as
// [id, x, y, id, x, y], or 0. Items start with an id, which stays, and then a place, which changes.
func strideOf(values []any) int {
	lists := mapped(filter(values, isList), func(list any) []any { return list.([]any) })
	if len(lists) < 20 || slices.ContainsFunc(lists, func(list []any) bool { return slices.ContainsFunc(list, isContainer) }) {
		return 0
	}
	changes := func(position int) float64 {
		column := below(values, position)
		changed := 0
		for i := 1; i < len(column); i++ {
			changed += int(weight(column[i] != column[i-1]))
		}
		return ratio(changed, len(column))
	}
	items := lists[len(lists)/2]
	for stride := 3; stride <= maxTuple && 2*stride <= len(items); stride++ {
		fits, moving := all(lists, func(list []any) bool { return len(list)%stride == 0 }), 0
		for start := 0; fits && start < min(len(items), 4*stride); start += stride {
			fits = changes(start) < 0.1 && !slices.Contains(items[start+1:start+3], any(0.0)) && idText(items[start]) != ""
			moving += int(weight(min(changes(start+1), changes(start+2)) > 0.1))
		}
		if fits && (moving > 1 || moving == 1 && len(items) > 2*stride) {
			return stride
		}
	}
	return 0
}

// axes is two fields that may be the coordinates of a point.
type axes struct{ x, y path }

// pairsOf returns the pairs of numbers that may be coordinates: x with y or z
// where the names say so, and otherwise neighbours in a list or any two in a map.
func (t *table) pairsOf() []axes {
	fields := filter(t.fields, func(field path) bool {
		values := t.givenValues(field)
		return ratio(len(numbers(values)), len(values)) > 0.9
	})
	var named, others []axes
	for i, x := range fields {
		for _, y := range fields[i+1:] {
			position, inList := x[len(x)-1].(int)
			switch {
			case !x.parent().is(y.parent()):
			case areTwins(x.name(), y.name()):
				named = append(named, axes{x, y})
			case !inList || y[len(y)-1] == position+1 || y[len(y)-1] == position+2:
				others = append(others, axes{x, y})
			}
		}
	}
	others = filter(others, func(other axes) bool {
		return !slices.ContainsFunc(named, func(n axes) bool { return n.x.parent().is(other.x.parent()) })
	})
	const maxPairs = 32
	pairs := slices.Concat(named, others)
	return pairs[:min(len(pairs), maxPairs)]
}

var axisLetter = regexp.MustCompile(`^x|x$`)

// areTwins reports whether two names differ as x from y or z.
func areTwins(x, y string) bool {
	x, y = strings.ToLower(x), strings.ToLower(y)
	return x != y && (axisLetter.ReplaceAllString(x, "y") == y || axisLetter.ReplaceAllString(x, "z") == y)
}

// recurrence returns the share of rows whose id came in the second before, and whether no message repeats one.
func (t *table) recurrence(ids []string) (lasting float64, unique bool) {
	last, recurring, repeated := map[string]row{}, 0, 0
	for i, r := range t.rows {
		if before, seen := last[ids[i]]; seen && before.message == r.message {
			repeated++
		} else if seen && r.time-before.time < 1 {
			recurring++
		}
		last[ids[i]] = r
	}
	return ratio(recurring, len(ids)), repeated == 0
}
