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

func TestAPrivateFileStaysPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	if err := Write(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if after, _ := os.Stat(path); after.Mode() != before.Mode() || after.Size() != 3 {
		t.Errorf("it was %v, and is %v with %d bytes", before.Mode(), after.Mode(), after.Size())
	}
}

func TestCheckFolderMakesNothingAndRefusesAFile(t *testing.T) {
	dir := t.TempDir()
	for _, fit := range []string{dir, filepath.Join(dir, "a", "b")} {
		err := CheckFolder(fit)
		if entries, _ := os.ReadDir(dir); err != nil || len(entries) > 0 {
			t.Errorf("%s: got %v, and left %v", fit, err, entries)
		}
	}
	for _, unfit := range []string{"wholefile.go", filepath.Join("wholefile.go", "below")} {
		if err := CheckFolder(unfit); err == nil || !strings.Contains(err.Error(), unfit) {
			t.Errorf("%s: got %v", unfit, err)
		}
	}
}
