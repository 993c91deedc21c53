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
	temp, _, err := createTempFor(path)
	return writeError(path, discard(temp, err))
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
		err = discard(createTempIn(nearest))
	}
	return writeError(dir, err)
}

// Write replaces the file at path, or the one that it links to, and keeps its
// permissions. After an error, what was there is untouched.
func Write(path string, data []byte) error {
	temp, target, err := createTempFor(path)
	if err != nil {
		return writeError(path, err)
	}
	if old, err := os.Stat(target); err == nil {
		_ = temp.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	_, err = temp.Write(data)
	err = errors.Join(err, temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first error is the one that matters
	}
	return writeError(path, err)
}

// createTempFor opens a new file beside the target, since a rename cannot cross
// file systems.
func createTempFor(path string) (temp *os.File, target string, err error) {
	target, err = filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return nil, "", errors.New("it is not a regular file")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	temp, err = createTempIn(filepath.Dir(target))
	return temp, target, err
}

func createTempIn(dir string) (*os.File, error) {
	return os.OpenFile(filepath.Join(dir, ".draft-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func discard(temp *os.File, openErr error) error {
	if openErr != nil {
		return openErr
	}
	return errors.Join(temp.Close(), os.Remove(temp.Name()))
}

// writeError names path in an error, in place of the temporary file.
func writeError(path string, err error) error {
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
