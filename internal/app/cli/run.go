package cli

import (
	"context"
	"errors"
	"os/signal"
	"syscall"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/load/report"
)

type runCommand struct{}

func (*runCommand) run(ctx context.Context, in *invocation) error {
	outliveReaders()
	var settings config.Bots
	var logging config.Logging
	settingsErr := in.env.Parse(&settings, &logging)
	console := in.newConsole(logging)
	plan, err := launch.Prepare(settings, in.Additions, console.log)
	var run *launch.Run
	if err = errors.Join(settingsErr, err); err == nil {
		run, err = plan.Start(launch.StartOptions{OnStatus: console.showFleet, Print: in.printResult})
	}
	if err != nil {
		launch.ReportFalseStart(&settings, in.printResult)
		return badInput(err)
	}
	if settings.Game == "" { // a binding makes garbage in every tick
		defer tightenCollector(settings.Size())()
	}
	return in.conclude(run.Play(ctx))
}

// outliveReaders keeps a process going when the reader of its output exits, as
// in "bot 2>&1 | head", since it has files yet to save.
func outliveReaders() { signal.Ignore(syscall.SIGPIPE) }

// conclude prints a judged report, also when saving it has failed. The verdict
// stands if nobody reads it.
func (in *invocation) conclude(result *report.Report, saveErr error) error {
	err := in.printResult([]byte(result.Summary()))
	if errors.Is(err, syscall.EPIPE) {
		err = nil
	}
	if err = errors.Join(saveErr, err); err == nil && !result.Verdict.Passed {
		return errFailed
	}
	return err
}
