package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestWaitsEqualTheirSamplesOneByOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		interval, count := time.Duration(1+random.IntN(100))*time.Millisecond, 1+random.Int64N(5000)
		first := start.Add(time.Duration(random.IntN(5000)) * time.Millisecond)
		last := first.Add(time.Duration(count-1) * interval)
		waits := Waits{Inputs: Inputs{first, last, count}, Until: last.Add(interval)}
		got := Report{Stages: []Stage{{Start: start, Seconds: 4}, {Start: start.Add(4 * time.Second), Seconds: 1000}}}
		got.RecordWaits(waits)

		var want, wantFirstStage, periods Histogram
		for sent := first; !sent.After(last); sent = sent.Add(interval) {
			want.Record(waits.Until.Sub(sent))
			if sent.Before(got.Stages[0].End()) {
				wantFirstStage.Record(waits.Until.Sub(sent))
			}
		}
		for i := range got.Timeline.Periods {
			periods.Add(&got.Timeline.Periods[i].Latency)
		}
		for _, pair := range [][2]Histogram{{got.Ack, want}, {periods, want}, {got.Stages[0].Latency, wantFirstStage}} {
			a, _ := pair[0].MarshalJSON()
			b, _ := pair[1].MarshalJSON()
			if string(a) != string(b) {
				t.Fatalf("%+v:\ngot  %.200s\nwant %.200s", waits, a, b)
			}
		}
	}
}

func TestMergedBotsAreThoseThatPlayedTogether(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		changes := []int{20, 5000}[seed%2] // the second is over the limit
		var merged Report
		total := make([]int, 60_000) // by millisecond
		for range 3 {
			from := random.IntN(30_000)
			process, bots, at := Process{Started: start.Add(time.Duration(from) * time.Millisecond)}, 100, from
			for range changes {
				bots += random.IntN(3) - 1
				process.Bots = max(process.Bots, bots)
				process.Playing.Set(start.Add(time.Duration(at)*time.Millisecond), bots)
				for range 1 + random.IntN(20_000/changes) {
					total[at] += bots
					at++
				}
			}
			process.Ended = start.Add(time.Duration(at) * time.Millisecond)
			merged.Processes = append(merged.Processes, process)
		}
		want := 0
		for _, bots := range total {
			want = max(want, bots)
		}
		if got := merged.Bots(); got > want || got < want-changes/1000 {
			t.Errorf("seed %d: got %d, want %d", seed, got, want)
		}
	}
}

func line(t *testing.T, process Process) string {
	t.Helper()
	process.Host, process.Started, process.Ended = process.ID, start, start.Add(time.Second)
	text, err := New(process, &Report{Tally: Tally{Joins: 1}}).Line()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestLogsPassOnlyWithEveryShareFinishedOnce(t *testing.T) {
	running := func(id string, index int) string {
		return "bot-1  | " + line(t, Process{ID: id, Share: Share{index, 2}, Ending: Unfinished, Failure: "not finished"})
	}
	done := func(id string, index int) string {
		return "\x1b[36m" + line(t, Process{ID: id, Share: Share{index, 2}})
	}
	for _, c := range []struct {
		logs, want string
		warnings   int
	}{
		{running("a", 0) + "noise\n" + done("b", 1) + running("b", 1) + done("a", 0) + done("a", 0), "PASSED", 0},
		{done("a", 0) + running("b", 1) + done("b", 1)[:300] + "\n", "FAILED: b (share 1/2): not finished", 1},
		{done("a", 0), "FAILED: share 1/2 has no report", 0},
		{done("a", 0) + done("b", 1) + done("c", 1), "FAILED: share 1/2 ran 2 times", 0},
		{done("a", 0) + done("b", 1) + line(t, Process{ID: "c"}), "FAILED: c is not one of the fleet's 2 shares", 0},
	} {
		warnings := 0
		merged, err := Merge([]string{"-"}, Logs{strings.NewReader(c.logs), func(error) { warnings++ }})
		if merged.JudgeFleet(nil); err != nil || warnings != c.warnings || !strings.HasSuffix(merged.Summary(), c.want+"\n") {
			t.Errorf("want %q; got %v, %d warnings and\n%s", c.want, err, warnings, merged.Summary())
		}
	}
}

func TestAServersWordsAreNeverAReport(t *testing.T) {
	forged := strings.TrimSpace(line(t, Process{ID: "forged"}))
	for _, words := range []string{forged, strings.Replace(forged, " ", "\t", 1)} {
		r := New(Process{Failure: "kicked: " + words}, &Report{})
		r.Judge(nil)
		if _, err := mergeLogs("logs", strings.NewReader(r.Summary()), func(error) {}); err == nil || !strings.Contains(err.Error(), "no report") {
			t.Errorf("got %v", err)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestALongLineCostsNoMoreMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	logs := io.MultiReader(io.LimitReader(endless('x'), 5*maxLineBytes), strings.NewReader("\n"+line(t, Process{ID: "a"})))
	merged, err := mergeLogs("logs", logs, func(err error) { t.Error(err) })
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || merged.Joins != 1 || allocated > 2*maxLineBytes {
		t.Errorf("%v, after allocating %d bytes", err, allocated)
	}
}

func FuzzMergeLogs(f *testing.F) {
	text, _ := sample("a", time.Millisecond, 3).Line()
	f.Add("bot | " + string(text))
	f.Fuzz(func(t *testing.T, logs string) {
		if merged, err := mergeLogs("logs", strings.NewReader(logs), func(error) {}); err == nil {
			judge(t, merged, "latency_p99<1s,bots>0")
			if !strings.Contains(merged.Summary(), "verdict") {
				t.Error(merged.Summary())
			}
		}
	})
}

func TestJUnitHasACaseForEachThreshold(t *testing.T) {
	r := sample("a", time.Millisecond, 3)
	r.Processes[0].Failure = "</failure>\x00 & kicked"
	judge(t, r, "joins<1,joins>1")
	data, err := r.JUnit()
	var got struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err != nil || xml.Unmarshal(data, &got) != nil {
		t.Fatalf("%v: %s", err, data)
	}
	var cases []string
	for _, c := range got.Suite.Cases {
		cases = append(cases, fmt.Sprint(c.Name, " ", c.Failure))
	}
	const want = "joins<1 &{joins<1 was missed: 2}|joins>1 <nil>|the run &{</failure>  & kicked}"
	if strings.Join(cases, "|") != want || got.Suite.Tests != 3 || got.Suite.Failures != 2 {
		t.Errorf("%q in\n%s", cases, data)
	}
}

func TestAgainstShowsBothRuns(t *testing.T) {
	old, now := sample("a", 40*time.Millisecond, 1), sample("b", 60*time.Millisecond, 1)
	judge(t, old, "latency_max<50ms")
	judge(t, now, "latency_max<50ms")
	table := strings.Join(strings.Fields(now.Against(old)), " ")
	if !strings.Contains(table, "latency_max 40.0 ms 60.0 ms +50.0%") || !strings.Contains(table, "verdict PASSED FAILED") {
		t.Error(table)
	}
}

func TestOnlyAFigureThatIsTooHighAborts(t *testing.T) {
	for text, aborts := range map[string]bool{
		"joins<2": true, "joins<=2": false, "joins=1": true, "joins=3": false, "joins>5": false, "jitter_max<1s": false,
	} {
		var thresholds Thresholds
		if err := thresholds.UnmarshalText([]byte(text)); err != nil || (thresholds.Exceeded(sample("a", 0, 1)) != "") != aborts {
			t.Errorf("%s: %v", text, err)
		}
	}
}
