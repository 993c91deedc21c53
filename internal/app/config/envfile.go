package config

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

const (
	maxEnvFileBytes = 1 << 20
	maxLineErrors   = 10
)

// closingQuotes has the curly quotes too, which word processors and chat put in.
var closingQuotes = map[rune]string{'"': `"`, '\'': `'`, '“': "”", '‘': "’"}

var (
	assignment      = regexp.MustCompile(`^(?i:(?:export|set)\s+)?([A-Za-z_][\w.-]*)[\s\pZ]*=(.*)$`)
	trailingComment = regexp.MustCompile(`[\s\pZ]#.*`)
)

// ReadEnvFile reads lines of NAME=value. A value is taken as it stands, without
// escapes or expansion. Errors give line numbers and never quote the file, which
// may hold secrets.
func ReadEnvFile(path string) (Environment, error) {
	text, err := textfile.Read(path, maxEnvFileBytes)
	if err != nil {
		return nil, err
	}
	return parseEnvFile(path, text)
}

func parseEnvFile(path, text string) (Environment, error) {
	environment := Environment{}
	var problems []error
	for i, line := range strings.Split(text, "\n") {
		if line = trim(line); line == "" || line[0] == '#' {
			continue
		}
		name, value, err := parseAssignment(line)
		switch {
		case err != nil && len(problems) < maxLineErrors:
			problems = append(problems, textfile.Pos{File: path, Line: i + 1}.Errorf("%w", err))
		case value == "":
			delete(environment, name)
		default:
			environment[name] = value
		}
	}
	return environment, errors.Join(problems...)
}

func parseAssignment(line string) (name, value string, err error) {
	parts := assignment.FindStringSubmatch(line)
	if parts == nil {
		return "", "", errors.New("expected NAME=value, or a comment that starts with #")
	}
	name, value = strings.ToUpper(parts[1]), trim(parts[2])
	opening, size := utf8.DecodeRuneInString(value)
	closing, quoted := closingQuotes[opening]
	if !quoted {
		return name, trim(trailingComment.ReplaceAllString(parts[2], "")), nil
	}
	value, rest, closed := strings.Cut(value[size:], closing)
	if rest = trim(rest); !closed || rest != "" && rest[0] != '#' {
		return "", "", errors.New("a value that starts with a quote must end with it, on the same line")
	}
	return name, trim(value), nil
}

// trim also removes the invisible characters that come along with pasted text.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}

// unquote trims text and takes off one pair of quotes, which `docker run
// --env-file` and the Windows shell leave on.
func unquote(text string) string {
	text = trim(text)
	opening, size := utf8.DecodeRuneInString(text)
	if closing, quoted := closingQuotes[opening]; quoted {
		if inner, closed := strings.CutSuffix(text[size:], closing); closed {
			return trim(inner)
		}
	}
	return text
}
