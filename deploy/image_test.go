//go:build e2e

package deploy

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

// find returns the first group of a pattern's first match in a file of the root.
func find(t *testing.T, file, pattern string) string {
	t.Helper()
	match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(read(t, filepath.Join(root, file)))
	if match == nil {
		t.Fatalf("nothing in %s matches %s", file, pattern)
	}
	return match[1]
}

func TestE2ETheImageIsBuiltWithOurGoAndRunsAsAUser(t *testing.T) {
	if image, module := find(t, "Dockerfile", `golang:(\d+\.\d+)`), find(t, "go.mod", `^go (\d+\.\d+)`); image != module {
		t.Errorf("the image is built with Go %s, and go.mod needs %s", image, module)
	}
	if user := find(t, "Dockerfile", `^USER (.+)$`); user != find(t, "docker-compose.bots.yml", `SQUADMATE_USER:-(.+)}`) {
		t.Errorf("the image runs as %s, and Compose as another", user)
	}
}

func TestE2ETheBuildContextHasEverySourceAndNoSecret(t *testing.T) {
	patterns, err := ignorefile.ReadAll(strings.NewReader(read(t, root+"/.dockerignore")))
	if err != nil {
		t.Fatal(err)
	}
	ignored := func(path string) bool {
		matches, err := patternmatcher.MatchesOrParentMatches(path, patterns)
		if err != nil {
			t.Fatal(err)
		}
		return matches
	}
	const template = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`
	listed := output(t, root, nil, "go", "list", "-deps", "-f", template, "./cmd/bot", "./examples/avenger", "./internal/build/notices")
	sources := strings.Fields(strings.ReplaceAll(listed, find(t, "go.mod", `^module (\S+)`)+"/", ""))
	if !slices.Contains(sources, "configs/brains/soldier.yaml") {
		t.Fatalf("the list of sources is not whole: %v", sources)
	}
	for _, path := range append(sources, "go.mod", "go.sum", "LICENSE") {
		if ignored(path) {
			t.Errorf(".dockerignore leaves out %s", path)
		}
	}
	for _, path := range []string{".env", "staging.env", "configs/key.pem", ".git/config", "node_modules/x/y.js"} {
		if !ignored(path) {
			t.Errorf(".dockerignore lets in %s", path)
		}
	}
}

type release struct {
	Builds []struct {
		Main    string
		Ldflags []string
	}
}

func readRelease(t *testing.T) release { return decode[release](t, read(t, root+"/.goreleaser.yaml")) }

func TestE2EGoreleaserAcceptsItsFile(t *testing.T) {
	output(t, root, nil, sharedtest.Tool(t, "goreleaser"), "check")
}

func TestE2EReleasesAndImagesAreStampedWithTheirVersion(t *testing.T) {
	if got := output(t, ".", []string{}, botBinary(t), "version"); !strings.Contains(got, "v"+builtVersion) {
		t.Errorf("built as %s, it says %q", builtVersion, got)
	}
	if image, archive := find(t, "Dockerfile", `-X (\S+)=`), find(t, ".goreleaser.yaml", `-X (\S+)=`); image != archive {
		t.Errorf("the image sets %s, and a release sets %s", image, archive)
	}
}
