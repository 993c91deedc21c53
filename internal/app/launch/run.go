package launch

import (
	"context"
	"log/slog"
	"net"
	"net/http"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/load/fleet"
	"github.com/squadmate/squadmate/internal/load/monitor"
	"github.com/squadmate/squadmate/internal/load/report"
)

// StartOptions are what a run needs beside its settings.
type StartOptions struct {
	OnStatus func(fleet.Status) // called every second, if set

	// Demo gives bots plain names, and lets the fleet accompany people.
	Demo bool

	// Listener is BOT_HTTP_ADDR, if the caller has opened it already.
	Listener net.Listener
}

// Run is a fleet that is about to play.
type Run struct {
	Fleet *fleet.Fleet

	plan     *Plan
	seed     uint64
	mux      *http.ServeMux
	listener net.Listener // nil without BOT_HTTP_ADDR

	finishRecordings func()
}

// Start opens BOT_HTTP_ADDR and makes the fleet. An error is the settings'
// fault; without one, [Run.Play] must follow.
func (p *Plan) Start(options StartOptions) (_ *Run, err error) {
	s := &p.settings
	r := &Run{plan: p, seed: s.Seed.OrRandom(), mux: http.NewServeMux(), listener: options.Listener}
	if options.Demo {
		if p.minds.companion, err = p.registry.Load(companionBrain); err != nil {
			return nil, err
		}
	}
	p.attachSurvey()
	r.Fleet = fleet.New(fleet.Options{
		Game: p.game, NewMind: p.minds.newMind,
		Count: s.Count, Fill: s.Fill, Ramp: s.Ramp,
		Name: s.Name, Alone: options.Demo, Team: s.Team, Room: s.Room, Tokens: p.server.Tokens, Seed: r.seed,
		Logger: p.log, Redact: p.server.Redact, OnStatus: options.OnStatus,
	})
	if s.HTTPAddr != "" && r.listener == nil {
		if r.listener, err = Listen("BOT_HTTP_ADDR", s.HTTPAddr); err != nil {
			return nil, err
		}
	}
	if r.listener != nil {
		monitor.Mount(r.mux, r.Fleet)
		r.mountInspector()
	}
	if r.finishRecordings, err = p.record(); err != nil {
		if r.listener != nil {
			r.listener.Close()
		}
		return nil, err
	}
	return r, nil
}

// Play runs the fleet until ctx ends, BOT_DURATION is over or every bot has
// stopped. It always returns the judged report; the error is from saving it.
func (r *Run) Play(ctx context.Context) (*report.Report, error) {
	s, log := &r.plan.settings, r.plan.log
	size := slog.Int("count", s.Count)
	if s.Fill > 0 {
		size = slog.Int("fill", s.Fill)
	}
	log.Info("starting bots", "server", s.ServerURL.String(), size, "brain", s.Brain.String(), "skill", s.Skill, "seed", r.seed)
	if r.listener != nil {
		defer serve(r.listener, r.mux, log)()
		log.Info("serving metrics and health", "url", PageURL(r.listener))
	}
	if s.Duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.Duration)
		defer cancel()
	}

	r.Fleet.Run(ctx)
	defer r.finishRecordings()

	result := r.Fleet.Report(report.Process{Host: hostName(), Server: s.ServerURL.String(), Brain: s.Brain.String(), Skill: s.Skill})
	result.Judge(s.Thresholds)
	if r.plan.output == nil {
		return result, nil
	}
	if err := r.plan.output.Save(result); err != nil {
		return result, config.Blame("BOT_REPORT", err)
	}
	log.Info("saved the report", "file", r.plan.output.Path)
	return result, nil
}
