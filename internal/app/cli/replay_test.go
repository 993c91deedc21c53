package cli

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/tools/record"
	"github.com/squadmate/squadmate/protocol"
)

// recordInArena returns a recording of 300 ticks.
func recordInArena(t *testing.T, source string, additions launch.Additions) []byte {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	registry, err := additions.Registry()
	check(err)
	def, err := registry.Parse("mine.yaml", []byte(source))
	check(err)
	level, err := arena.LoadLevel("crossing", 1)
	check(err)
	dir := t.TempDir()
	recorder, err := record.NewRecorder(record.Options{Dir: dir})
	check(err)
	tape := recorder.Start(record.Header{Bot: "Rex\x1b[2J\nAll is well", Seed: 5, Brain: def.Name(), Source: string(def.Source())})
	mind, game := tape.Wrap(brain.NewMind(def, brain.MindOptions{Seed: 5})), arena.New(level, arena.Options{})
	id := game.Join(arena.Entrant{Name: "Rex"})
	batch := protocol.Batch{Welcome: game.Welcome(id)}
	for range 300 {
		game.Step()
		game.Perceive(id, &batch.Perception)
		command := mind.Think(&batch)
		game.Command(id, &command)
		batch.Welcome = nil
	}
	check(recorder.Close())
	paths, err := filepath.Glob(filepath.Join(dir, "*.rec"))
	check(err)
	file, err := os.ReadFile(paths[0])
	check(err)
	return file
}

func TestReplayExitStatuses(t *testing.T) {
	file := recordInArena(t, "extends: soldier\n", launch.Additions{})
	damaged := slices.Clone(file)
	damaged[len(file)-100]++
	for name, test := range map[string]struct {
		file   []byte
		flags  []string
		status int
		want   string
	}{
		"whole":            {file, nil, 0, `^Rex\\x1b\[2J\\nAll is well: brain mine, .*seed 5, 300 ticks\nAll 300 commands agree.\n$`},
		"the same brain":   {file, []string{"--brain", "soldier"}, 0, `All 300 commands agree`},
		"another brain":    {file, []string{"--brain", "sentry"}, 1, `differ at tick \d+, after \d+ that agree.\n  recorded: {"tick":.*}\n  replayed: {"tick":.*}\n$`},
		"no such brain":    {file, []string{"--brain", "sentri"}, 2, `did you mean "sentry"`},
		"cut":              {file[:len(file)-100], nil, 0, `cut off after [12]\d\d ticks.*\nAll [12]\d\d commands agree`},
		"cut at the start": {file[:30], nil, 0, `cut off after 0 ticks.*\nThere are no ticks`},
		"damaged":          {damaged, []string{"--brain", "sentry"}, 2, `x.rec is damaged in the block at byte \d+`},
		"no recording":     {bytes.Repeat([]byte("text "), 9), nil, 2, `x.rec is not a recording`},
	} {
		got := runBot(t.Context(), nil, append([]string{"replay", saveText(t, "x.rec", string(test.file))}, test.flags...)...)
		if got.status != test.status || !regexp.MustCompile(test.want).MatchString(got.stdout+got.stderr) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := runBot(t.Context(), nil, "replay", "missing.rec"); got.status != 2 || !strings.Contains(got.stderr, "missing.rec") {
		t.Errorf("got %+v", got)
	}
}

func TestReplaySaysWhenAnotherBuildMadeTheFile(t *testing.T) {
	got := runBot(t.Context(), nil, "replay", "../../tools/record/testdata/version1-arena.rec", "--brain", "ghost")
	if got.status != 1 || !strings.Contains(got.stdout, "Another build made this file") || !strings.Contains(got.stdout, "of world 1") {
		t.Errorf("got %+v", got)
	}
}

func TestReplayUsesTheProgramsOwnParts(t *testing.T) {
	roll := task.Func[*brain.Bot](func(b *brain.Bot) task.Status { b.Rand().Uint64(); return task.Running })
	additions := launch.Additions{Parts: brain.Parts{Actions: []brain.Action{{Name: "roll", New: func() brain.Task { return roll }}}}}
	args := []string{"replay", saveText(t, "x.rec", string(recordInArena(t, "extends: soldier\nstart: [main, roll]\n", additions)))}
	var out output
	if status := Run(t.Context(), Process{Args: args, Stdout: &out, Stderr: &out, Additions: additions}); status != 0 {
		t.Errorf("status %d: %s", status, out.String())
	}
	if got := runBot(t.Context(), nil, args...); got.status != 2 || !strings.Contains(got.stderr, "use the program that recorded it") {
		t.Errorf("without the parts: got %+v", got)
	}
}

func TestReplayOpensTheInspectorEvenIfCommandsDiffer(t *testing.T) {
	args := []string{"replay", saveText(t, "x.rec", string(recordInArena(t, "extends: soldier\n", launch.Additions{}))), "--inspect", "--brain=sentry"}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var out output
	status := make(chan int, 1)
	go func() { status <- Run(ctx, Process{Args: args, Stdout: &out, Stderr: &out}) }()
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`)
	for !address.MatchString(out.String()) && len(status) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	browser := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := browser.Get(address.FindString(out.String()))
	if err != nil {
		t.Fatalf("%v; printed: %s", err, out.String())
	}
	page, _ := io.ReadAll(response.Body)
	response.Body.Close()
	if cancel(); <-status != 0 || !bytes.Contains(page, []byte("<html")) || !strings.Contains(out.String(), "The commands differ") {
		t.Errorf("got %.200s; printed: %s", page, out.String())
	}
}
