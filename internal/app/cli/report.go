package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/load/report"
)

type reportCommand struct {
	Files      []string `arg:"" name:"file" help:"JSON reports, patterns such as reports/*.json, or - for the logs of bots with BOT_REPORT=- on standard input." sep:"none"`
	Thresholds string   `help:"Limits such as latency_p99<100ms. The default is BOT_THRESHOLDS, or else those that the runs had." placeholder:"LIST"`
	Against    string   `help:"An earlier run's report, or a pattern, to print beside this one." placeholder:"FILE"`
	Output     string   `short:"o" help:"Save the merged report, in the forms of BOT_REPORT." placeholder:"FILES"`
}

func (c *reportCommand) run(_ context.Context, in *invocation) error {
	logs := report.Logs{Reader: in.Stdin, Warn: func(err error) {
		fmt.Fprintln(in.Stderr, "warning: skipped", report.Unmark(textfile.OneLine(err.Error())))
	}}
	merged, err := report.Merge(expandPatterns(c.Files), logs)
	thresholds, thresholdsErr := c.thresholds(in, merged)
	var old *report.Report
	var oldErr error
	if c.Against != "" {
		old, oldErr = report.Merge(expandPatterns([]string{c.Against}), logs)
	}
	output, outputErr := launch.NewOutput(c.Output)
	misspelt := in.env.Parse() // BOT_THRESHOLD must not pass for no thresholds
	if err = errors.Join(err, misspelt, thresholdsErr, blameFlag("--against", oldErr), blameFlag("--output", outputErr)); err != nil {
		return badInput(err)
	}
	release, err := output.Claim()
	if err != nil {
		return badInput(blameFlag("--output", err))
	}
	defer release()

	merged.JudgeFleet(thresholds)
	err = errors.Join(output.Save(merged), output.Print(merged, in.printResult))
	if old != nil {
		old.JudgeFleet(thresholds)
		fmt.Fprintln(in.Stdout, merged.Against(old))
	}
	return in.conclude(merged, err)
}

func (c *reportCommand) thresholds(in *invocation, merged *report.Report) (thresholds report.Thresholds, err error) {
	source, text := "--thresholds", c.Thresholds
	if text == "" {
		source, text = "BOT_THRESHOLDS", in.env["BOT_THRESHOLDS"]
	}
	if text == "" {
		source, text = "the reports' thresholds", merged.Verdict.Thresholds()
	}
	err = thresholds.UnmarshalText([]byte(text))
	return thresholds, config.Blame(source, err)
}

// expandPatterns does what the shell has not: Windows leaves * to programs, and
// a container may have no shell.
func expandPatterns(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		if len(matches) == 0 {
			matches = []string{pattern}
		}
		paths = append(paths, matches...)
	}
	return paths
}
