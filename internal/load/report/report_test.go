package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// sample returns the report of a process that measured one latency, count times.
func sample(host string, latency time.Duration, count int) *Report {
	tally := Tally{Joins: 2, Ticks: 1000, JoinFailures: Causes{"full": 1}}
	for range count {
		tally.Ack.Record(latency)
	}
	var timeline Timeline
	timeline.Record(start, 2, &tally)
	return New(Process{ID: host, Host: host, Bots: 2, Started: start, Ended: start.Add(time.Second)}, &Report{Tally: tally, Timeline: timeline})
}

func save(t *testing.T, r *Report) string {
	t.Helper()
	data, err := r.JSON()
	path := filepath.Join(t.TempDir(), "report.json")
	if err != nil || os.WriteFile(path, data, 0o600) != nil {
		t.Fatal("cannot save: ", err)
	}
	return path
}

func judge(t *testing.T, r *Report, text string) Verdict {
	t.Helper()
	var thresholds Thresholds
	if err := thresholds.UnmarshalText([]byte(text)); err != nil {
		t.Fatal(err)
	}
	r.Judge(thresholds)
	return r.Verdict
}

func TestThresholds(t *testing.T) {
	for text, want := range map[string]bool{
		"":                                  true,
		"latency_p99<100ms,join_failures<2": true,
		"Latency_P99 < 0.1 S ; joins >= 2":  true,
		"latency_p99<100ms,join_failures<1": false,
		"latency_max<=50ms":                 true,
		"latency_max<50ms":                  false,
		"joins>2":                           false,
		"disconnects=0,":                    true,
		"missed_share<1%":                   true,
		"jitter_p99<1h":                     false, // no samples
	} {
		if got := judge(t, sample("a", 50*time.Millisecond, 10), text); got.Passed != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestEveryBadThresholdIsExplained(t *testing.T) {
	var thresholds Thresholds
	err := thresholds.UnmarshalText([]byte("latncy_p99<1s,latency_p99<100,joins,joins<NaN,joins<5%,missed_share<5,joins=<1"))
	for _, want := range []string{`"latency_p99"`, "unit of time", `"joins": write`, `"joins<nan"`, `"joins<5%"`, "a share", `"joins=<1"`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %s in: %v", want, err)
		}
	}
}

func TestMergingGivesThePercentilesOfTheWhole(t *testing.T) {
	fast, slow := sample("a", 10*time.Millisecond, 980), sample("b", 500*time.Millisecond, 20)
	merged, err := Merge([]string{save(t, fast), save(t, slow)}, Logs{})
	if err != nil {
		t.Fatal(err)
	}
	if got := judge(t, merged, "latency_p95<11ms,latency_p99>490ms,joins=4,join_failures=2,bots=4"); !got.Passed {
		t.Errorf("got %+v", got)
	}
	if periods := merged.Timeline.Periods; len(periods) != 1 || periods[0].BotSeconds != 4 || periods[0].Latency.Count() != 1000 {
		t.Errorf("timeline: %+v", periods)
	}
}

func TestMergingRefusesToCountARunTwice(t *testing.T) {
	r := sample("a", time.Millisecond, 1)
	first, second := save(t, r), save(t, r)
	if _, err := Merge([]string{first, second}, Logs{}); err == nil || !strings.Contains(err.Error(), first) || !strings.Contains(err.Error(), second) {
		t.Errorf("got %v", err)
	}
}

func TestOneSlowOrFailedProcessIsNotLostInTheWhole(t *testing.T) {
	whole := sample("a", time.Millisecond, 1)
	whole.Ticks = 1e9
	whole.Add(New(Process{Host: "b"}, &Report{Tally: Tally{Ticks: 100, Missed: 5}}))
	whole.Add(New(Process{Host: "c", Failure: "no bot\x1b[2J ever joined"}, &Report{Tally: Tally{}}))
	whole.Judge(nil)
	for _, want := range []string{"b: the bots' own process was too slow", "FAILED: c: no bot [2J ever joined"} {
		if !strings.Contains(whole.Summary(), want) {
			t.Errorf("no %q in:\n%s", want, whole.Summary())
		}
	}
}

func TestPingTimeIsLabelled(t *testing.T) {
	var tally Tally
	tally.Ping.Record(7 * time.Millisecond)
	r := New(Process{}, &Report{Tally: tally})
	if !judge(t, r, "latency_p50<8ms").Passed || !strings.Contains(r.Summary(), "WebSocket ping") {
		t.Error(r.Summary())
	}
}

func TestBytesThatNobodyCountedAreNotCalledZero(t *testing.T) {
	for bytes, want := range map[int64]string{0: "not counted", 12: "12 B in"} {
		if summary := New(Process{}, &Report{Tally: Tally{Ticks: 1, BytesIn: bytes}}).Summary(); !strings.Contains(summary, want) {
			t.Errorf("%q is not in\n%s", want, summary)
		}
	}
}

func TestATimelineStaysBoundedAndLosesNothing(t *testing.T) {
	var tally Tally
	tally.Ack.Record(time.Millisecond)
	var day, minute Timeline
	const seconds = 24 * 3600
	for i := range seconds {
		day.Record(start.Add(time.Duration(i)*time.Second), 1, &tally)
	}
	minute.Record(start, 1, &tally)
	minute.Add(&day)
	samples := int64(0)
	for _, period := range minute.Periods {
		samples += period.Latency.Count()
	}
	if len(minute.Periods) > maxPeriods || len(minute.Periods) < maxPeriods/2 || samples != seconds+1 {
		t.Errorf("%d periods hold %d samples", len(minute.Periods), samples)
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	data, _ := sample("a", time.Millisecond, 3).JSON()
	good := string(data)
	for text, want := range map[string]string{
		"":                         "not a whole JSON report",
		good[:len(good)/2]:         "not a whole JSON report",
		"{\n\"version\": 1,\n  x}": "r.json:3:3",
		`[1]`:                      "not a report",
		`{"version": 1}`:           "not a report",
		`{"version": 2}`:           "update Squadmate",
		strings.Replace(good, `"joins": 2`, `"joins": "2"`, 1):                 "joins cannot be a string",
		strings.Replace(good, `"count": 3`, `"count": 4`, 1):                   "do not add up",
		strings.Replace(good, `"period_seconds": 1`, `"period_seconds": 0`, 1): "timeline",
	} {
		if _, err := parse("r.json", text); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "r.json") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	data, _ := sample("a", time.Millisecond, 3).JSON()
	f.Add(string(data))
	f.Fuzz(func(t *testing.T, text string) {
		r, err := parse("r.json", text)
		if err != nil {
			return
		}
		whole := sample("b", time.Second, 1)
		whole.Add(r)
		whole.Judge(nil)
		if len(whole.Timeline.Periods) > maxPeriods || !strings.Contains(whole.Summary(), "verdict") {
			t.Errorf("%d periods, and the summary:\n%s", len(whole.Timeline.Periods), whole.Summary())
		}
	})
}
