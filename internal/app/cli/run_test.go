package cli

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/app/logqueue"
)

// background is a command that runs until it is stopped or its test ends.
type background struct {
	stdout, stderr output
	stop           func() outcome
}

func startBot(t *testing.T, environ []string, args ...string) *background {
	b, status := &background{}, make(chan int, 1)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		status <- Run(ctx, Process{Args: args, Environ: environ, Stdout: &b.stdout, Stderr: &b.stderr})
	}()
	b.stop = sync.OnceValue(func() outcome {
		cancel()
		code := <-status
		return outcome{code, b.stdout.String(), b.stderr.String()}
	})
	t.Cleanup(func() { b.stop() })
	return b
}

// await waits for the command to print a match of pattern, and returns its last group.
func (b *background) await(t *testing.T, pattern string) string {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if match := expression.FindStringSubmatch(b.stdout.String() + b.stderr.String()); match != nil {
			return match[len(match)-1]
		}
	}
	t.Fatalf("no %s in:\n%s%s", pattern, b.stdout.String(), b.stderr.String())
	return ""
}

const pageAddress = `Watch or play at http://(\S+)/\n`

// startArena returns the host and port of a new arena.
func startArena(t *testing.T, environ ...string) string {
	return startBot(t, append(environ, "ARENA_ADDR=127.0.0.1:0"), "arena").await(t, pageAddress)
}

func (o outcome) expect(t *testing.T, status int, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			t.Errorf("no %q in:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	if o.status != status || strings.Contains(o.stdout+o.stderr, "s3cret") {
		t.Errorf("status %d, want %d and no secret:\n%s%s", o.status, status, o.stdout, o.stderr)
	}
}

