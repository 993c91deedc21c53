package cli

import (
	"context"
	"errors"
	"io"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/load/report"
)

type runCommand struct{}

func (*runCommand) run(ctx context.Context, in *invocation) error {
	var settings config.Bots
	var logging config.Logging
	settingsErr := in.env.Parse(&settings, &logging)
	console := in.newConsole(logging)
	plan, err := launch.Prepare(settings, in.Additions, console.log)
	if err = errors.Join(settingsErr, err); err != nil {
		return badInput(err)
	}
	run, err := plan.Start(launch.StartOptions{OnStatus: console.showFleet})
	if err != nil {
		return badInput(err)
	}
	defer tightenCollector(max(settings.Count, settings.Fill))()
	result, err := run.Play(ctx)
	console.setStatus("")
	return in.conclude(result, err)
}

// conclude prints a judged report, also when saving it has failed.
func (in *invocation) conclude(result *report.Report, saveErr error) error {
	_, err := io.WriteString(in.Stdout, result.Summary())
	if err = errors.Join(saveErr, err); err == nil && !result.Verdict.Passed {
		return errFailed
	}
	return err
}
