package main

import (
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"
)

// section is what a group adds to the output.
type section struct {
	rows  []row
	notes []string // sentences on the method, printed under the table
}

// row is one line of the table. Any cell but work may be empty.
type row struct {
	work, ours, peer, theirs, result, target string
}

// comparisonRow returns the row that compares our time for some work with a peer's.
func comparisonRow(work string, ours time.Duration, peer string, theirs time.Duration) row {
	return row{work: work, ours: duration(ours), peer: peer, theirs: duration(theirs), result: times(ratio(theirs, ours))}
}

// withTarget returns r with a target, and whether it was met.
func (r row) withTarget(target string, met bool) row {
	r.target = target + ": missed"
	if met {
		r.target = target + ": met"
	}
	return r
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(max(b, 1)) }

func times(ratio float64) string { return figure(ratio) + "×" }

func duration(d time.Duration) string {
	switch {
	case d >= time.Millisecond:
		return figure(float64(d)/1e6) + " ms"
	case d >= time.Microsecond:
		return figure(float64(d)/1e3) + " µs"
	}
	return fmt.Sprint(d.Nanoseconds(), " ns")
}

// figure rounds to a whole number, or below 10 to one decimal.
func figure(x float64) string {
	if x < 10 {
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.0f", x)
}

func (r row) cells() [6]string {
	return [6]string{r.work, r.ours, r.peer, r.theirs, r.result, r.target}
}

func (s section) write(out io.Writer) error {
	rows := append([]row{{"Work", "Squadmate", "Peer", "Peer's figure", "Result", "Target"}, {}}, s.rows...)
	var widths [6]int
	for _, r := range rows {
		for i, cell := range r.cells() {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for line, r := range rows {
		for i, cell := range r.cells() {
			if line == 1 {
				cell = strings.Repeat("-", widths[i])
			}
			fmt.Fprintf(&text, "| %-*s ", widths[i], cell)
		}
		text.WriteString("|\n")
	}
	text.WriteString("\n- " + strings.Join(s.notes, "\n- ") + "\n")
	_, err := io.WriteString(out, text.String())
	return err
}
