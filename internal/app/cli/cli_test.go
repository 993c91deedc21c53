package cli

import (
	"context"
	"strings"
	"sync"
	"testing"
)

// output collects what a command prints, and may be read while it runs.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type outcome struct {
	status         int
	stdout, stderr string
}

// runBot runs a command line to its end, with only the given NAME=value entries.
func runBot(ctx context.Context, environ []string, args ...string) outcome {
	var stdout, stderr output
	status := Run(ctx, Process{Args: args, Environ: environ, Stdout: &stdout, Stderr: &stderr})
	return outcome{status, stdout.String(), stderr.String()}
}

func TestHelpListsCommandsAndSettings(t *testing.T) {
	for _, args := range [][]string{{"--help"}, {"-h"}, {"help"}} {
		got := runBot(t.Context(), nil, args...)
		for _, want := range []string{"version", "--env-file", "BOT_SERVER_URL", "BOT_LOG_FORMAT", "ARENA_ADDR"} {
			if got.status != 0 || !strings.Contains(got.stdout, want) {
				t.Errorf("%v: status %d, and no %s in:\n%s", args, got.status, want, got.stdout)
			}
		}
	}
}

func TestAMistypedCommandGetsASuggestion(t *testing.T) {
	got := runBot(t.Context(), nil, "verison")
	if got.status != 2 || !strings.Contains(got.stderr, `"version"`) {
		t.Errorf("got %+v", got)
	}
}

func TestVersion(t *testing.T) {
	for _, arg := range []string{"version", "--version"} {
		if got := runBot(t.Context(), nil, arg); got.status != 0 || !strings.HasPrefix(got.stdout, "Squadmate ") {
			t.Errorf("%s: got %+v", arg, got)
		}
	}
}

func TestAWrongCommandLinePointsToTheSettingAndTheHelp(t *testing.T) {
	for line, want := range map[string][]string{
		"--count 3":                     {"BOT_COUNT=...", "--help"},
		"--token=s3cret":                {"BOT_TOKEN=..."},
		"run --log-level debug":         {"BOT_LOG_LEVEL=...", `"bot run --help"`},
		"BOT_TOKEN=s3cret":              {"BOT_TOKEN=..."},
		"ws://me:s3cret@localhost:9/ws": {"BOT_SERVER_URL=..."},
		"arena --port 7000":             {"ARENA_ADDR=...", `"bot arena --help"`},
		"match --round 3":               {`"--rounds"`, `"bot match --help"`},
		"check --file a.yaml":           {"unknown flag --file\n"},
		"nonsense":                      {"nonsense", `"bot --help"`},
	} {
		runBot(t.Context(), nil, strings.Fields(line)...).expect(t, 2, want...)
	}
}
