package wholefile

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Claim fails while another process, or another caller, has a claim to path. A
// claim ends with release or with its process, however that ends. It is a lock
// on a hidden file beside path, so it holds between containers that share a volume.
func Claim(path string) (release func(), err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"), flock.SetPermissions(0o644))
	// After an error, as on a file system without locks, the file is still worth writing.
	if locked, err := lock.TryLock(); !locked && err == nil {
		return nil, fmt.Errorf("%s belongs to another process, which is still running", path)
	}
	return func() {
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}, nil
}
