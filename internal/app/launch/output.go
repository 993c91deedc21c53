package launch

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/wholefile"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/internal/tools/playtest"
)

// Output is where a report will go. The zero value is nowhere.
type Output struct {
	Paths   []string
	Printed bool // as a line on standard output
	// Survey gathers the maps of an HTML report. It is nil without one.
	Survey *playtest.Survey
}

// The formats of a report, as the endings of its name.
const (
	formatJSON  = ".json"
	formatHTML  = ".html"
	formatJUnit = ".xml"
)

var (
	hostField   = regexp.MustCompile(`(?i)\{host\}`)
	unfitInName = regexp.MustCompile(`[^\pL\pN._-]`)

	// listEntry takes a comma for the end of a name only after its ending, as a name may hold one.
	listEntry = regexp.MustCompile(`(?is)[\s,]*(-|[^\s,].*?\.\w+|[^\s,].*?)\s*(?:[,\n]|$)`)
)

// formatOf returns "" for a name that no report can have.
func formatOf(path string) string {
	return map[string]string{".json": formatJSON, ".html": formatHTML, ".htm": formatHTML, ".xml": formatJUnit}[strings.ToLower(filepath.Ext(path))]
}

// NewOutput reads a list of files, in which "-" is standard output. It puts the
// host's name in place of {host}, and checks that the files can be written.
func NewOutput(list string) (*Output, error) {
	o := &Output{}
	var problems []error
	for _, entry := range listEntry.FindAllStringSubmatch(list, -1) {
		path := hostField.ReplaceAllLiteralString(textfile.ExpandHome(entry[1]), unfitInName.ReplaceAllString(hostName(), "_"))
		switch {
		case path == "-":
			o.Printed = true
		case formatOf(path) == "":
			problems = append(problems, fmt.Errorf("%s: the name must end in .json or .html, or in .xml for JUnit", path))
		case !slices.Contains(o.Paths, path):
			problems = append(problems, wholefile.Check(path))
			o.Paths = append(o.Paths, path)
		}
		if formatOf(path) == formatHTML {
			o.Survey = &playtest.Survey{}
		}
	}
	return o, errors.Join(problems...)
}

// NewMatchOutput is NewOutput for the result of a match, which has no thresholds or fleet.
func NewMatchOutput(list string) (*Output, error) {
	o, err := NewOutput(list)
	if o.Printed || slices.ContainsFunc(o.Paths, func(path string) bool { return formatOf(path) == formatJUnit }) {
		err = errors.Join(err, errors.New("the result of a match is saved only as .json or .html"))
	}
	return o, err
}

// String lists the files.
func (o *Output) String() string { return strings.Join(o.Paths, ",") }

// Claim keeps other processes from writing the files, until release is called.
func (o *Output) Claim() (release func(), err error) {
	var releases []func()
	release = func() {
		for _, each := range releases {
			each()
		}
	}
	for _, path := range o.Paths {
		each, err := wholefile.Claim(path)
		if err != nil {
			release()
			return nil, fmt.Errorf("%w; give each process a name of its own, such as {host}.json, or use -", err)
		}
		releases = append(releases, each)
	}
	return release, nil
}

// Save writes each file whole or not at all. A report that is not saved
// everywhere has failed, and is saved again as such wherever that works.
func (o *Output) Save(r *report.Report) error {
	err := o.save(r, o.Survey)
	if err != nil {
		r.Fail("the report could not be saved")
		_ = o.save(r, o.Survey) // the same files fail again
	}
	return err
}

func (o *Output) save(r *report.Report, survey *playtest.Survey) error {
	return o.write(map[string]func() ([]byte, error){
		formatJSON: r.JSON, formatJUnit: r.JUnit,
		formatHTML: func() ([]byte, error) { return playtest.FleetPage(r, survey) },
	})
}

// saveUnfinished leaves out the maps, which cannot be read while bots play.
func (o *Output) saveUnfinished(r *report.Report) error { return o.save(r, &playtest.Survey{}) }

// SaveMatch is Save for the result of a match.
func (o *Output) SaveMatch(r match.Result) error {
	return o.write(map[string]func() ([]byte, error){
		formatHTML: func() ([]byte, error) { return playtest.MatchPage(r, o.Survey) },
		formatJSON: func() ([]byte, error) {
			data, err := json.MarshalIndent(r, "", "  ")
			return append(data, '\n'), err
		},
	})
}

func (o *Output) write(encoders map[string]func() ([]byte, error)) error {
	var problems []error
	for _, path := range o.Paths {
		data, err := encoders[formatOf(path)]()
		if err == nil {
			err = wholefile.Write(path, data)
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// Print passes the report's line to write, if standard output is one of its places.
func (o *Output) Print(r *report.Report, write func(line []byte) error) error {
	if !o.Printed {
		return nil
	}
	line, err := r.Line()
	if err != nil {
		return err
	}
	return write(line)
}

func hostName() string {
	name, err := os.Hostname()
	if err != nil {
		return "unknown"
	}
	return name
}
