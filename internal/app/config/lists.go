package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

const (
	maxListFileBytes = 64 << 20
	maxTokenBytes    = 8 << 10
	maxNameBytes     = 64
)

// Tokens returns no token, one for all bots, or one for each bot of every share.
func (b *Bots) Tokens() ([]string, error) {
	switch {
	case b.Token != "" && b.TokenFile != "":
		return nil, errors.New("BOT_TOKEN and BOT_TOKEN_FILE are both set; keep one")
	case b.Token != "":
		return []string{string(b.Token)}, Blame("BOT_TOKEN", checkToken(string(b.Token)))
	case b.TokenFile == "":
		return nil, nil
	}
	tokens, err := readTokens(string(b.TokenFile), "BOT_TOKEN")
	if err == nil && len(tokens) != 1 && len(tokens) < b.fleetSize() {
		err = fmt.Errorf("%s has %d tokens for %s; give one for each bot, or one for all", b.TokenFile, len(tokens), b.describeFleet())
	}
	return tokens, Blame("BOT_TOKEN_FILE", err)
}

// Names returns no names, or at least one for each bot of every share, each once.
func (b *Bots) Names() (names []string, err error) {
	if b.NamesFile == "" {
		return nil, nil
	}
	listed, err := readList(string(b.NamesFile), func(name string) error { return validateText(name, maxNameBytes) })
	seen := map[string]bool{}
	for _, name := range listed {
		if key := strings.ToLower(name); !seen[key] { // many games take "Ada" and "ada" for one name
			seen[key] = true
			names = append(names, name)
		}
	}
	if err == nil && len(names) < b.fleetSize() {
		err = fmt.Errorf("%s has %d different names for %s; give one for each bot", b.NamesFile, len(names), b.describeFleet())
	}
	return names, Blame("BOT_NAMES_FILE", err)
}

func (b *Bots) fleetSize() int { return max(b.Size(), 1) * cmp.Or(b.Share.Of, 1) }

func (b *Bots) describeFleet() string {
	if b.Share.Of > 1 {
		return fmt.Sprintf("%d shares of %d bots", b.Share.Of, b.Size())
	}
	return fmt.Sprintf("%d bots", b.Size())
}

func checkToken(token string) error {
	if len(token) > maxTokenBytes {
		return fmt.Errorf("a token is at most %d bytes long", maxTokenBytes)
	}
	return nil
}

// readTokens does not repeat a path that is missing: it may be the token itself,
// which belongs in the variable called direct.
func readTokens(path, direct string) ([]string, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%w; a token itself belongs in %s", errors.Unwrap(err), direct)
	}
	return readList(path, checkToken)
}

// readList reads a file with an item on each line, and skips blank lines and comments.
func readList(path string, check func(item string) error) (items []string, err error) {
	text, err := textfile.Read(path, maxListFileBytes)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(text, "\n") {
		line = trim(line)
		item := unquote(line)
		if item == "" || line == "#" || strings.HasPrefix(line, "# ") {
			continue
		}
		if err := check(item); err != nil {
			return nil, textfile.Pos{File: path, Line: i + 1}.Errorf("%w", err)
		}
		items = append(items, item)
	}
	return items, nil
}
