package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// marker stands before a report in a log.
	marker = "squadmate-report "

	maxLineBytes = 16 << 20
)

// Line returns the report as a line for a log.
func (r *Report) Line() ([]byte, error) {
	line := bytes.NewBufferString(marker)
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(r)
	return line.Bytes(), err
}

// Unmark changes text so that no log that holds it can be taken for a report.
func Unmark(text string) string { return strings.ReplaceAll(text, marker, "squadmate report ") }

// logMerger keeps the latest report of each process. It adds up the final ones
// as they come, so that its memory does not grow with their size.
type logMerger struct {
	merged  *Report
	final   map[string]bool    // by process
	running map[string]*Report // by process
}

// mergeLogs adds up the reports in logs, whatever stands before them on their
// lines. It tells warn of each one that it cannot read.
func mergeLogs(name string, logs io.Reader, warn func(error)) (*Report, error) {
	m := logMerger{merged: empty(), final: map[string]bool{}, running: map[string]*Report{}}
	lines := bufio.NewReaderSize(transform.NewReader(logs, unicode.BOMOverride(transform.Nop)), maxLineBytes)
	for number := 1; ; {
		// Of a longer line, each piece is read as a line, and no report is whole in it.
		line, isPiece, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if _, text, found := bytes.Cut(line, []byte(marker)); found {
			if r, err := parse(fmt.Sprintf("%s, line %d", name, number), string(text)); err != nil {
				warn(err)
			} else {
				m.take(r)
			}
		}
		if len(m.final)+len(m.running) > MaxProcesses {
			return nil, fmt.Errorf("%s: holds the reports of more than %d processes", name, MaxProcesses)
		}
		if !isPiece {
			number++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.running)) {
		m.merged.Add(m.running[id])
	}
	if len(m.merged.Processes) == 0 {
		return nil, fmt.Errorf("%s: holds no report; the bots print theirs with BOT_REPORT=-", name)
	}
	return m.merged, nil
}

func (m *logMerger) take(r *Report) {
	switch process := &r.Processes[0]; {
	case m.final[process.ID]:
	case process.Ending == Unfinished:
		m.running[process.ID] = r
	default:
		delete(m.running, process.ID)
		m.final[process.ID] = true
		m.merged.Add(r)
	}
}
