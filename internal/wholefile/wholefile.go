// Package wholefile writes a file whole or not at all.
package wholefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Check finds out whether [Write] could write path now, and changes nothing.
func Check(path string) error {
	draft, _, err := createDraft(path)
	if err != nil {
		return describe(path, err)
	}
	return describe(path, errors.Join(draft.Close(), os.Remove(draft.Name())))
}

// Write replaces the file at path, or the one that it links to. After an error,
// what was there is untouched.
func Write(path string, data []byte) error {
	draft, target, err := createDraft(path)
	if err != nil {
		return describe(path, err)
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), target)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error is the one that matters
	}
	return describe(path, err)
}

// createDraft opens a new file beside the target, since a rename cannot cross
// file systems.
func createDraft(path string) (draft *os.File, target string, err error) {
	target, err = filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return nil, "", errors.New("it is not a regular file")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	name := filepath.Join(filepath.Dir(target), ".draft-"+rand.Text())
	draft, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return draft, target, err
}

// describe leaves the draft's name out of an error.
func describe(path string, err error) error {
	switch pathError, named := errors.AsType[*fs.PathError](err); {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("there is no folder %s", filepath.Dir(path))
	case named:
		err = pathError.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
