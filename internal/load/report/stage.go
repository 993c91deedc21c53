package report

import (
	"fmt"
	"slices"
	"time"
)

// Stage is one stage of a load profile, and what was measured in it.
type Stage struct {
	Start   time.Time `json:"start"`
	Seconds float64   `json:"seconds"`
	Target  int       `json:"target"` // the bots wanted at its end
	Span
}

// End returns the time at which the next stage starts.
func (s *Stage) End() time.Time { return s.Start.Add(s.length()) }

func (s *Stage) length() time.Duration { return time.Duration(s.Seconds * float64(time.Second)) }

// Title describes the stage, such as "30s to 200 bots".
func (s *Stage) Title() string { return fmt.Sprintf("%v to %s", s.length(), Counted(s.Target, "bot")) }

// StageAt returns the stage that holds a time, or nil.
func (r *Report) StageAt(at time.Time) *Stage {
	for i := range r.Stages {
		if stage := &r.Stages[i]; !at.Before(stage.Start) && at.Before(stage.End()) {
			return stage
		}
	}
	return nil
}

// addStages adds up stages one by one. Processes whose stages differ in length have no sum.
func (r *Report) addStages(stages []Stage) {
	if len(r.Processes) == 0 {
		for _, stage := range stages {
			r.Stages = append(r.Stages, Stage{Start: stage.Start, Seconds: stage.Seconds})
		}
	}
	if !slices.EqualFunc(r.Stages, stages, func(a, b Stage) bool { return a.Seconds == b.Seconds }) {
		r.Stages = nil
	}
	for i := range r.Stages {
		r.Stages[i].Target += stages[i].Target
		r.Stages[i].Add(&stages[i].Span)
	}
}
