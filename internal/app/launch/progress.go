package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/load/report"
)

const (
	saveInterval  = 10 * time.Second
	abortInterval = time.Second
)

// unfinishedReport returns the report so far, which cannot pass.
func (r *Run) unfinishedReport() *report.Report {
	return r.report(report.Unfinished, "the run did not finish: it was killed, or is still going on")
}

// saveProgress saves the report now and then until ctx ends, so that little is
// lost if the process is killed.
func (r *Run) saveProgress(ctx context.Context) {
	warned := false
	for len(r.plan.output.Paths) > 0 && sleep(ctx, saveInterval) {
		if err := r.plan.output.saveUnfinished(r.unfinishedReport()); err != nil && !warned {
			warned = true
			r.plan.log.Warn("cannot save the report so far", "error", err)
		}
	}
}

// abortError is the cause of a run's end by BOT_ABORT_AFTER.
type abortError struct{ error }

// watchLimits calls abort once an upper limit is missed, from BOT_ABORT_AFTER on.
func (r *Run) watchLimits(ctx context.Context, abort context.CancelCauseFunc) {
	s := &r.plan.settings
	for wait := time.Until(r.start.Add(s.AbortAfter.Length)); s.AbortAfter.Set && sleep(ctx, wait); wait = abortInterval {
		if missed := s.Thresholds.Exceeded(r.Fleet.Report(report.Process{})); missed != "" {
			abort(abortError{errors.New("aborted by BOT_ABORT_AFTER, as " + missed)})
		}
	}
}

// sleep reports false if ctx has ended first.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// ReportFalseStart says in BOT_REPORT that bad settings kept a run from starting,
// so that an earlier run's pass cannot stand for it. It leaves alone the files of
// a process that is running, and makes new ones only for {host}, since an earlier
// run may have had other hosts.
func ReportFalseStart(settings *config.Bots, write func(line []byte) error) {
	now := time.Now().UTC()
	r := report.New(report.Process{
		ID: strings.ToLower(rand.Text()), Host: hostName(), Share: settings.Share, Server: settings.ServerURL.String(),
		Started: now, Ended: now, Ending: report.Unfinished, Failure: "the run did not start, because of a bad setting or file",
	}, &report.Report{})
	r.Judge(nil)

	// The user is about to be told what is wrong, and these errors would add nothing.
	output, _ := NewOutput(settings.Report)
	_ = output.Print(r, write)
	output.Paths = slices.DeleteFunc(output.Paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil && !hostField.MatchString(settings.Report)
	})
	if release, err := output.Claim(); err == nil {
		defer release()
		_ = output.saveUnfinished(r)
	}
}
