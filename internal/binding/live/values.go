package live

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
)

// values evaluates the keys of a login or a join. Each method gives the zero
// value for a key that is not there, and the first failure sticks in err.
type values struct {
	*formula.Machine
	err error
}

func (v *values) fail(err error) { v.err = cmp.Or(v.err, err) }

func (v *values) plain(f file.Expr) any {
	value, err := v.Eval(f)
	v.fail(err)
	copied, err := formula.Plain(value)
	if err != nil {
		v.fail(f.Errorf("%w", err))
	}
	return copied
}

func (v *values) text(f file.Expr) string { return v.asText(f, "this", v.plain(f)) }

// asText refuses nil, which is most often a field that a login's reply lacks.
func (v *values) asText(f file.Expr, what string, value any) string {
	switch {
	case f == nil:
	case value == nil:
		v.fail(f.Errorf("%s has no value: %w", what, v.Absence()))
	case !formula.IsScalar(value):
		v.fail(f.Errorf("%s must be text or a number, not %s", what, formula.Describe(value)))
	}
	return formula.Text(value)
}

// seconds takes a number, also one that a server sent as text.
func (v *values) seconds(f file.Expr) float64 {
	const year = 365 * 24 * 3600
	n, err := strconv.ParseFloat(v.text(f), 64)
	if err != nil || !(n >= 0) {
		v.fail(f.Errorf("this must be a number of seconds"))
	}
	return min(n, year)
}

// record never returns nil.
func (v *values) record(f file.Expr) map[string]any {
	value := v.plain(f)
	if record, ok := value.(map[string]any); ok {
		return record
	}
	if value != nil {
		v.fail(f.Errorf("this must be keys and values, not %s", formula.Describe(value)))
	}
	return map[string]any{}
}

// texts reads a query or a form, where a list repeats its key.
func (v *values) texts(f file.Expr) url.Values {
	if f == nil {
		return nil
	}
	texts, record := url.Values{}, v.record(f)
	for _, key := range slices.Sorted(maps.Keys(record)) {
		items, isList := record[key].([]any)
		if !isList {
			items = []any{record[key]}
		}
		for _, item := range items {
			texts.Add(key, v.asText(f, strconv.Quote(key), item))
		}
	}
	return texts
}

func (v *values) header(f file.Expr) http.Header {
	header := http.Header{}
	for name, texts := range v.texts(f) {
		header[http.CanonicalHeaderKey(name)] = texts
	}
	return header
}
