package monitor

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/squadmate/squadmate/internal/build"
	"github.com/squadmate/squadmate/internal/load/fleet"
	"github.com/squadmate/squadmate/internal/load/report"
)

// bucketMillis are the bounds of every histogram. They are close together around 50 ms,
// since latency includes the wait for the server's next tick.
var bucketMillis = []int{1, 2, 5, 10, 20, 30, 45, 60, 80, 110, 160, 250, 500, 1000, 2500, 10000}

// collector reads the fleet's own tally at each scrape, so that ticks cost
// nothing more when it is on. No label names a bot.
type collector struct{ fleet Fleet }

// Describe sends nothing, which tells the registry that the set may vary.
func (collector) Describe(chan<- *prometheus.Desc) {}

// Collect sends the metrics as they are now.
func (c collector) Collect(metrics chan<- prometheus.Metric) {
	out := sink(metrics)
	tally, waiting := c.fleet.Tally()
	playing, wanted := c.fleet.Bots()

	out.gauge("build_info", "Always 1; the label has the version.", 1, prometheus.Labels{"version": build.Version()})
	out.gauge("bots_playing", "Bots that are in the game.", float64(playing), nil)
	out.gauge("bots_wanted", "Bots that are in the game or trying to join it.", float64(wanted), nil)
	out.gauge("bots_starved", "Bots in play whose next tick is a second or more late.", float64(waiting.Starved), nil)
	out.gauge("longest_wait_seconds", "The age of the oldest input that has had no answer.", waiting.Longest.Seconds(), nil)
	for name, figure := range tally.Game {
		for statistic, value := range map[string]float64{"mean": figure.Mean(), "max": figure.Max, "sum": figure.Sum} {
			out.gauge("game_figure", "The game's own figures, from its binding.", value, prometheus.Labels{"name": name, "statistic": statistic})
		}
	}

	out.counter("joins_total", "Successful joins.", tally.Joins)
	out.causes("join_failures_total", "Failed attempts to join.", tally.JoinFailures)
	out.causes("disconnects_total", "Connections lost while playing.", tally.Disconnects)
	out.causes("login_failures_total", "Logins that failed.", tally.LoginFailures)
	out.counter("dropped_arrivals_total", "Newcomers who found no free place.", tally.DroppedArrivals)
	out.counter("ticks_total", "Perceptions received.", tally.Ticks)
	out.counter("play_ticks_total", "Perceptions received in play.", tally.PlayTicks)
	out.counter("due_ticks_total", "Perceptions that came in play, or should have.", tally.DueTicks())
	out.counter("alive_ticks_total", "Perceptions in play in which the bot lived.", tally.AliveTicks)
	out.counter("commands_total", "Perceptions answered.", tally.Commands)
	out.counter("missed_ticks_total", "Perceptions skipped because this process was too slow.", tally.Missed)
	out.counter("bunched_ticks_total", "Perceptions skipped because a newer one arrived with them.", tally.Bunched)
	out.counter("received_bytes_total", "Bytes received.", tally.BytesIn)
	out.counter("sent_bytes_total", "Bytes sent.", tally.BytesOut)
	out.counter("kills_total", "Kills by the bots.", tally.Play.Kills)
	out.counter("deaths_total", "Deaths of the bots.", tally.Play.Deaths)
	out.counter("shots_total", "Attacks tried.", tally.Play.Shots)
	out.counter("stuck_total", "Times that a bot found itself stuck.", tally.Play.Stuck)
	out.counter("panics_total", "Panics in brains and game adapters.", tally.Play.Panics)

	const latencyHelp = "Round trips: command to ack, or ping to pong in a game without acks."
	out.histogram("latency_seconds", latencyHelp, &tally.Ack, prometheus.Labels{"kind": "ack"})
	if tally.Ping.Count() > 0 {
		out.histogram("latency_seconds", latencyHelp, &tally.Ping, prometheus.Labels{"kind": "ping"})
	}
	out.histogram("tick_jitter_seconds", "How far the gap between perceptions is from the tick rate's.", &tally.Jitter, nil)
	out.histogram("join_seconds", "From dialling to the welcome.", &tally.JoinTime, nil)
	out.histogram("login_seconds", "The time of logins that worked.", &tally.LoginTime, nil)
	out.histogram("process_lag_seconds", "How late this process wakes from a sleep.", &tally.Lag, nil)
}

type sink chan<- prometheus.Metric

func describe(name, help string, labels prometheus.Labels) *prometheus.Desc {
	return prometheus.NewDesc("squadmate_"+name, help, nil, labels)
}

func (s sink) gauge(name, help string, value float64, labels prometheus.Labels) {
	s <- prometheus.MustNewConstMetric(describe(name, help, labels), prometheus.GaugeValue, value)
}

func (s sink) counter(name, help string, value int64) {
	s <- prometheus.MustNewConstMetric(describe(name, help, nil), prometheus.CounterValue, float64(value))
}

// causes always sends every known cause: Prometheus sees no rise in a series that starts above 0.
func (s sink) causes(name, help string, causes report.Causes) {
	for _, cause := range fleet.Causes {
		causes.Count(cause, 0)
	}
	for cause, count := range causes {
		s <- prometheus.MustNewConstMetric(describe(name, help, prometheus.Labels{"cause": cause}), prometheus.CounterValue, float64(count))
	}
}

func (s sink) histogram(name, help string, h *report.Histogram, labels prometheus.Labels) {
	buckets := make(map[float64]uint64, len(bucketMillis))
	for _, millis := range bucketMillis {
		buckets[float64(millis)/1000] = uint64(h.CountUpTo(time.Duration(millis) * time.Millisecond))
	}
	s <- prometheus.MustNewConstHistogram(describe(name, help, labels), uint64(h.Count()), h.Seconds(), buckets)
}
