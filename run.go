package squadmate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/app/logqueue"
	"github.com/squadmate/squadmate/internal/load/report"
)

// Fleet describes the bots that [Run] plays.
type Fleet struct {
	// Settings holds variables such as "BOT_COUNT". The process's own
	// environment is not read, and Logger stands in for BOT_LOG_LEVEL and
	// BOT_LOG_FORMAT.
	Settings map[string]string

	Options Options
	Logger  *slog.Logger // nil logs nothing; bots do not wait for a slow one, whose lines may be dropped
}

// ErrFailed is in the error of a run whose verdict is to fail: no bot ever
// joined, one was refused for good, or a threshold was missed.
var ErrFailed = errors.New("the run failed")

// Run plays a fleet until ctx ends, its time is over or every bot has
// stopped. With bad settings it returns at once, with no report. Otherwise
// there is a report, and any error matches [ErrFailed] or is from saving it;
// an ended ctx is no error. Several fleets may run at once.
func Run(ctx context.Context, fleet Fleet) (*Report, error) {
	var entries []string
	for name, value := range fleet.Settings {
		entries = append(entries, name+"="+value)
	}
	environment := config.NewEnvironment(entries)
	var settings config.Bots
	settingsErr := environment.Parse(&settings)
	log := logqueue.New(cmp.Or(fleet.Logger, slog.New(slog.DiscardHandler)).Handler())
	defer log.Flush()
	plan, err := launch.Prepare(settings, fleet.Options.additions(), log.Logger())
	if err = errors.Join(settingsErr, environment.Strict(), err); err != nil {
		return nil, err
	}
	run, err := plan.Start(launch.StartOptions{Print: func(line []byte) error {
		_, err := os.Stdout.Write(line)
		return err
	}})
	if err != nil {
		return nil, err
	}
	result, err := run.Play(ctx)
	if !result.Verdict.Passed {
		err = errors.Join(fmt.Errorf("%w: %s", ErrFailed, strings.Join(result.Verdict.Failures, "; ")), err)
	}
	return &Report{result}, err
}

// Report is what a run measured. Only [Run] makes one, and it never changes.
type Report struct{ report *report.Report }

// Figure returns a figure by its name in BOT_THRESHOLDS, such as "joins" or
// "latency_p99", with times in seconds. It reports false for an unknown name,
// and for a figure that has no samples.
func (r *Report) Figure(name string) (value float64, ok bool) { return r.report.Figure(name) }

// String returns the summary that the command line prints. It is for people,
// and its wording may change.
func (r *Report) String() string { return r.report.Summary() }

// MarshalJSON returns the report file that docs/reports.md describes.
func (r *Report) MarshalJSON() ([]byte, error) { return r.report.JSON() }
