// Package configs holds the brains, skills, maps and game bindings that are
// built into the binary.
package configs

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed */*
var files embed.FS

// FS has one folder for each [Kind], such as brains/soldier.yaml.
var FS fs.FS = files

// Kind is a sort of built-in file. Its value is its folder in [FS].
type Kind string

// The kinds of built-in file.
const (
	Brains Kind = "brains"
	Skills Kind = "skills"
	Maps   Kind = "maps"
	Games  Kind = "games"
)

// Kinds returns every kind, in the order in which they are listed to users.
func Kinds() []Kind { return []Kind{Brains, Skills, Maps, Games} }

// Noun returns the word for one file of this kind, such as "brain".
func (k Kind) Noun() string { return strings.TrimSuffix(string(k), "s") }

// Names returns the names of the kind's files, without extensions, in file name order.
func (k Kind) Names() []string {
	var names []string
	for _, file := range k.fileNames() {
		names = append(names, stem(file))
	}
	return names
}

// Read returns the path in [FS] and the content of the file called name,
// which has no extension and may be in any letter case.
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
