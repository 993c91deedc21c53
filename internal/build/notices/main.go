// Command notices gathers the licences of all that is linked into a program,
// which a release or an image has to pass on.
//
//	go run ./internal/build/notices FILE PACKAGE
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// unlicensed stands for the notice of a module that has none, such as a user's own.
const unlicensed = "This module has no licence file."

// moduleOfPackage makes `go list` print a name and a folder for each package.
const moduleOfPackage = `{{if .Standard}}The Go standard library{{"\t"}}{{.Root}}` +
	`{{else}}{{.Module.Path}} {{.Module.Version}}{{"\t"}}{{.Module.Dir}}{{end}}`

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying)([.-](md|txt|rst))?$`)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: notices FILE PACKAGE")
		os.Exit(2)
	}
	text, err := gather(os.Args[2], "linux", "darwin", "windows")
	if err == nil {
		err = os.WriteFile(os.Args[1], []byte(text), 0o644) //nolint:gosec // it is for all to read
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "notices:", err)
		os.Exit(1)
	}
}

// gather returns the notices of the modules that a program links on any of the systems.
func gather(program string, systems ...string) (string, error) {
	var modules []string
	for _, system := range systems {
		list := exec.Command("go", "list", "-deps", "-f", moduleOfPackage, program)
		list.Env = append(os.Environ(), "GOOS="+system)
		list.Stderr = os.Stderr
		lines, err := list.Output()
		if err != nil {
			return "", fmt.Errorf("go list for %s: %w", system, err)
		}
		modules = append(modules, strings.Split(strings.TrimSpace(string(lines)), "\n")...)
	}
	slices.Sort(modules)
	var text strings.Builder
	for _, module := range slices.Compact(modules) {
		name, folder, _ := strings.Cut(module, "\t")
		notices, err := noticesIn(folder)
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(&text, "==== %s ====\n\n%s\n\n", strings.TrimSpace(name), strings.Join(notices, "\n\n"))
	}
	return text.String(), nil
}

func noticesIn(folder string) (notices []string, err error) {
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if noticeName.MatchString(file.Name()) {
			text, err := os.ReadFile(filepath.Join(folder, file.Name()))
			if err != nil {
				return nil, err
			}
			notices = append(notices, strings.TrimSpace(string(text)))
		}
	}
	if len(notices) == 0 {
		return []string{unlicensed}, nil
	}
	return notices, nil
}
