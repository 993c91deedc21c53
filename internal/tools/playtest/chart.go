package playtest

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/load/report"
)

// loadSteps is the most steps in which the number of bots is plotted.
const loadSteps = 40

// chartView is a plot of latency, drawn in a box of 100 by 100.
type chartView struct {
	ID, Title, Measure string

	Lines    []lineView
	Steps    []stepView
	Capacity string   // the path of a line at the capacity, if there is one to show
	Levels   []string // from the top
	Labels   []string // from the left

	joinsGaps bool // the lines run on over steps without samples
}

type lineView struct{ Name, Path string }

type stepView struct {
	X, Width float64
	Failed   bool
	Tip      string
}

// step is the figures of one stretch of a chart's horizontal axis.
type step struct {
	index int // in steps from the left
	label string
	*report.Span
}

// newCharts returns latency over time, and against the number of bots if that varied.
func newCharts(r *report.Report) (charts []*chartView) {
	if len(r.Timeline.Periods) > 0 {
		charts = append(charts, timeChart(r))
	}
	if chart := loadChart(r); chart != nil {
		charts = append(charts, chart)
	}
	return charts
}

func timeChart(r *report.Report) *chartView {
	timeline := &r.Timeline
	var steps []step
	for i := range timeline.Periods {
		period := &timeline.Periods[i]
		elapsed := period.Start - timeline.Periods[0].Start
		label := fmt.Sprintf("At %s, %.0f playing", formatSeconds(float64(elapsed)), timeline.Bots(period))
		steps = append(steps, step{int(elapsed / timeline.Seconds), label, &period.Span})
	}
	count := steps[len(steps)-1].index + 1
	chart := &chartView{ID: "latency", Title: "Latency over time", Measure: r.LatencyMeaning()}
	chart.draw(steps, count)
	for half := range 3 {
		chart.Labels = append(chart.Labels, formatSeconds(float64(timeline.Seconds)*float64(count*half)/2))
	}
	return chart
}

func loadChart(r *report.Report) *chartView {
	peak := r.Bots()
	width := divideUp(peak, loadSteps) // bots in a step
	if width <= 0 {
		return nil
	}
	spans := make([]report.Span, 2*divideUp(peak, 2*width)) // an even number, for the middle label
	periods := r.Timeline.Periods
	for i := 1; i < len(periods)-1; i++ { // the first and last are partly outside the run
		if bots := int(math.Round(r.Timeline.Bots(&periods[i]))); bots > 0 {
			spans[min((bots-1)/width, len(spans)-1)].Add(&periods[i].Span)
		}
	}
	var steps []step
	for i := range spans {
		if spans[i].Latency.Count() > 0 {
			steps = append(steps, step{i, "Up to " + report.Counted((i+1)*width, "bot"), &spans[i]})
		}
	}
	if len(steps) < 2 {
		return nil
	}
	most := len(spans) * width
	chart := &chartView{ID: "load", Title: "Latency against bots", Labels: []string{"0", fmt.Sprint(most / 2), report.Counted(most, "bot")}}
	chart.joinsGaps = true
	chart.draw(steps, len(spans))
	if r.Capacity != nil && *r.Capacity < peak {
		chart.Capacity = fmt.Sprintf("M%.2f 0V100", 100*float64(*r.Capacity)/float64(most))
	}
	return chart
}

// draw plots steps on an axis that is count steps long.
func (c *chartView) draw(steps []step, count int) {
	toX := func(index int) float64 { return math.Round(float64(index)/float64(count)*1e4) / 100 }
	worst := time.Millisecond
	for _, s := range steps {
		worst = max(worst, s.Latency.Quantile(0.99))
		c.Steps = append(c.Steps, stepView{toX(s.index), toX(1), s.Failures > 0, s.tip()})
	}
	top := 4 * roundUpForAxis(worst.Seconds()/4)
	for quarter := range 5 {
		c.Levels = append(c.Levels, fmt.Sprintf("%.6g ms", top*1000*float64(4-quarter)/4))
	}
	for _, percentile := range []int{99, 95, 50} {
		var path strings.Builder
		for i, s := range steps {
			if s.Latency.Count() == 0 {
				continue
			}
			pen := "M" // a time without samples is a gap in the line
			if i > 0 && (c.joinsGaps || steps[i-1].index+1 == s.index && steps[i-1].Latency.Count() > 0) {
				pen = "L"
			}
			y := 100 - 100*s.Latency.Quantile(float64(percentile)/100).Seconds()/top
			fmt.Fprintf(&path, "%s%g %.1fH%g", pen, toX(s.index), y, toX(s.index+1))
		}
		c.Lines = append(c.Lines, lineView{fmt.Sprint("p", percentile), path.String()})
	}
}

func (s step) tip() string {
	latency := "no samples"
	if s.Latency.Count() > 0 {
		latency = fmt.Sprintf("p50 %s, p99 %s", percentile(&s.Latency, 0.5), percentile(&s.Latency, 0.99))
	}
	return fmt.Sprintf("%s: %s; %s", s.label, latency, report.Counted(s.Failures, "failure"))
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
