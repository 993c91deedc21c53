package textfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/squadmate/squadmate/configs"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestEveryEncodingAndLineEndReadsAlike(t *testing.T) {
	const want = "name: Zoë 🙂\n\nlast\n"
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
			data, _ := e.NewEncoder().Bytes([]byte(strings.ReplaceAll(want, "\n", lineEnd)))
			if got, err := Decode("a", data); got != want {
				t.Errorf("%v with %q gives %q, %v", e, lineEnd, got, err)
			}
		}
	}
}

func TestReadRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "latin", "ok\r\nZo\xeb secret")
	write(t, "binary", "PNG\x00")
	write(t, "big", strings.Repeat("x", 1025))
	write(t, "folder/x", "")
	for path, want := range map[string]string{
		"latin":    "latin:2:3: the text is not valid UTF-8; save the file as UTF-8",
		"binary":   "binary:1:4: this is not a text file: it holds a zero byte",
		"big":      "big: the file is larger than the limit of 1 KiB",
		"folder":   "folder: this is a directory, not a file",
		os.DevNull: os.DevNull + ": this is a device, pipe or socket, not a regular file",
		"":         "the file name is empty",
	} {
		if _, err := Read(path, 1024); fmt.Sprint(err) != want {
			t.Errorf("%q gives %v, want %s", path, err, want)
		}
	}
	if _, err := Read("a\x1b[2J", 1024); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), `a\x1b[2J: `) {
		t.Errorf("a missing file gives %q", err)
	}
	if text, err := Read("big", 1025); err != nil || len(text) != 1025 {
		t.Errorf("a file at the limit gives %d bytes, %v", len(text), err)
	}
}

func TestResolve(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "hard", "mine")
	write(t, "sub/hard.yaml", "nested")
	resolve := func(name, dir string) File {
		file, err := Resolve(configs.Skills, name, dir, 100)
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	if file := resolve("HARD", ""); !file.Embedded || file.Stem() != "hard" {
		t.Errorf("a name gives %+v", file)
	}
	if file := resolve("./hard", ""); file.Text != "mine" {
		t.Errorf("a path gives %+v", file)
	}
	direct, roundabout := resolve("sub/hard.yaml", ""), resolve(`..\sub\hard.yaml`, "sub")
	if direct.Text != "nested" || direct.ID() != roundabout.ID() || direct.ID() == resolve("hard", "").ID() {
		t.Errorf("one file is both %s and %s", direct.ID(), roundabout.ID())
	}
	for name, want := range map[string]string{
		"hrad":      `"hrad" is neither a built-in skill nor a file; did you mean "hard"?`,
		"easy.yaml": `; for the built-in skill, write "easy"`,
		" ":         "no skill is named; choose from easy, expert, hard, normal",
	} {
		if _, err := Resolve(configs.Skills, name, "", 100); !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", name, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xef\xbb\xbfa", "\xff\xfea\x00\x00\xd8", "a\x00b\x00", "\xff"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := Decode("a", data)
		if err == nil && (!utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") || strings.HasPrefix(text, "\ufeff")) {
			t.Fatalf("%q is not clean", text)
		}
	})
}
