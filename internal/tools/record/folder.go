package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
)

// Extension ends the name of every recording.
const Extension = ".rec"

const (
	maxNameBytes = 64
	maxSameName  = 100_000
)

// folder names and creates the files of one run.
type folder struct {
	dir   string
	stamp string // leads each name, so none is hidden, looks like a flag or is a device on Windows
}

func openFolder(dir string, started time.Time) (folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return folder{}, err
	}
	probe, err := os.CreateTemp(dir, ".probe-*")
	if err != nil {
		return folder{}, fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
	}
	return folder{dir, started.UTC().Format("20060102-150405")}, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// create never opens what is there already, be it another process's file or a link.
func (f folder) create(bot string) (io.WriteCloser, string, error) {
	stem := filepath.Join(f.dir, f.stamp+"-"+safeName(bot))
	path := stem + Extension
	for next := 2; ; next++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			return file, path, nil
		}
		if !errors.Is(err, fs.ErrExist) || next > maxSameName {
			return nil, path, err
		}
		path = fmt.Sprintf("%s.%d%s", stem, next, Extension)
	}
}

// safeName keeps only letters, digits and hyphens.
func safeName(name string) string {
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(strings.ToValidUTF8(safe[:min(len(safe), maxNameBytes)], ""), "bot")
}
