package textfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/suggest"
)

// File is a user's file or a built-in one, already decoded.
type File struct {
	// Path names the file in errors: as the user gave it, or such as brains/soldier.yaml.
	Path     string
	Text     string
	Embedded bool
}

// Stem returns the file's name without folder or extension.
func (f File) Stem() string { return stem(f.Path) }

// Dir returns the folder that paths written in the file start from.
func (f File) Dir() string {
	if f.Embedded {
		return ""
	}
	return filepath.Dir(f.Path)
}

// ID is the same for every way of naming one file, so it can detect cycles.
func (f File) ID() string {
	if f.Embedded {
		return "built-in " + f.Path
	}
	path := f.Path
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path
}

// Noun returns the word for one file of a kind, such as "brain".
func Noun(kind configs.Kind) string {
	if kind == configs.Games {
		return "game binding"
	}
	return strings.TrimSuffix(string(kind), "s")
}

// Resolve returns the built-in file of that kind called nameOrPath, in any
// letter case, or else the file at that path, of at most limit bytes.
// A relative path starts from dir; "" is the working directory.
// When there is neither, the error suggests a built-in name.
func Resolve(kind configs.Kind, nameOrPath, dir string, limit int64) (File, error) {
	if path, data, found := kind.Read(strings.TrimSpace(nameOrPath)); found {
		text, err := Decode(path, data)
		return File{Path: path, Text: text, Embedded: true}, err
	}
	if strings.TrimSpace(nameOrPath) == "" {
		return File{}, fmt.Errorf("no %s is named%s", Noun(kind), suggest.Hint("", kind.Names()))
	}
	path := Join(dir, nameOrPath)
	text, err := Read(path, limit)
	if !errors.Is(err, fs.ErrNotExist) {
		return File{Path: path, Text: text}, err
	}
	if !strings.ContainsAny(nameOrPath, `./\`) {
		return File{}, fmt.Errorf("%s is neither a built-in %s nor a file%s",
			Quote(nameOrPath), Noun(kind), suggest.Hint(nameOrPath, kind.Names()))
	}
	if path, _, found := kind.Read(stem(nameOrPath)); found {
		return File{}, fmt.Errorf("%w; for the built-in %s, write %q", err, Noun(kind), stem(path))
	}
	return File{}, err
}

// ExpandHome puts the user's home in place of a leading ~/, which stays as it is
// in an env file, in quotes and after a flag's =.
func ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// Join returns the path that a file in dir means by path, or with no dir, that
// a setting means. Inside a file a backslash separates folders on every system,
// as files travel between them.
func Join(dir, path string) string {
	if dir == "" {
		return ExpandHome(path)
	}
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
