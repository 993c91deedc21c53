package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

const maxFileBytes = 64 << 20

// JSON returns the report as the content of a file.
func (r *Report) JSON() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // thresholds stay readable
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r); err != nil {
		return nil, err
	}
	return bucketPair.ReplaceAll(text.Bytes(), []byte("[$1, $2]")), nil
}

// bucketPair matches a bucket that indenting has spread over four lines.
var bucketPair = regexp.MustCompile(`\[\n *(\d+),\n *(\d+)\n *\]`)

// Read reads a report that [Report.JSON] made.
func Read(path string) (*Report, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return parse(path, text)
}

func parse(path, text string) (*Report, error) {
	file := textfile.Pos{File: path}
	var head struct {
		Version   float64           `json:"version"`
		Processes []json.RawMessage `json:"processes"`
	}
	err := json.Unmarshal([]byte(text), &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, textfile.PosAt(path, text, int(max(syntax.Offset-1, 0))).Errorf("not a whole JSON report: %w", err)
	}
	switch {
	case head.Version > Version:
		return nil, file.Errorf("this is a report of version %v, and this build reads version %d; update Squadmate", head.Version, Version)
	case err != nil || head.Version != Version || len(head.Processes) == 0:
		return nil, file.Errorf("not a report of a fleet; a run with BOT_REPORT=x.json makes one")
	}

	var r Report
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be a %s", strings.TrimPrefix(wrong.Field, "Tally."), wrong.Value)
		}
		return nil, file.Errorf("the report is damaged: %w", err)
	}
	if !r.Timeline.valid() {
		return nil, file.Errorf("the report is damaged: its timeline is not valid")
	}
	return &r, nil
}

// Logs are the logs of processes that ran with BOT_REPORT=-.
type Logs struct {
	Reader io.Reader
	Warn   func(error) // hears of each report that is skipped
}

// Merge reads reports and adds them up. The path "-" stands for logs. It refuses
// to count a process twice, and its error covers every bad file.
func Merge(paths []string, logs Logs) (*Report, error) {
	merged := empty()
	source := map[string]string{} // by process
	var problems []error
	for _, path := range paths {
		r, err := readFileOrLogs(path, logs)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		for _, process := range r.Processes {
			if earlier, seen := source[process.ID]; seen {
				problems = append(problems, fmt.Errorf("%s: holds a run that %s holds too; name each run once", path, earlier))
				break
			}
			source[process.ID] = path
		}
		merged.Add(r)
	}
	return merged, errors.Join(problems...)
}

func readFileOrLogs(path string, logs Logs) (*Report, error) {
	if path == "-" {
		return mergeLogs("standard input", logs.Reader, logs.Warn)
	}
	return Read(path)
}
