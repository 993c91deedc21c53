package docs_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// readPages returns the text of each Markdown file, without its code blocks.
func readPages(t *testing.T, tree fs.FS) map[string]string {
	t.Helper()
	pages := map[string]string{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", "dist", "node_modules", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		if path.Ext(name) != ".md" {
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		pages[name] = codeBlock.ReplaceAllString(string(text), "")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

// linkFaults lists the links that lead nowhere, and the pages under docs that
// no other page links to. It does not follow links to other sites.
func linkFaults(t *testing.T, tree fs.FS) []string {
	t.Helper()
	var faults []string
	pages := readPages(t, tree)
	linked := map[string]bool{}
	for name, page := range pages {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(page, ""), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if target != name {
				linked[target] = true
			}
			if _, err := fs.Stat(tree, target); err != nil {
				faults = append(faults, fmt.Sprintf("%s: no file for %s", name, match[1]))
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				faults = append(faults, fmt.Sprintf("%s: no heading for %s", name, match[1]))
			}
		}
	}
	for name := range pages {
		if path.Dir(name) == "docs" && !linked[name] {
			faults = append(faults, name+": no page links to it")
		}
	}
	slices.Sort(faults)
	return faults
}

func TestEveryLinkResolvesAndEveryPageIsLinked(t *testing.T) {
	tree := os.DirFS("..")
	if _, found := readPages(t, tree)["README.md"]; !found {
		t.Fatal("README.md was not found")
	}
	for _, fault := range linkFaults(t, tree) {
		t.Error(fault)
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	tree := fstest.MapFS{
		"README.md":      {Data: []byte("[good](docs/a.md#a-bots-name) [bad](docs/b.md) [site](https://example.com/) `[code](x)`")},
		"docs/a.md":      {Data: []byte("## A bot's `name`\r\n```sh\r\n# comment\r\n```\r\n[good](../README.md) [bad](#comment)")},
		"docs/lonely.md": {Data: []byte("# Top\n[good](#top)")},
	}
	want := []string{"README.md: no file for docs/b.md", "docs/a.md: no heading for #comment", "docs/lonely.md: no page links to it"}
	if got := linkFaults(t, tree); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
