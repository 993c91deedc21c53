//go:build e2e

package deploy

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"sigs.k8s.io/yaml"
)

const (
	root         = ".."
	builtVersion = "1.2.3"
	patience     = 2 * time.Minute // for any one step; test machines are busy
)

var binaryFolder string

func TestMain(m *testing.M) {
	var err error
	if binaryFolder, err = os.MkdirTemp("", "squadmate-deploy"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryFolder)
	m.Run()
}

// botBinary builds the program once, with the linker flags of a release.
func botBinary(t *testing.T) string {
	t.Helper()
	path := filepath.Join(binaryFolder, "bot")
	if _, err := os.Stat(path); err != nil {
		build := readRelease(t).Builds[0]
		flags := strings.ReplaceAll(strings.Join(build.Ldflags, " "), "{{ .Version }}", builtVersion)
		output(t, root, nil, "go", "build", "-buildvcs=false", "-ldflags", flags, "-o", path, build.Main)
	}
	return path
}

// output runs a command to its end. A nil env is the test's own.
func output(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), name, args...)
	command.Dir, command.Env, command.Stderr = dir, env, &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, stdout, &stderr)
	}
	return string(stdout)
}

// process is what would run in a container.
type process struct {
	wait func() error
	stop context.CancelFunc
	log  bytes.Buffer // for reading once wait has returned
}

// start runs a program with nothing but env until the test ends, and then
// stops it with a signal.
func start(t *testing.T, dir string, env map[string]string, name string, args ...string) *process {
	t.Helper()
	ctx, stop := context.WithTimeout(context.Background(), 3*patience)
	command := exec.CommandContext(ctx, name, args...)
	p := &process{stop: stop, wait: sync.OnceValue(command.Wait)}
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, entries(env), &p.log, &p.log
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(os.Interrupt) }, patience
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stop()
		_ = p.wait()
		if t.Failed() {
			t.Logf("%s:\n%s", command, &p.log)
		}
	})
	return p
}

func startArena(t *testing.T, address string) *process {
	t.Helper()
	arena := start(t, t.TempDir(), map[string]string{"ARENA_ADDR": address}, botBinary(t), "arena")
	untilOK(t, "http://"+address+"/healthz")
	return arena
}

func entries(env map[string]string) []string {
	list := []string{}
	for name, value := range env {
		list = append(list, name+"="+value)
	}
	return list
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// replace puts a loopback address or a local path in place of the container's,
// and fails if that is not what the test expects.
func replace(t *testing.T, text, inContainer, here string) string {
	t.Helper()
	if !strings.Contains(text, inContainer) {
		t.Fatalf("%q does not hold %q", text, inContainer)
	}
	return strings.Replace(text, inContainer, here, 1)
}

func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("not within %v: %s", patience, what)
		}
	}
}

// get returns status 0 if nothing answers.
func get(url string) (status int, body string) {
	response, err := (&http.Client{Timeout: patience}).Get(url)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func untilOK(t *testing.T, url string) {
	t.Helper()
	until(t, url+" answers 200", func() bool { status, _ := get(url); return status == http.StatusOK })
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// decode reads YAML or JSON.
func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}