func saveText(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRunsAreJudgedSavedAndMerged(t *testing.T) {
	t.Parallel()
	address, dir := startArena(t, "ARENA_TOKEN=s3cret-token"), t.TempDir()
	var runs []*background
	for i, thresholds := range []string{"joins=2", "joins>2"} {
		runs = append(runs, startBot(t, []string{
			"BOT_SERVER_URL=http://me:s3cret-password@" + address + "?key=s3cret-key", "BOT_TOKEN=s3cret-token", "BOT_COUNT=2", "BOT_LOG_LEVEL=debug",
			"BOT_THRESHOLDS=" + thresholds, fmt.Sprintf("BOT_REPORT=%s/%d-{host}.JSON", dir, i),
		}))
		runs[i].await(t, `(?s) joined .* joined `)
	}
	time.Sleep(10 * time.Millisecond) // bots are counted once a millisecond
	runs[0].stop().expect(t, 0, "2 bots on ws://"+address, "PASSED")
	runs[1].stop().expect(t, 1, "MISSED joins>2 (2)")

	host, _ := os.Hostname()
	all, merged := filepath.Join(dir, "?-"+host+".JSON"), filepath.Join(dir, "all.json")
	runBot(t.Context(), nil, "report", all).expect(t, 1, "4 bots in 2 processes", "MISSED joins=2 (4)", "ok     joins>2 (4)")
	runBot(t.Context(), []string{"BOT_THRESHOLDS=joins=4"}, "report", all, "-o", merged).expect(t, 0, "PASSED")
	runBot(t.Context(), nil, "report", merged, "--thresholds", "bots>4").expect(t, 1, "FAILED")
	runBot(t.Context(), nil, "report", all, merged, "gone.json", "--thresholds", "x").expect(t, 2, "each run once", "gone.json", "--thresholds")
	runBot(t.Context(), []string{"BOT_THRESHOLD=bots>4"}, "report", merged).expect(t, 2, "BOT_THRESHOLDS?")
	if saved, err := os.ReadFile(merged); err != nil || strings.Contains(string(saved), "s3cret") {
		t.Errorf("%v:\n%s", err, saved)
	}
}

func TestEveryBadSettingAndFileIsNamedBeforeTheRun(t *testing.T) {
	environ := []string{
		"BOT_COUNT=many", "BOT_BRAIN=soldeir:2,hunter", "BOT_SKILL=godlike", "BOT_MAP=nowhere.txt", "BOT_GAME=nothing.yaml",
		"BOT_REPORT=" + filepath.Join(t.TempDir(), "no", "r.json"), "BOT_TOKEN_FILE=s3cret", "BOT_CA_FILE=" + saveText(t, "ca.pem", "s3cret"),
		"BOT_SERVER_URL=ws://me:s3cret@", "BOT_DURATON=3",
	}
	want := []string{`"soldier"`, "BOT_DURATION?"}
	for _, entry := range environ {
		name, _, _ := strings.Cut(entry, "=")
		want = append(want, name)
	}
	runBot(t.Context(), environ).expect(t, 2, want...)
	runBot(t.Context(), []string{"BOT_SERVER_URL=ftp://127.0.0.1:1"}).expect(t, 2, "BOT_SERVER_URL", "ws://")
	runBot(t.Context(), nil, "--env-file", saveText(t, "a.env", "\ns3cret")).expect(t, 2, "a.env:2")
}

func TestTheEnvironmentWinsOverEnvFiles(t *testing.T) {
	first := saveText(t, "1.env", "BOT_COUNT=a\nBOT_FILL=b\nBOT_RAMP=c\nhttps_proxy=d\nNO_PROXY=e")
	second := saveText(t, "2.env", "BOT_COUNT=f\nBOT_FILL=g")
	var stderr output
	var exported []string
	status := Run(t.Context(), Process{
		Args: []string{"--env-file", first, "--env-file", second}, Environ: []string{"BOT_COUNT=h", "BOT_RAMP=", "no_proxy=i"}, Stdout: io.Discard, Stderr: &stderr,
		Setenv: func(name, value string) error { exported = append(exported, name+"="+value); return nil },
	})
	outcome{status, fmt.Sprint(exported), stderr.String()}.expect(t, 2, `BOT_COUNT="h"`, `BOT_FILL="g"`, `BOT_RAMP="c"`, "[HTTPS_PROXY=d]")
}

func TestABusyPortNamesItsVariable(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	busy := listener.Addr().String()
	runBot(t.Context(), []string{"ARENA_ADDR=" + busy}, "arena").expect(t, 2, busy, "set ARENA_ADDR")
	runBot(t.Context(), []string{"ARENA_ADDR=" + busy}, "demo").expect(t, 2, busy, "set ARENA_ADDR")
	runBot(t.Context(), []string{"BOT_HTTP_ADDR=" + busy, "BOT_SERVER_URL=" + busy}).expect(t, 2, busy, "set BOT_HTTP_ADDR")
}

func TestAServerThatIsDownGivesOneJSONLineAndHealthyBots(t *testing.T) {
	t.Parallel()
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer down.Close()
	bots := startBot(t, []string{"BOT_SERVER_URL=" + down.URL, "BOT_COUNT=20", "BOT_RAMP=1000", "BOT_LOG_FORMAT=json", "BOT_HTTP_ADDR=0", "BOT_DURATION=1.5"})
	address := bots.await(t, `"url":"http://(\S+)/"`)
	runBot(t.Context(), []string{"BOT_HTTP_ADDR=" + address}, "health").expect(t, 0, "ok")
	runBot(t.Context(), nil, "health", strings.TrimPrefix(address, "127.0.0.1:")).expect(t, 0, "ok")
	runBot(t.Context(), nil, "health", address+"/readyz").expect(t, 1, "503")
	runBot(t.Context(), nil, "health").expect(t, 2, "BOT_HTTP_ADDR")

	bots.await(t, "verdict")
	got := bots.stop()
	got.expect(t, 1, "no bot ever joined", "http_502")
	for line := range strings.Lines(got.stderr) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
	if strings.Count(got.stderr, "cannot join") != 1 {
		t.Error(got.stderr)
	}
}

func TestAPrivateAuthorityAndHeadersGetThroughAGateway(t *testing.T) {
	t.Parallel()
	address := startArena(t)
	runBot(t.Context(), []string{"ARENA_ADDR=" + address, "BOT_COUNT=not the arena's fault"}, "health").expect(t, 0, "ok")
	arena := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	gateway := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "s3cret" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		arena.ServeHTTP(w, r)
	}))
	gateway.Config.ErrorLog = log.New(io.Discard, "", 0)
	gateway.StartTLS()
	defer gateway.Close()
	server := "BOT_SERVER_URL=" + gateway.URL
	trust := "BOT_CA_FILE=" + saveText(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: gateway.Certificate().Raw})))

	untrusting := startBot(t, []string{server})
	untrusting.await(t, "cause=tls")
	untrusting.stop().expect(t, 1, "BOT_CA_FILE")
	runBot(t.Context(), []string{server, trust}).expect(t, 1, "http_403")
	welcome := startBot(t, []string{server, trust, "BOT_HEADERS=x-key: s3cret"})
	welcome.await(t, " joined ")
	welcome.stop().expect(t, 0, "PASSED")
}

func TestTheStatusLineStaysBelowTheLog(t *testing.T) {
	var screen output
	c := &console{out: &screen, width: func() int { return 6 }}
	c.queue = logqueue.New(slog.DiscardHandler)
	c.setStatus("3 of 4 playing")
	c.queue.Do(func() { fmt.Fprintln(c, "joined") })
	c.flush()
	if want := "3 of \r     \rjoined\n3 of \r     \r"; screen.String() != want {
		t.Errorf("got %q", screen.String())
	}
}
