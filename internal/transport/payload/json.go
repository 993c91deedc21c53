package payload

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// JSON returns the value that text holds.
func JSON(text []byte) Value {
	// gjson has a check of its own, but no limit on how deep that recurses.
	if !json.Valid(text) {
		return leaf{err: fmt.Errorf("it is not JSON: %w", json.Unmarshal(text, new(json.RawMessage)))}
	}
	return jsonValue{gjson.ParseBytes(text)}
}

type jsonValue struct {
	gjson.Result
}

func (v jsonValue) Kind() Kind {
	switch {
	case v.IsArray():
		return List
	case v.IsObject():
		return Map
	}
	return Scalar
}

func (v jsonValue) Parts() (parts []Part, err error) {
	if v.Kind() == Scalar {
		return nil, nil
	}
	for key, item := range v.ForEach {
		if len(parts) == MaxValues {
			return nil, errTooLarge
		}
		parts = append(parts, Part{strings.Clone(key.Str), jsonValue{item}})
	}
	return parts, nil
}

// build clones strings, each of which would otherwise keep the whole frame in memory.
func (v jsonValue) build(b *Builder, depth int) (any, error) {
	if err := b.count(1, depth); err != nil {
		return nil, err
	}
	if v.Type == gjson.String {
		return strings.Clone(v.Str), nil
	}
	if v.Type != gjson.JSON {
		return v.Value(), nil
	}
	whole := newCollection(v.Kind())
	for key, item := range v.ForEach {
		value, err := jsonValue{item}.build(b, depth+1)
		if err != nil {
			return nil, err
		}
		whole.add(strings.Clone(key.Str), value)
	}
	return whole.value(), nil
}
