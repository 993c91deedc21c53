package launch

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/wholefile"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/internal/tools/playtest"
)

// Output is a file that a report will be saved to.
type Output struct {
	Path string
	// Survey gathers the maps of an HTML report. It is nil for JSON.
	Survey *playtest.Survey
}

var (
	hostField   = regexp.MustCompile(`(?i)\{host\}`)
	unfitInName = regexp.MustCompile(`[^\pL\pN._-]`)
)

// NewOutput puts the host's name in place of {host}, and checks that the file
// can be written.
func NewOutput(path string) (*Output, error) {
	path = hostField.ReplaceAllLiteralString(textfile.ExpandHome(path), unfitInName.ReplaceAllString(hostName(), "_"))
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return &Output{Path: path}, wholefile.Check(path)
	case ".html", ".htm":
		return &Output{Path: path, Survey: &playtest.Survey{}}, wholefile.Check(path)
	}
	return nil, fmt.Errorf("%s: the name must end in .json or .html", path)
}

// Save writes the report whole or not at all.
func (o *Output) Save(r *report.Report) error {
	if o.Survey != nil {
		return o.write(playtest.FleetPage(r, o.Survey))
	}
	return o.write(r.JSON())
}

// SaveMatch is Save for the result of a match.
func (o *Output) SaveMatch(r match.Result) error {
	if o.Survey != nil {
		return o.write(playtest.MatchPage(r, o.Survey))
	}
	data, err := json.MarshalIndent(r, "", "  ")
	return o.write(append(data, '\n'), err)
}

func (o *Output) write(data []byte, encodingErr error) error {
	if encodingErr != nil {
		return encodingErr
	}
	return wholefile.Write(o.Path, data)
}

func hostName() string {
	name, err := os.Hostname()
	if err != nil {
		return "unknown"
	}
	return name
}
