package wholefile

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestCheckLeavesNothingAndKeepsWhatIsThere(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.json")
	if err := Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	if err := Check(path); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(dir)
	if data, _ := os.ReadFile(path); string(data) != "old" || len(entries) != 1 {
		t.Errorf("the file holds %q, among %v", data, entries)
	}
}

func TestAnUnwritablePathIsNamedWithItsCause(t *testing.T) {
	dir := t.TempDir()
	for path, cause := range map[string]string{
		dir:                                     "not a regular file",
		filepath.Join(dir, "missing", "a.json"): "there is no folder",
		filepath.Join(dir, strings.Repeat("n", 300)): "too long",
	} {
		for _, err := range []error{Check(path), Write(path, nil)} {
			if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: got %v, want %q", path, err, cause)
			}
		}
	}
}

func TestAReaderNeverSeesPartOfAFile(t *testing.T) {
	path, data := filepath.Join(t.TempDir(), "a"), make([]byte, 1<<16)
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			if err := Write(path, data); err != nil {
				t.Error(err)
			}
			if read, err := os.ReadFile(path); len(read) != len(data) {
				t.Errorf("read %d of %d bytes: %v", len(read), len(data), err)
			}
		})
	}
	writers.Wait()
}
