package main

import (
	"fmt"

	"github.com/squadmate/squadmate/internal/testkit/alloctest"
)

func allocations(s settings) (section, error) {
	warmUp, watched := s.workSize(240, 1), s.workSize(600, 1)
	count, err := alloctest.Fight(float64(warmUp), float64(watched))
	if err != nil {
		return section{}, err
	}
	r := row{work: "Steady ticks in which mind and codec allocate", ours: fmt.Sprintf("%d of %d", count.Allocating, count.Ticks)}
	return section{
		rows: []row{r.withTarget("none in 99% of ticks", count.Allocating*100 < count.Ticks)},
		notes: []string{fmt.Sprintf("Steady ticks: %d s of one soldier's fight, with %d shots, after %d s of warm-up. "+
			"Ticks that bring free-form data, such as the score, are left out. A buffer still grows when it meets a new peak.",
			watched, count.Shots, warmUp)},
	}, nil
}
