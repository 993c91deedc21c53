package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// Environment maps the names of variables, in upper case, to values that are
// trimmed, unquoted and not empty.
type Environment map[string]string

// NewEnvironment cleans a list of NAME=value, such as that of os.Environ.
func NewEnvironment(entries []string) Environment {
	environment := Environment{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		name = strings.TrimSpace(name)
		upper := strings.ToUpper(name)
		if value = unquote(value); value != "" && (name == upper || environment[upper] == "") {
			environment[upper] = value
		}
	}
	return environment
}

// Over returns the variables of e, and those of fallback that e does not set.
func (e Environment) Over(fallback Environment) Environment {
	both := Environment{}
	maps.Copy(both, fallback)
	maps.Copy(both, e)
	return both
}

// Only returns the named variables of e, for a command that a fault in any
// other must not stop.
func (e Environment) Only(names ...string) Environment {
	kept := maps.Clone(e)
	maps.DeleteFunc(kept, func(name, _ string) bool { return !slices.Contains(names, name) })
	return kept
}

// Parse fills groups such as *[Bots]. The error has a line for each wrong or
// misspelt variable; the field of a wrong one is left zero, and all the others
// are filled.
func (e Environment) Parse(groups ...any) error {
	problems, _ := e.unknownVariables()
	for _, group := range groups {
		problems = append(problems, e.parseGroup(reflect.ValueOf(group).Elem())...)
	}
	return errors.Join(problems...)
}

var parsers = map[reflect.Type]env.ParserFunc{
	reflect.TypeFor[[]string]():      func(text string) (any, error) { return parseWords(text), nil },
	reflect.TypeFor[int]():           func(text string) (any, error) { return parseInt(text) },
	reflect.TypeFor[float64]():       func(text string) (any, error) { return parseRate(text) },
	reflect.TypeFor[time.Duration](): func(text string) (any, error) { return parseDuration(text) },
}

func (e Environment) parseGroup(group reflect.Value) (problems []error) {
	variables := variablesOf(group.Type())
	values := map[string]string{}
	for _, v := range variables {
		values[v.name()] = v.normalise(e[v.name()])
	}

	// The library's errors name the Go field and not the variable.
	byField := map[string]error{}
	var failures env.AggregateError
	if errors.As(env.ParseWithOptions(group.Addr().Interface(), env.Options{Environment: values, FuncMap: parsers}), &failures) {
		for _, failure := range failures.Errors {
			if parseError, ok := errors.AsType[env.ParseError](failure); ok {
				byField[parseError.Name] = parseError.Err
			} else {
				problems = append(problems, failure)
			}
		}
	}

	for _, v := range variables {
		field, err := group.FieldByIndex(v.Index), byField[v.Name]
		if isSet := values[v.name()] != "" || v.Tag.Get("envDefault") != ""; err == nil && isSet {
			err = v.validate(field)
		}
		if err != nil {
			field.SetZero()
			problems = append(problems, v.problem(e[v.name()], err))
		}
	}
	return problems
}

func (v variable) problem(value string, cause error) error {
	if v.isSecret() || v.Type.Kind() == reflect.Slice { // a list's errors quote the entry
		return Blame(v.name(), cause)
	}
	return Blame(v.name()+"="+textfile.Quote(value), cause)
}

// Blame puts the name of a variable before each of the errors joined in err.
// It returns nil for nil.
func Blame(name string, err error) error {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || !strings.Contains(err.Error(), "\n") {
		return fmt.Errorf("%s: %w", name, err)
	}
	var blamed []error
	for _, each := range joined.Unwrap() {
		blamed = append(blamed, Blame(name, each))
	}
	return errors.Join(blamed...)
}
