// Command notices gathers the licences of all that is linked into bot, which a
// release has to pass on.
//
//	go run ./internal/build/notices FILE
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const botPackage = "github.com/squadmate/squadmate/cmd/bot"

// moduleOfPackage makes `go list` print a name and a folder for each package that is not ours.
const moduleOfPackage = `{{if .Standard}}The Go standard library{{"\t"}}{{.Root}}` +
	`{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}{{"\t"}}{{.Module.Dir}}{{end}}`

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying)([.-](md|txt|rst))?$`)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: notices FILE")
		os.Exit(2)
	}
	text, err := gather("linux", "darwin", "windows")
	if err == nil {
		err = os.WriteFile(os.Args[1], []byte(text), 0o644) //nolint:gosec // it is for all to read
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "notices:", err)
		os.Exit(1)
	}
}

// gather returns the notices of the modules that bot links on any of the systems.
func gather(systems ...string) (string, error) {
	var modules []string
	for _, system := range systems {
		list := exec.Command("go", "list", "-deps", "-f", moduleOfPackage, botPackage)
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
		fmt.Fprintf(&text, "==== %s ====\n\n%s\n\n", name, strings.Join(notices, "\n\n"))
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
		return nil, errors.New("no licence file is in " + folder)
	}
	return notices, nil
}
