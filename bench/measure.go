package main

import (
	"math"
	"runtime"
	"time"
)

// minMeasuredTime is the shortest stretch of CPU time that is measured. A quicker
// job is repeated.
const minMeasuredTime = 100 * time.Millisecond

// timeJobs returns the CPU time of one run of each job. The jobs take turns, so
// that a busy period on the machine affects them equally.
func timeJobs(s settings, jobs ...func()) []time.Duration {
	least := make([]time.Duration, len(jobs))
	for round := range s.rounds {
		for i, job := range jobs {
			runtime.GC() // so that no job pays for another's garbage
			start := cpuTime()
			runs := time.Duration(0)
			for runs == 0 || !s.brief && cpuTime()-start < minMeasuredTime {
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
