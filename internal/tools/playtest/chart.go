package playtest

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/load/report"
)

// chartView is latency over time, drawn in a box of 100 by 100.
type chartView struct {
	Measure string
	Lines   []lineView
	Periods []periodView
	Levels  []string // from the top
	Times   []string
}

type lineView struct{ Name, Path string }

type periodView struct {
	X, Width float64
	Failed   bool
	Tip      string
}

// newChart returns nil for a run without a period.
func newChart(r *report.Report) *chartView {
	periods := r.Timeline.Periods
	seconds := r.Timeline.Seconds
	if len(periods) == 0 {
		return nil
	}
	chart := &chartView{Measure: "command to ack"}
	if _, isPing := r.Latency(); isPing {
		chart.Measure = "WebSocket ping; the game sends no ack"
	}
	first := periods[0].Start
	worst := time.Millisecond
	span := periods[len(periods)-1].Start + seconds - first
	toX := func(unix int64) float64 { return math.Round(float64(unix-first)/float64(span)*1e4) / 100 }
	for i := range periods {
		p := &periods[i]
		worst = max(worst, p.Latency.Quantile(0.99))
		chart.Periods = append(chart.Periods, periodView{toX(p.Start), toX(first + seconds), p.Failures > 0, tip(p, first, seconds)})
	}
	top := 4 * roundUpForAxis(worst.Seconds()/4)
	for quarter := range 5 {
		chart.Levels = append(chart.Levels, fmt.Sprintf("%.6g ms", top*1000*float64(4-quarter)/4))
	}
	for half := range 3 {
		chart.Times = append(chart.Times, formatSeconds(float64(span)*float64(half)/2))
	}
	for _, percentile := range []int{99, 95, 50} {
		var path strings.Builder
		for i := range periods {
			p := &periods[i]
			if p.Latency.Count() == 0 {
				continue
			}
			command := "M" // a time without samples is a gap in the line
			if i > 0 && periods[i-1].Start+seconds == p.Start && periods[i-1].Latency.Count() > 0 {
				command = "L"
			}
			y := 100 - 100*p.Latency.Quantile(float64(percentile)/100).Seconds()/top
			fmt.Fprintf(&path, "%s%g %.1fH%g", command, toX(p.Start), y, toX(p.Start+seconds))
		}
		chart.Lines = append(chart.Lines, lineView{fmt.Sprint("p", percentile), path.String()})
	}
	return chart
}

func tip(p *report.Period, first, seconds int64) string {
	latency := "no samples"
	if p.Latency.Count() > 0 {
		latency = fmt.Sprintf("p50 %s, p99 %s", report.FormatDuration(p.Latency.Quantile(0.5)), report.FormatDuration(p.Latency.Quantile(0.99)))
	}
	return fmt.Sprintf("At %s: %s; %.0f playing, %s",
		formatSeconds(float64(p.Start-first)), latency, p.BotSeconds/float64(seconds), counted(int(p.Failures), "failure"))
}

// roundUpForAxis returns the next number that is easy to read on an axis.
func roundUpForAxis(value float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(value)))
	for _, round := range []float64{1, 1.5, 2, 2.5, 3, 4, 5, 7.5} {
		if round*power >= value {
			return round * power
		}
	}
	return 10 * power
}

func formatSeconds(seconds float64) string {
	switch {
	case seconds < 180:
		return fmt.Sprintf("%.4g s", seconds)
	case seconds < 3*3600:
		return fmt.Sprintf("%.1f min", seconds/60)
	}
	return fmt.Sprintf("%.1f h", seconds/3600)
}
