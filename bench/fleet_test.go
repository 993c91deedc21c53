package main

import (
	"testing"
	"time"
)

func TestTicksThatTheArenaNeverSentCountAsUnanswered(t *testing.T) {
	for _, c := range []struct{ received, commands, want float64 }{{200, 200, 1}, {100, 100, 0.5}, {200, 150, 0.75}, {250, 200, 0.8}} {
		o := outcome{bots: 5, span: 2 * time.Second, before: metrics{ticksMetric: 7, commandsMetric: 7},
			after: metrics{ticksMetric: 7 + c.received, commandsMetric: 7 + c.commands}}
		if got := o.answered(); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
