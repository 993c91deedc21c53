package main

import (
	"math"
	"runtime"
	"time"
)

// leastSpan is the shortest stretch of CPU time that is measured. A quicker
// job is repeated.
const leastSpan = 100 * time.Millisecond

// race returns the CPU time of one run of each job. The jobs take turns, so
// that a busy spell of the machine hits them alike.
func race(s settings, jobs ...func()) []time.Duration {
	least := make([]time.Duration, len(jobs))
	for round := range s.rounds {
		for i, job := range jobs {
			runtime.GC() // so that no job pays for another's garbage
			start, runs := cpuTime(), time.Duration(0)
			for runs == 0 || !s.brief && cpuTime()-start < leastSpan {
				job()
				runs++
			}
			if spent := (cpuTime() - start) / runs; round == 0 || spent < least[i] {
				least[i] = spent
			}
		}
	}
	return least
}

// each returns the job of doing something for every item.
func each[T any](items []T, do func(T)) func() {
	return func() {
		for _, item := range items {
			do(item)
		}
	}
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
