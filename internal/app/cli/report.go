package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/load/report"
)

type reportCommand struct {
	Files      []string `arg:"" name:"file" help:"JSON reports, or patterns such as reports/*.json." sep:"none"`
	Thresholds string   `help:"Limits such as latency_p99<100ms. The default is BOT_THRESHOLDS, or else those that the runs had." placeholder:"LIST"`
	Output     string   `short:"o" help:"Save the merged report." placeholder:"FILE"`
}

func (c *reportCommand) run(_ context.Context, in *invocation) error {
	merged, err := report.Merge(expandPatterns(c.Files))
	thresholds, thresholdsErr := c.thresholds(in, merged)
	var output *launch.Output
	var outputErr error
	if c.Output != "" {
		output, outputErr = launch.NewOutput(c.Output)
	}
	misspelt := in.env.Parse() // BOT_THRESHOLD must not pass for no thresholds
	if err = errors.Join(err, misspelt, thresholdsErr, config.Blame("--output", outputErr)); err != nil {
		return badInput(err)
	}
	merged.Judge(thresholds)
	if output != nil {
		err = output.Save(merged)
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
