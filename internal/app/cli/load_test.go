package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSettingsThatCannotHoldAreRefused(t *testing.T) {
	names := "BOT_NAMES_FILE=" + saveText(t, "names.txt", "\ufeffAda\r\nada\r\n\r\nBo\r\n")
	tokens := "BOT_TOKEN_FILE=" + saveText(t, "tokens.txt", "s3cret1\ns3cret2\ns3cret3\n")
	for want, environ := range map[string][]string{
		"BOT_STAGES and BOT_FILL":             {"BOT_STAGES=1m:4", "BOT_FILL=4"},
		"BOT_ARRIVALS needs BOT_SESSION":      {"BOT_ARRIVALS=5"},
		"needs an upper limit":                {"BOT_ABORT_AFTER=5", "BOT_THRESHOLDS=bots>=1"},
		"ended at 2020-01-01T00:01:00Z":       {"BOT_START_AT=2020-01-01T00:00:00Z", "BOT_STAGES=1m:4"},
		"2 different names for 3 bots":        {names, "BOT_STAGES=1m:3"},
		"3 tokens for 2 shares of 2 bots":     {tokens, "BOT_COUNT=2", "BOT_SHARE=0/2"},
		"at most 8192 bytes":                  {"BOT_TOKEN=s3cret" + strings.Repeat("x", 8187)},
		"capacity is judged by upper limits":  {"BOT_THRESHOLDS=capacity>=10"},
		"those of a binding start with game_": {"BOT_THRESHOLDS=game_score>1"},
		"BOT_SKILL":                           {"BOT_SKILL=easy:2,hrad:1"},
	} {
		runBot(t.Context(), environ, "check").expect(t, 2, want)
	}
}

func TestARunThatCannotStartFailsTheMergeOfEarlierReports(t *testing.T) {
	t.Parallel()
	server := "BOT_SERVER_URL=" + startArena(t)
	for _, name := range []string{"earlier.json", "{host}.json"} {
		folder := t.TempDir()
		earlier := startBot(t, []string{server, "BOT_REPORT=" + filepath.Join(folder, "earlier.json")})
		earlier.await(t, " joined ")
		earlier.stop().expect(t, 0, "PASSED")

		runBot(t.Context(), []string{server, "BOT_BRAIN=solider", "BOT_REPORT=" + filepath.Join(folder, name)}).expect(t, 2, "soldier")
		runBot(t.Context(), nil, "report", filepath.Join(folder, "*.json")).expect(t, 1, "did not start")
	}
}

func TestALiveProcessKeepsItsReport(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "a, b.json")
	environ := []string{"BOT_SERVER_URL=" + startArena(t), "BOT_REPORT=" + path + ", -"}
	live := startBot(t, environ)
	live.await(t, " joined ")

	runBot(t.Context(), environ).expect(t, 2, "another process")
	runBot(t.Context(), nil, "report", path).expect(t, 1, "did not finish")
	live.stop().expect(t, 0, `squadmate-report {"version":1,"verdict":{"passed":true`)
	runBot(t.Context(), nil, "report", path, "--against", path).expect(t, 0, "change\n", "join_time_p99", "PASSED")
}

func TestAReportThatCannotBeSavedHasNotPassed(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	run := startBot(t, []string{"BOT_SERVER_URL=" + startArena(t), "BOT_REPORT=-," + filepath.Join(folder, "r.json")})
	run.await(t, " joined ")
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	got := run.stop()
	got.expect(t, 1, "FAILED: the report could not be saved")
	if strings.Contains(got.stdout, "PASSED") || strings.Contains(got.stdout, `"passed":true`) {
		t.Error(got.stdout)
	}
}

func TestACrowdHasItsNamesAndEveryBrainAtEverySkill(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	crowd := startBot(t, []string{
		"BOT_SERVER_URL=" + startArena(t), "BOT_COUNT=4", "BOT_RECORD_DIR=" + folder, "BOT_BRAIN=soldier,medic", "BOT_SKILL=easy,hard",
		"BOT_NAMES_FILE=" + saveText(t, "names.txt", "Ada\nBo Li\nČeněk\nDev\n"), "BOT_LOG_LEVEL=debug",
	})
	for _, name := range []string{"Ada", "Bo Li", "Čeněk", "Dev"} {
		crowd.await(t, fmt.Sprintf(`bot="?%s"? tick=`, name))
	}
	crowd.stop()
	runBot(t.Context(), nil, "replay", folder).expect(t, 0,
		"Ada: brain soldier, skill easy", "Bo Li: brain medic, skill hard", "Čeněk: brain soldier, skill hard", "Dev: brain medic, skill easy")
	runBot(t.Context(), nil, "replay", t.TempDir()).expect(t, 2, "no .rec file")
}

func TestTheImagesHealthCheckAsksOnlyWhatIsServed(t *testing.T) {
	runBot(t.Context(), nil, "health", "--if-served").expect(t, 0, "nothing to ask")
	arena := startBot(t, []string{"ARENA_ADDR=127.0.0.1:0"}, "arena")
	environ := []string{"ARENA_ADDR=" + arena.await(t, pageAddress)}
	runBot(t.Context(), environ, "health", "--if-served").expect(t, 0, "ok")
	arena.stop()
	runBot(t.Context(), environ, "health", "--if-served").expect(t, 1, "does not answer")
}
