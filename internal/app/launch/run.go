package launch

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/load/fleet"
	"github.com/squadmate/squadmate/internal/load/monitor"
	"github.com/squadmate/squadmate/internal/load/report"
)

// StartOptions are what a run needs beside its settings.
type StartOptions struct {
	OnStatus func(fleet.Status)      // called about every second, if set
	Print    func(line []byte) error // writes to standard output; needed for BOT_REPORT=-

	// Demo gives bots plain names, and lets the fleet accompany people.
	Demo bool

	// Listener is BOT_HTTP_ADDR, if the caller has opened it already.
	Listener net.Listener
}

// Run is a fleet that is about to play.
type Run struct {
	Fleet *fleet.Fleet

	plan     *Plan
	print    func(line []byte) error
	seed     uint64
	start    time.Time // from which the run's length counts
	mux      *http.ServeMux
	listener net.Listener // nil without BOT_HTTP_ADDR

	releaseOutput, finishRecordings func()
}

var errTimeIsOver = errors.New("the run's time is over")

// Start makes the fleet, opens BOT_HTTP_ADDR and replaces any earlier report. An
// error is the settings' fault; without one, [Run.Play] must follow.
func (p *Plan) Start(options StartOptions) (_ *Run, err error) {
	s := &p.settings
	r := &Run{
		plan: p, print: options.Print, seed: s.Seed.OrRandom(), start: cmp.Or(s.StartAt.Time, time.Now()),
		mux: http.NewServeMux(), listener: options.Listener,
	}
	if options.Demo {
		if p.minds.companion, err = p.registry.Load(companionBrain); err != nil {
			return nil, err
		}
	}
	p.attachSurvey()
	r.Fleet = fleet.New(r.fleetOptions(options))
	if r.releaseOutput, err = p.output.Claim(); err != nil {
		return nil, config.Blame("BOT_REPORT", err)
	}
	if err := r.open(); err != nil {
		r.releaseOutput()
		if r.listener != nil {
			r.listener.Close()
		}
		return nil, err
	}
	return r, nil
}

func (r *Run) open() (err error) {
	p := r.plan
	if p.settings.HTTPAddr != "" && r.listener == nil {
		if r.listener, err = Listen("BOT_HTTP_ADDR", p.settings.HTTPAddr); err != nil {
			return err
		}
	}
	if r.listener != nil {
		monitor.Mount(r.mux, r.Fleet)
		r.mountInspector()
	}
	if err := p.output.saveUnfinished(r.unfinishedReport()); err != nil {
		return config.Blame("BOT_REPORT", err)
	}
	r.finishRecordings, err = p.record()
	return err
}

func (r *Run) fleetOptions(options StartOptions) fleet.Options {
	p, s := r.plan, &r.plan.settings
	o := fleet.Options{
		Game: p.game, NewMind: p.minds.newMind, SeeksPartner: p.minds.seeksPartner,
		Count: s.Size(), Fill: s.Fill, Stages: fleet.Stages(s.Stages), Arrivals: s.Arrivals, Ramp: s.Ramp,
		Session: fleet.Session(s.Session), Start: r.start, Share: s.Share,
		Name: s.Name, Names: s.Share.Part(p.names), Alone: options.Demo,
		Team: s.Team, Room: s.Room, Tokens: p.server.Tokens, Seed: r.seed,
		Logger: p.log, Redact: p.server.Redact, UnreachableHint: p.server.unreachableHint(), OnStatus: options.OnStatus,
	}
	ownTokens := len(o.Tokens) > 1
	if ownTokens {
		o.Tokens = s.Share.Part(o.Tokens)
	}
	if s.Arrivals > 0 && s.Count == 0 { // only the files limit the bots that a slow server piles up
		o.Count = cmp.Or(len(o.Names), config.MaxBots)
		if ownTokens {
			o.Count = min(o.Count, len(o.Tokens))
		}
	}
	return o
}

// Play runs the fleet until ctx ends, its time is over, it is aborted or every
// bot has stopped. It always returns the judged report; the error is from saving it.
func (r *Run) Play(ctx context.Context) (*report.Report, error) {
	output := r.plan.output
	defer r.releaseOutput()
	r.announce()
	if r.listener != nil {
		defer serve(r.listener, r.mux, r.plan.log)()
		r.plan.log.Info("serving metrics and health", "url", DescribeAddress(r.listener))
	}
	// Bots do not wait for standard output. If it fails now, it will again at the end.
	var printing sync.WaitGroup
	unfinished := r.unfinishedReport()
	printing.Go(func() { _ = output.Print(unfinished, r.print) })

	result := r.report(r.ending(r.runFleet(ctx)))
	err := output.Save(result)
	if err == nil && len(output.Paths) > 0 {
		r.plan.log.Info("saved the report", "file", output.String())
	}
	r.finishRecordings()
	printing.Wait()
	return result, config.Blame("BOT_REPORT", errors.Join(err, output.Print(result, r.print)))
}

// runFleet returns why the fleet was stopped, or nil if it stopped by itself.
func (r *Run) runFleet(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	if length := r.plan.settings.Length(); length > 0 {
		defer time.AfterFunc(time.Until(r.start.Add(length)), func() { stop(errTimeIsOver) }).Stop()
	}
	var watchers sync.WaitGroup
	defer watchers.Wait()
	defer stop(nil)
	watchers.Go(func() { r.saveProgress(ctx) })
	watchers.Go(func() { r.watchLimits(ctx, stop) })
	r.Fleet.Run(ctx)
	return context.Cause(ctx)
}

func (r *Run) ending(cause error) (ending report.Ending, failure string) {
	s := &r.plan.settings
	switch _, aborted := errors.AsType[abortError](cause); {
	case aborted:
		return report.Aborted, cause.Error()
	case cause == nil:
		return report.Aborted, "" // the fleet says why its bots stopped
	case errors.Is(cause, errTimeIsOver) || s.Length() == 0:
		return report.Finished, ""
	case s.Share.Of > 0:
		return report.StoppedEarly, "it was stopped before its share of the run was over"
	}
	return report.StoppedEarly, ""
}

func (r *Run) report(ending report.Ending, failure string) *report.Report {
	s := &r.plan.settings
	brains := s.Brain.String()
	if r.plan.minds.accompanied.Load() {
		brains += ", and " + companionBrain + " as a companion"
	}
	result := r.Fleet.Report(report.Process{
		Host: hostName(), Server: s.ServerURL.String(), Brain: brains, Skill: s.Skill, Ending: ending, Failure: failure,
	})
	result.Judge(s.Thresholds)
	return result
}
