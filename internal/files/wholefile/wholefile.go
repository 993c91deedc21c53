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
	return describe(path, discard(draft, err))
}

// CheckFolder finds out whether files could be written in dir, once it and its
// missing parents were made, and changes nothing.
func CheckFolder(dir string) error {
	nearest := filepath.Clean(dir)
	info, err := os.Stat(nearest)
	for errors.Is(err, fs.ErrNotExist) && filepath.Dir(nearest) != nearest {
		nearest = filepath.Dir(nearest)
		info, err = os.Stat(nearest)
	}
	if err == nil && !info.IsDir() {
		err = fmt.Errorf("%s is not a folder", nearest)
	}
	if err == nil {
		err = discard(openDraft(nearest))
	}
	return describe(dir, err)
}

// Write replaces the file at path, or the one that it links to, and keeps its
// permissions. After an error, what was there is untouched.
func Write(path string, data []byte) error {
	draft, target, err := createDraft(path)
	if err != nil {
		return describe(path, err)
	}
	if old, err := os.Stat(target); err == nil {
		_ = draft.Chmod(old.Mode().Perm()) // some file systems have no permissions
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
	draft, err = openDraft(filepath.Dir(target))
	return draft, target, err
}

func openDraft(dir string) (*os.File, error) {
	return os.OpenFile(filepath.Join(dir, ".draft-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func discard(draft *os.File, openErr error) error {
	if openErr != nil {
		return openErr
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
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
