package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

type unit int

const (
	unitCount unit = iota
	unitSeconds
	unitShare
	unitNumber // of any sign
)

// gamePrefix starts the names of a game's own figures, which thus never meet ours.
const gamePrefix = "game_"

// figure is a number that a threshold can name.
type figure struct {
	name string
	unit unit
	read func(*Report) (value float64, sampled bool)
}

var figures = slices.Concat(
	percentileFigures("latency", func(r *Report) *Histogram { latency, _ := r.Latency(); return latency }),
	percentileFigures("jitter", func(r *Report) *Histogram { return &r.Jitter }),
	percentileFigures("join_time", func(r *Report) *Histogram { return &r.JoinTime }),
	percentileFigures("login_time", func(r *Report) *Histogram { return &r.LoginTime }),
	[]figure{
		{"capacity", unitCount, (*Report).capacity},
		countFigure("bots", func(r *Report) int64 { return int64(r.Bots()) }),
		countFigure("joins", func(r *Report) int64 { return r.Joins }),
		countFigure("join_failures", func(r *Report) int64 { return r.JoinFailures.Total() }),
		countFigure("disconnects", func(r *Report) int64 { return r.Disconnects.Total() }),
		countFigure("dropped_arrivals", func(r *Report) int64 { return r.DroppedArrivals }),
		countFigure("login_failures", func(r *Report) int64 { return r.LoginFailures.Total() }),
		{"tick_share", unitShare, func(r *Report) (float64, bool) { return r.TickShare(), r.DueTicks() > 0 }},
		countFigure("ticks", func(r *Report) int64 { return r.Ticks }),
		countFigure("missed_ticks", func(r *Report) int64 { return r.Missed }),
		{"answered_share", unitShare, func(r *Report) (float64, bool) { return r.AnsweredShare(), r.Ticks > 0 }},
		{"missed_share", unitShare, func(r *Report) (float64, bool) { return r.MissedShare(), r.Ticks > 0 }},
		countFigure("slow_processes", (*Report).slowProcesses),
		countFigure("finished_processes", (*Report).finishedProcesses),
		countFigure("bytes_in", func(r *Report) int64 { return r.BytesIn }),
		countFigure("bytes_out", func(r *Report) int64 { return r.BytesOut }),
		{"alive_share", unitShare, func(r *Report) (float64, bool) { return r.AliveShare(), r.PlayTicks > 0 }},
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

func percentileFigures(name string, of func(*Report) *Histogram) []figure {
	at := func(suffix string, share float64) figure {
		return figure{name + suffix, unitSeconds, func(r *Report) (float64, bool) {
			return of(r).Quantile(share).Seconds(), of(r).Count() > 0
		}}
	}
	return []figure{at("_p50", 0.5), at("_p95", 0.95), at("_p99", 0.99), at("_max", 1)}
}

func (r *Report) capacity() (bots float64, known bool) {
	if r.Capacity == nil {
		return 0, false
	}
	return float64(*r.Capacity), true
}

// gameFigure reads a name such as game_score, game_score_max or game_score_sum.
func gameFigure(name string) *figure {
	return &figure{name, unitNumber, func(r *Report) (float64, bool) {
		own := strings.TrimPrefix(name, gamePrefix)
		if g, found := r.Game[own]; found {
			return g.Mean(), true
		}
		if own, isMax := strings.CutSuffix(own, "_max"); isMax {
			return r.Game[own].Max, r.Game[own].Bots > 0
		}
		g := r.Game[strings.TrimSuffix(own, "_sum")]
		return g.Sum, g.Bots > 0
	}}
}

// FigureNames lists the figures that a threshold can name, given those of the game.
func FigureNames(game ...string) (names []string) {
	for _, f := range figures {
		names = append(names, f.name)
	}
	for _, own := range game {
		names = append(names, gamePrefix+own, gamePrefix+own+"_max", gamePrefix+own+"_sum")
	}
	return names
}

func findFigure(name string) *figure {
	if strings.HasPrefix(name, gamePrefix) {
		return gameFigure(name)
	}
	if i := slices.IndexFunc(figures, func(f figure) bool { return f.name == name }); i >= 0 {
		return &figures[i]
	}
	return nil
}

// describe returns the figure's value for people.
func (f *figure) describe(r *Report) string {
	if value, sampled := f.read(r); sampled {
		return f.unit.format(value)
	}
	return "no samples"
}

// Figure returns one of [FigureNames], with durations in seconds. It reports
// false for another name, and for a figure without samples.
func (r *Report) Figure(name string) (value float64, ok bool) {
	if f := findFigure(name); f != nil {
		return f.read(r)
	}
	return 0, false
}

// Describe returns one of [FigureNames] for people.
func (r *Report) Describe(name string) string { return findFigure(name).describe(r) }

func (u unit) format(value float64) string {
	switch u {
	case unitSeconds:
		return FormatDuration(time.Duration(value * float64(time.Second)))
	case unitShare:
		return formatShare(value)
	case unitNumber:
		return strconv.FormatFloat(math.Round(value*1000)/1000, 'f', -1, 64)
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
