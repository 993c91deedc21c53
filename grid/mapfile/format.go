package mapfile

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// format is a kind of map file, in a user's words.
type format string

const (
	textFormat        format = "text"
	movingAIFormat    format = "Moving AI"
	rectanglesFormat  format = "rectangles"
	tiledJSONFormat   format = "Tiled JSON"
	tiledXMLFormat    format = "Tiled XML"
	descriptionFormat format = "description"
)

var (
	movingAIStart = regexp.MustCompile(`(?i)^(type[ \t]+\w|(height|width)[ \t]+\d)`)
	tiledKeys     = []string{`"layers"`, `"tilesets"`, `"orientation"`}
)

// isTiledJSON tells Tiled's files from rectangles, to which games add keys of any name.
func isTiledJSON(text string) bool {
	has := func(key string) bool { return strings.Contains(text, key) }
	return !strings.HasPrefix(text, "[") && (has(`"tilewidth"`) || !has(`"rectangles"`) && slices.ContainsFunc(tiledKeys, has))
}

func formatOf(file textfile.File) format {
	text := strings.TrimSpace(file.Text)
	isYAML := hasExtension(file.Path, ".yaml", ".yml")
	isJSON := isJSONObject(text) || strings.HasPrefix(text, "[") || hasExtension(file.Path, ".json", ".tmj")
	_, rows, hasGrid := splitAtGrid(file.Text)
	switch {
	case isYAML && (!hasGrid || !startsWithRow(rows)):
		return descriptionFormat
	case strings.HasPrefix(text, "<"), hasExtension(file.Path, ".tmx") && !isJSONObject(text):
		return tiledXMLFormat
	case isJSON && isTiledJSON(text):
		return tiledJSONFormat
	case isJSON:
		return rectanglesFormat
	case movingAIStart.MatchString(text):
		return movingAIFormat
	case !hasGrid && (strings.HasPrefix(text, "map: ") || strings.Contains(text, "\nmap: ")):
		return descriptionFormat
	}
	return textFormat
}

func isJSONObject(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}
