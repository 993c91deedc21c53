package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/suggest"
)

// Unknown lists the variables that have our prefix and are like none of ours.
// They may be the user's own, so they deserve a warning and no more.
func (e Environment) Unknown() []string {
	_, unknown := e.unknownVariables()
	return unknown
}

// Strict returns an error for each variable that is no setting and that Parse
// lets pass, for an environment that should hold nothing else.
func (e Environment) Strict() error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(e)) {
		if !strings.HasPrefix(name, "BOT_") || slices.Contains(e.Unknown(), name) {
			problems = append(problems, fmt.Errorf("%s: there is no such setting", name))
		}
	}
	return errors.Join(problems...)
}

// serviceLink matches the entries that Kubernetes adds for a service called bot or arena.
var serviceLink = regexp.MustCompile(`_SERVICE_(HOST|PORT)|_PORT_\d+_|_PORT=(tcp|udp)://`)

func (e Environment) unknownVariables() (misspelt []error, unknown []string) {
	known := map[string][]string{} // names without their prefix, by prefix
	for _, v := range allVariables() {
		prefix, rest, _ := strings.Cut(v.name(), "_")
		known[prefix] = append(known[prefix], rest)
	}
	for _, name := range slices.Sorted(maps.Keys(e)) {
		prefix, rest, ok := strings.Cut(name, "_")
		if !ok || known[prefix] == nil || slices.Contains(known[prefix], rest) || serviceLink.MatchString(name+"="+e[name]) {
			continue
		}
		if meant, ok := meantBy(prefix, rest, known[prefix]); ok {
			misspelt = append(misspelt, fmt.Errorf("%s: there is no such setting; did you mean %s_%s?", name, prefix, meant))
		} else {
			unknown = append(unknown, name)
		}
	}
	return misspelt, unknown
}

// meantBy finds the name, without its prefix, that was mistyped or guessed.
func meantBy(prefix, typed string, names []string) (string, bool) {
	guessed := guessesOf(prefix, typed, names)
	if nearest, ok := suggest.Nearest(typed, names); ok && len(guessed) != 1 {
		return nearest, true
	}
	if len(guessed) == 0 {
		return "", false
	}
	return guessed[0], true
}

// addressSetting holds, by prefix, what people mean when they name a host or a port.
var addressSetting = map[string]string{"BOT": "SERVER_URL", "ARENA": "ADDR"}

// guessesOf returns the names that a rightly spelt word may stand for, as URL
// does for SERVER_URL.
func guessesOf(prefix, typed string, names []string) []string {
	if typed == "HOST" || typed == "PORT" {
		typed = addressSetting[prefix]
	}
	if slices.Contains(names, typed) {
		return []string{typed}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(strings.Split(name, "_"), typed) })
}

// VariableFor returns the variable that does what a flag such as "count" or
// "server-url" might, from the first of groups such as Bots{} that has one.
func VariableFor(flag string, groups ...any) (name string, found bool) {
	typed := strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
	for _, group := range groups {
		var prefix string
		var names []string
		for _, v := range variablesOf(reflect.TypeOf(group)) {
			prefix, name, _ = strings.Cut(v.name(), "_")
			names = append(names, name)
		}
		if guessed := guessesOf(prefix, typed, names); len(guessed) == 1 {
			return prefix + "_" + guessed[0], true
		}
	}
	return "", false
}
