package report

import (
	"fmt"
	"slices"
	"strconv"
	"time"
)

type unit int

const (
	unitCount unit = iota
	unitSeconds
	unitShare
)

// figure is a number that a threshold can name.
type figure struct {
	name string
	unit unit
	read func(*Report) (value float64, sampled bool)
}

var figures = slices.Concat(
	spreadFigures("latency", func(r *Report) *Histogram { latency, _ := r.Latency(); return latency }),
	spreadFigures("jitter", func(r *Report) *Histogram { return &r.Jitter }),
	spreadFigures("join_time", func(r *Report) *Histogram { return &r.JoinTime }),
	[]figure{
		countFigure("bots", func(r *Report) int64 { return int64(r.Bots()) }),
		countFigure("joins", func(r *Report) int64 { return r.Joins }),
		countFigure("join_failures", func(r *Report) int64 { return r.JoinFailures.Total() }),
		countFigure("disconnects", func(r *Report) int64 { return r.Disconnects.Total() }),
		countFigure("ticks", func(r *Report) int64 { return r.Ticks }),
		countFigure("missed_ticks", func(r *Report) int64 { return r.Missed }),
		{"answered_share", unitShare, func(r *Report) (float64, bool) { return r.AnsweredShare(), r.Ticks > 0 }},
		{"missed_share", unitShare, func(r *Report) (float64, bool) { return r.MissedShare(), r.Ticks > 0 }},
		countFigure("slow_processes", (*Report).slowProcesses),
		countFigure("bytes_in", func(r *Report) int64 { return r.BytesIn }),
		countFigure("bytes_out", func(r *Report) int64 { return r.BytesOut }),
		countFigure("kills", func(r *Report) int64 { return r.Play.Kills }),
		countFigure("deaths", func(r *Report) int64 { return r.Play.Deaths }),
		countFigure("shots", func(r *Report) int64 { return r.Play.Shots }),
		countFigure("heals", func(r *Report) int64 { return r.Play.Heals }),
		countFigure("stuck", func(r *Report) int64 { return r.Play.Stuck }),
		countFigure("panics", func(r *Report) int64 { return r.Play.Panics }),
	},
)

func countFigure(name string, read func(*Report) int64) figure {
	return figure{name, unitCount, func(r *Report) (float64, bool) { return float64(read(r)), true }}
}

func spreadFigures(name string, of func(*Report) *Histogram) []figure {
	at := func(suffix string, share float64) figure {
		return figure{name + suffix, unitSeconds, func(r *Report) (float64, bool) {
			return of(r).Quantile(share).Seconds(), of(r).Count() > 0
		}}
	}
	return []figure{at("_p50", 0.5), at("_p95", 0.95), at("_p99", 0.99), at("_max", 1)}
}

func (r *Report) slowProcesses() (count int64) {
	for _, process := range r.Processes {
		if process.TooSlow != "" {
			count++
		}
	}
	return count
}

// FigureNames lists the figures that a threshold can name.
func FigureNames() (names []string) {
	for _, f := range figures {
		names = append(names, f.name)
	}
	return names
}

func findFigure(name string) *figure {
	if i := slices.IndexFunc(figures, func(f figure) bool { return f.name == name }); i >= 0 {
		return &figures[i]
	}
	return nil
}

// Figure returns one of [FigureNames], with durations in seconds. It reports
// false for another name, and for a figure without samples.
func (r *Report) Figure(name string) (value float64, ok bool) {
	if f := findFigure(name); f != nil {
		return f.read(r)
	}
	return 0, false
}

func (u unit) format(value float64) string {
	switch u {
	case unitSeconds:
		return FormatDuration(time.Duration(value * float64(time.Second)))
	case unitShare:
		return formatShare(value)
	default:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
}

// FormatDuration writes a measured time for people, such as "51.2 ms".
func FormatDuration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Minute:
		return fmt.Sprintf("%.2f s", d.Seconds())
	default:
		return d.Round(time.Second).String()
	}
}

func formatShare(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }
