package report

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// Against returns a table of the figures of two judged reports, side by side.
func (r *Report) Against(old *Report) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\told\tnew\tchange\n")
	fmt.Fprintf(table, "duration\t%s\t%s\t\n", FormatDuration(old.Duration()), FormatDuration(r.Duration()))
	gameNames := slices.Concat(r.gameFigureNames(), old.gameFigureNames())
	slices.Sort(gameNames)
	for _, name := range FigureNames(slices.Compact(gameNames)...) {
		f := findFigure(name)
		before, hadBefore := f.read(old)
		after, hasAfter := f.read(r)
		if !hadBefore && !hasAfter {
			continue
		}
		change := ""
		if hadBefore && hasAfter && before > 0 && after != before {
			change = fmt.Sprintf("%+.1f%%", 100*(after-before)/before)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", printable(name), f.describe(old), f.describe(r), change)
	}
	fmt.Fprintf(table, "verdict\t%s\t%s\t\n", old.Verdict.word(), r.Verdict.word())
	_ = table.Flush() // a Builder cannot fail
	return text.String()
}
