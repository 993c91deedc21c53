package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// tellingKeys are top-level keys that show what a YAML file is meant to be.
var tellingKeys = map[configs.Kind][]string{
	configs.Brains: {"about", "extends", "pair", "tuning", "phrases", "schemes", "conditions", "actions", "start", "planners", "machines"},
	configs.Skills: {"reaction", "first_aim", "settled_aim", "settling", "turn_speed"},
	configs.Games:  {"colyseus", "socketio", "websocket", "login", "join", "tick_rate", "units", "world", "self", "players", "entities", "receive", "movement", "send"},
}

// kindOf says what a built-in name or a file is meant to be, sound or not.
func kindOf(nameOrPath string) (configs.Kind, error) {
	if kinds := builtInKinds(nameOrPath); len(kinds) > 0 {
		return kinds[0], nil
	}
	if base := strings.ToLower(filepath.Base(nameOrPath)); strings.HasSuffix(base, ".env") || strings.HasPrefix(base, ".env.") {
		return "", fmt.Errorf("%s: to check a file of settings, run: bot --env-file %[1]s check", nameOrPath)
	}
	text, err := textfile.Read(nameOrPath, yamlfile.MaxBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(nameOrPath, `./\`):
		return "", fmt.Errorf("%s is neither built in nor a file%s", textfile.Quote(nameOrPath), suggest.Hint(nameOrPath, builtInNames()))
	case err != nil && !mapfile.Recognize(nameOrPath):
		return "", err
	case err != nil: // a map may be far larger than the others
		return configs.Maps, nil
	}
	keys := slices.DeleteFunc(topLevelKeys(text), func(key string) bool { return key == "version" })
	best, most := configs.Brains, 0
	for _, kind := range configs.Kinds() {
		telling := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !slices.Contains(tellingKeys[kind], key) })
		if len(telling) > most {
			best, most = kind, len(telling)
		}
	}
	if 2*most <= len(keys) && mapfile.Recognize(nameOrPath) {
		return configs.Maps, nil
	}
	return best, nil
}

var keyAtLineStart = regexp.MustCompile(`(?m)^["']?(\w+)["']? *:`)

// topLevelKeys also finds those of a file that is not valid YAML.
func topLevelKeys(text string) (keys []string) {
	if root, err := yamlfile.Parse("", text); err == nil {
		return root.Keys()
	}
	for _, match := range keyAtLineStart.FindAllStringSubmatch(text, -1) {
		keys = append(keys, match[1])
	}
	return keys
}

func builtInKinds(name string) []configs.Kind {
	return slices.DeleteFunc(configs.Kinds(), func(kind configs.Kind) bool {
		_, _, found := kind.Read(name)
		return !found
	})
}

func builtInNames() (names []string) {
	for _, kind := range configs.Kinds() {
		names = append(names, kind.Names()...)
	}
	return names
}
