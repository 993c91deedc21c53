// Package configs holds the brains, skills, maps and game bindings that are
// built into the binary. The loaders of the other packages find them by name, so
// a program needs this package only to list them or to copy one.
package configs

import (
	"embed"
	"path"
	"strings"
)

// The patterns are narrow because Compose offers this folder for a user's own
// files, such as tokens, which must not get into the binary.
//
//go:embed brains/*.yaml skills/*.yaml games/*.yaml maps/*.txt
var files embed.FS

// Kind is a sort of built-in file. Its value is the folder that holds them.
type Kind string

// The kinds of built-in file.
const (
	Brains Kind = "brains"
	Skills Kind = "skills"
	Maps   Kind = "maps"
	Games  Kind = "games"
)

// Kinds returns every kind, in the order in which they are listed to users.
// A later release may add kinds, and files of any kind.
func Kinds() []Kind { return []Kind{Brains, Skills, Maps, Games} }

// Names returns the names of the kind's files, without extensions, in file name order.
func (k Kind) Names() []string {
	var names []string
	for _, file := range k.fileNames() {
		names = append(names, stem(file))
	}
	return names
}

// Read finds the file called name, which has no extension and may be in any
// letter case. It returns its path, such as "brains/soldier.yaml", and a copy
// of its content.
func (k Kind) Read(name string) (file string, content []byte, found bool) {
	for _, file := range k.fileNames() {
		if strings.EqualFold(stem(file), name) {
			file = path.Join(string(k), file)
			content, err := files.ReadFile(file)
			return file, content, err == nil
		}
	}
	return "", nil, false
}

func (k Kind) fileNames() []string {
	entries, _ := files.ReadDir(string(k)) // a kind with no folder has no files
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
