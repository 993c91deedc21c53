package match

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// String returns the result as tables for a person to read.
func (r Result) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Rounds: %d, %d a side, delay %d, seed %d", r.Rounds, r.Size, r.Delay, r.Seed)
	if r.Mode != "" {
		fmt.Fprintf(&out, ", mode %s", r.Mode)
	}
	if r.PlannedRounds > 0 {
		out.WriteString("\n" + r.DescribeStop())
	}
	out.WriteString("\n\n")
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "team\tbrain\tskill\twins\tshare\t95% interval\tkills\tdeaths\taccuracy\tstuck")
	for i, t := range []TeamResult{r.Blue, r.Red} {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%.1f%%\t%.1f to %.1f%%\t%d\t%d\t%.1f%%\t%.2f%%\n",
			arena.Teams[i], textfile.OneLine(t.Brain), textfile.OneLine(t.Skill), t.Wins, 100*t.WinShare,
			100*t.WinInterval[0], 100*t.WinInterval[1], t.Kills, t.Deaths, 100*t.Accuracy, 100*t.StuckShare)
	}
	switch r.Mode {
	case arena.CaptureTheFlag:
		r.printCounts(table, "captures\tflags taken\treturns", func(c Counts) []int { return []int{c.Captures, c.FlagsTaken, c.Returns} })
	case arena.Zones:
		r.printCounts(table, "points\tzones taken", func(c Counts) []int { return []int{c.Score, c.Captures} })
	}
	if r.Extras {
		r.printCounts(table, "reloads\tstabs\tknife kills\tgrenades\tgrenade kills", func(c Counts) []int {
			return []int{c.Reloads, c.Stabs, c.KnifeKills, c.Throws, c.GrenadeKills}
		})
	}
	fmt.Fprintf(table, "\nDraws: %d. %s\n\nmap\tblue\tred\tdraws\n", r.Draws, r.verdict())
	for _, m := range r.Maps {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", textfile.OneLine(m.Name), m.BlueWins, m.RedWins, m.Draws)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	for _, m := range r.Problems {
		fmt.Fprintf(&out, "\n%s in %s, %s (count %d, first in round %d): %s\n",
			m.Kind, textfile.OneLine(m.Brain), textfile.OneLine(m.Subject), m.Count, m.Round, textfile.Printable(m.Reason))
	}
	return out.String()
}

// DescribeStop says what a match that was stopped early leaves out.
func (r Result) DescribeStop() string {
	return fmt.Sprintf("The match was stopped after %d of %d rounds. Those that were under way are left out.", r.Rounds, r.PlannedRounds)
}

// printCounts prints a table with a row for each team. Tabs separate the headings.
func (r Result) printCounts(table io.Writer, headings string, columns func(Counts) []int) {
	fmt.Fprintf(table, "\nteam\t%s\n", headings)
	for i, t := range []TeamResult{r.Blue, r.Red} {
		fmt.Fprint(table, arena.Teams[i])
		for _, count := range columns(t.Counts) {
			fmt.Fprintf(table, "\t%d", count)
		}
		fmt.Fprintln(table)
	}
}

// Stronger returns Blue or Red if the rounds that had a winner tell the teams
// apart with 95% confidence, and otherwise Draw.
func (r Result) Stronger() int {
	switch interval := wilson(r.Blue.Wins, r.Blue.Wins+r.Red.Wins); {
	case interval[0] > 0.5:
		return Blue
	case interval[1] < 0.5:
		return Red
	}
	return Draw
}

func (r Result) verdict() string {
	switch r.Stronger() {
	case Blue:
		return "Blue is stronger, with 95% confidence."
	case Red:
		return "Red is stronger, with 95% confidence."
	}
	return "These rounds do not show which team is stronger."
}
