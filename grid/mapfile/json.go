package mapfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// Limits of a JSON or XML file. Tiles are not counted as values.
const (
	maxValues  = 1_000_000
	maxNesting = 64
)

// decodeJSON fills target from a file, which must be within the limits.
func decodeJSON(file textfile.File, target any) error {
	if err := checkJSONLimits(file); err != nil {
		return err
	}
	err := json.Unmarshal([]byte(file.Text), target)
	if err != nil && strings.Contains(err.Error(), ".0") {
		reflect.ValueOf(target).Elem().SetZero()
		err = json.Unmarshal([]byte(wholeWithPoint.ReplaceAllString(file.Text, "$1  $2")), target)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return textfile.PosAt(file.Path, file.Text, int(syntax.Offset)-1).Errorf("this is not valid JSON: %w", err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return textfile.PosAt(file.Path, file.Text, int(wrong.Offset)-1).Errorf("%w", wrongType(wrong))
	}
	if err != nil {
		return textfile.Pos{File: file.Path}.Errorf("%w", err)
	}
	return nil
}

// wholeWithPoint matches a value such as 16.0, which exporters write for whole
// numbers. Two spaces in place of its ".0" keep the columns of errors right.
var wholeWithPoint = regexp.MustCompile(`(":\s*-?\d+)\.0(\s*[,}])`)

func wrongType(wrong *json.UnmarshalTypeError) error {
	wanted := map[reflect.Kind]string{
		reflect.Int: "a whole number", reflect.Uint32: "a whole number from 0 up", reflect.Float64: "a number",
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "a list",
	}
	// The path also names our embedded structs, which unlike keys have capitals.
	keys := slices.DeleteFunc(strings.Split(wrong.Field, "."), func(key string) bool { return key != strings.ToLower(key) })
	return fmt.Errorf("%q must be %s, not this %s", strings.Join(keys, "."), cmp.Or(wanted[wrong.Type.Kind()], "an object"), wrong.Value)
}

// checkJSONLimits scans a file before the decoder, which would allocate for every value.
func checkJSONLimits(file textfile.File) error {
	text := file.Text
	lastString := ""
	values, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			start := i + 1
			for i = start; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			lastString = text[start:min(i, len(text))]
		case '[', '{':
			if end := endOfTiles(text[i:], lastString); end > 0 {
				i += end
			} else {
				depth++
			}
			lastString = ""
		case ']', '}':
			depth--
		case ',':
			values++
			lastString = ""
		}
		if err := checkSize(values, depth); err != nil {
			return textfile.PosAt(file.Path, file.Text, i).Errorf("%w", err)
		}
	}
	return nil
}

// endOfTiles returns the offset of the bracket that closes a layer's flat list of tiles, or 0.
func endOfTiles(text, key string) int {
	if key != "data" || text[0] != '[' {
		return 0
	}
	if end := strings.IndexAny(text[1:], `[]{"`) + 1; text[end] == ']' {
		return end
	}
	return 0
}

func checkSize(values, depth int) error {
	switch {
	case depth > maxNesting:
		return fmt.Errorf("the file is nested deeper than the limit of %d", maxNesting)
	case values > maxValues:
		return fmt.Errorf("the file has more than the limit of %d values, apart from tiles", maxValues)
	}
	return nil
}
