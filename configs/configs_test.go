package configs

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestEveryFileIsFoundByItsNameInAnyCase(t *testing.T) {
	var found []string
	for _, kind := range Kinds() {
		for _, name := range kind.Names() {
			file, content, ok := kind.Read(strings.ToUpper(name))
			if !ok || len(content) == 0 {
				t.Errorf("%s of the %s cannot be read", name, kind)
			}
			found = append(found, file)
		}
	}
	all, err := fs.Glob(os.DirFS("."), "*/[a-z]*")
	if slices.Sort(found); err != nil || len(all) == 0 || !slices.Equal(all, found) {
		t.Errorf("the folders hold %v (%v), but the kinds list %v", all, err, found)
	}
	if _, _, ok := Brains.Read("../maps/grove"); ok {
		t.Error("a path was taken for a name")
	}
}
