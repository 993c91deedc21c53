//go:build e2e

package binding

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/internal/testkit/webgame"
	"github.com/squadmate/squadmate/protocol"
)

// The games mostly wait, so they run at once however few the processors.
func TestE2EPlay(t *testing.T) {
	program := sharedtest.BuildBot(t)
	var running sync.WaitGroup
	for _, name := range webgame.Names {
		running.Go(func() { t.Run(name, func(t *testing.T) { testABotMovesAndHits(t, program, name) }) })
	}
	running.Go(func() { t.Run("figures", func(t *testing.T) { testFigures(t, program) }) })
	running.Wait()
}

// run is a game of its own with some bots, and a player called Target who stands still.
type run struct {
	t      *testing.T
	server *webgame.Server
	bots   *exec.Cmd
	log    string // the path of their output
}

func startRun(t *testing.T, program, game string, settings ...string) *run {
	r := &run{t: t, server: webgame.Start(t, game, "DUMMIES=0"), bots: exec.CommandContext(t.Context(), program), log: filepath.Join(t.TempDir(), "log")}
	r.addTarget(game)
	output, err := os.Create(r.log)
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	r.bots.Stdout, r.bots.Stderr = output, output
	settings = append(settings, "BOT_GAME="+filepath.Join("testdata", game+".yaml"), "BOT_SERVER_URL="+r.server.Address, "BOT_SKILL=expert")
	r.bots.Env = settings
	if err := r.bots.Start(); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *run) addTarget(game string) {
	b, err := Parse("b.yaml", bindingText(r.t, game))
	if err != nil {
		r.t.Fatal(err)
	}
	watched := make(chan error)
	options := WatchOptions{Options: Options{URL: r.server.Address}, Hello: protocol.Hello{Name: "Target"}}
	go func() { watched <- Watch(r.t.Context(), b, io.Discard, options) }()
	r.t.Cleanup(func() {
		if err := <-watched; err != nil {
			r.t.Errorf("the target: %v", err)
		}
	})
}

func (r *run) read(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		r.t.Fatal(err)
	}
	return string(text)
}

// finishWhen waits until done reports true, and then expects the run to pass. It returns the output.
func (r *run) finishWhen(done func() bool) string {
	ctx := patient(r.t)
	for ctx.Err() == nil && !done() {
		time.Sleep(200 * time.Millisecond)
	}
	_ = r.bots.Process.Signal(os.Interrupt)
	if err := r.bots.Wait(); err != nil || ctx.Err() != nil {
		r.t.Fatalf("the wait gave %v and the run %v. The server counted %+v, and the bots printed:\n%s", ctx.Err(), err, r.server.Scores(r.t), r.read(r.log))
	}
	return r.read(r.log)
}

// metrics returns "" until they are served.
func (r *run) metrics() string {
	response, err := http.Get(regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(r.read(r.log)) + "metrics")
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func testABotMovesAndHits(t *testing.T, program, game string) {
	r := startRun(t, program, game, "BOT_THRESHOLDS=join_failures<1,disconnects<1")
	output := r.finishWhen(func() bool {
		// Shots in a wrong direction would not reach this share of hits.
		return slices.ContainsFunc(r.server.Scores(t), func(s webgame.Score) bool { return s.Travelled > 0.5 && s.Hits >= max(8, s.Shots/3) })
	})
	if strings.Contains(output, "passed over a value") {
		t.Errorf("the binding warned:\n%s", output)
	}
}

func testFigures(t *testing.T, program string) {
	stem := filepath.Join(t.TempDir(), "report")
	r := startRun(t, program, "meadow", "BOT_COUNT=2", "BOT_HTTP_ADDR=127.0.0.1:0", "BOT_REPORT="+stem+".json,"+stem+".html",
		"BOT_THRESHOLDS=game_score_max>=1,game_score>0,kills>=1")
	someScore := regexp.MustCompile(`squadmate_game_figure{name="score",statistic="sum"} [1-9]`)
	output := r.finishWhen(func() bool { return someScore.MatchString(r.metrics()) })

	var report struct {
		Game      map[string]struct{ Bots, Sum float64 }
		Play      struct{ Kills float64 }
		LoginTime struct{ Count int } `json:"login_time"`
	}
	if err := json.Unmarshal([]byte(r.read(stem+".json")), &report); err != nil {
		t.Fatal(err)
	}
	if score := report.Game["score"]; score.Bots != 2 || score.Sum != report.Play.Kills || report.LoginTime.Count != 2 {
		t.Errorf("want two logins, and a score of the kills from two bots; got %+v", report)
	}
	figureLine := regexp.MustCompile(`(?s)game_score.{1,40}mean`)
	if !figureLine.MatchString(output) || !figureLine.MatchString(r.read(stem+".html")) {
		t.Errorf("the summary or the page lacks the score:\n%s", output)
	}
}
