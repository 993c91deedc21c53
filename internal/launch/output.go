package launch

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/report"
	"github.com/squadmate/squadmate/internal/wholefile"
)

// formats are the forms that a report is saved in, by the file's extension.
var formats = map[string]func(*report.Report) ([]byte, error){
	".json": (*report.Report).JSON,
}

// Output is a file that a report will be saved to.
type Output struct {
	Path   string
	encode func(*report.Report) ([]byte, error)
}

var (
	hostField   = regexp.MustCompile(`(?i)\{host\}`)
	unfitInName = regexp.MustCompile(`[^\pL\pN._-]`)
)

// NewOutput puts the host's name in place of {host}, and checks that the file
// can be written.
func NewOutput(path string) (*Output, error) {
	path = hostField.ReplaceAllLiteralString(path, unfitInName.ReplaceAllString(hostName(), "_"))
	encode := formats[strings.ToLower(filepath.Ext(path))]
	if encode == nil {
		return nil, fmt.Errorf("%s: the name must end in %s", path, strings.Join(slices.Sorted(maps.Keys(formats)), " or "))
	}
	return &Output{path, encode}, wholefile.Check(path)
}

// Save writes the report whole or not at all.
func (o *Output) Save(r *report.Report) error {
	data, err := o.encode(r)
	if err != nil {
		return err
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
