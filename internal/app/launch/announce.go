package launch

import (
	"log/slog"
	"time"
)

// spareFiles are the descriptors that a process needs beside those of its bots.
const spareFiles = 32

// announce logs what is about to run, and what will keep it from running as asked.
func (r *Run) announce() {
	s, log := &r.plan.settings, r.plan.log
	size, inPlaceOfCount := slog.Int("count", s.Size()), ""
	switch {
	case s.Fill > 0:
		size, inPlaceOfCount = slog.Int("fill", s.Fill), "BOT_FILL"
	case s.Stages != nil:
		size, inPlaceOfCount = slog.Int("peak", s.Size()), "BOT_STAGES"
	case s.Arrivals > 0:
		size = slog.Float64("arrivals", s.Arrivals)
	}
	log.Info("starting bots", "server", s.ServerURL.String(), size, "brain", s.Brain.String(), "skill", s.Skill, "seed", r.seed)
	if inPlaceOfCount != "" && s.Count > 0 {
		log.Warn(inPlaceOfCount + " counts, and BOT_COUNT is ignored")
	}
	if len(r.plan.server.Tokens) > 1 && s.Share.Of == 0 && inContainer() {
		log.Info("without BOT_SHARE, every replica takes the same tokens from BOT_TOKEN_FILE")
	}
	if wait := time.Until(r.start); wait > 0 {
		log.Info("waiting for BOT_START_AT", "for", wait.Round(time.Second).String())
	}
	ramp := time.Duration(float64(s.Size()-1) / s.Ramp * float64(time.Second))
	if inPlaceOfCount == "" && s.Arrivals == 0 && s.Duration > 0 && ramp >= s.Duration {
		log.Warn("the run will end before all bots have joined; raise BOT_RAMP or BOT_DURATION", "ramp", ramp.Round(time.Second).String())
	}
	needed := s.Size() + spareFiles
	if s.RecordDir != "" {
		needed += s.Size()
	}
	if limit := fileLimit(); limit < uint64(needed) {
		log.Warn("the limit on open files is too low for these bots; raise it with ulimit -n, or ulimits in Compose", "limit", limit, "needed", needed)
	}
}
