package config

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/squadmate/squadmate/internal/files/suggest"
)

// variable is the declaration of one setting.
type variable struct{ reflect.StructField }

func variablesOf(group reflect.Type) (variables []variable) {
	for field := range group.Fields() {
		variables = append(variables, variable{field})
	}
	return variables
}

func allVariables() []variable {
	return slices.Concat(
		variablesOf(reflect.TypeFor[Bots]()),
		variablesOf(reflect.TypeFor[Logging]()),
		variablesOf(reflect.TypeFor[Arena]()),
	)
}

func (v variable) name() string { return v.Tag.Get("env") }

func (v variable) isSecret() bool { return v.Tag.Get("secret") != "" }

func (v variable) choices() []string {
	return strings.FieldsFunc(v.Tag.Get("choices"), func(r rune) bool { return r == ',' })
}

// synonyms are other programs' words for our choices.
var synonyms = map[string]string{"warning": "warn", "messagepack": "msgpack"}

// normalise turns a typed value into what the variable's parser expects, or
// into "" if it means the same as no value.
func (v variable) normalise(value string) string {
	word := strings.ToLower(value)
	switch {
	case v.Tag.Get("unset") == "off" && slices.Contains([]string{"off", "false", "no", "none"}, word):
		return ""
	case len(v.choices()) == 0:
		return value
	case synonyms[word] != "":
		return synonyms[word]
	}
	return word
}

// validate checks a parsed value against the variable's tags.
func (v variable) validate(value reflect.Value) error {
	low, _ := strconv.ParseFloat(v.Tag.Get("min"), 64)
	high, err := strconv.ParseFloat(v.Tag.Get("max"), 64)
	bounded := err == nil
	switch choices := v.choices(); {
	case len(choices) > 0 && !slices.Contains(choices, value.String()):
		return fmt.Errorf("not a valid choice%s", suggest.Hint(value.String(), choices))
	case !bounded:
		return nil
	case value.Kind() == reflect.String:
		return validateText(value.String(), int(high))
	}
	if number := value.Convert(reflect.TypeFor[float64]()).Float(); number < low || number > high {
		return fmt.Errorf("must be from %s to %s", v.Tag.Get("min"), v.Tag.Get("max"))
	}
	return nil
}

func validateText(text string, maxBytes int) error {
	if len(text) > maxBytes || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("must be one line of UTF-8, at most %d bytes long", maxBytes)
	}
	return nil
}
