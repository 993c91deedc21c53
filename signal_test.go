//go:build unix

package squadmate_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/squadmate/squadmate"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/protocol"
)

// lingerVariable makes the test's binary a program whose bot takes that long to stop.
const lingerVariable = "SQUADMATE_TEST_LINGER"

type lingeringGame time.Duration

func (g lingeringGame) Join(ctx context.Context, _ protocol.Hello) (client.Conn, error) {
	fmt.Println("joining")
	<-ctx.Done()
	fmt.Println("leaving")
	time.Sleep(time.Duration(g))
	fmt.Fprintln(os.Stderr, "left")
	return nil, ctx.Err()
}

// program is a process that runs Main.
type program struct {
	*exec.Cmd
	stderr io.Closer
	report string
}

// interruptedProgram returns a program that has begun to stop after one signal.
func interruptedProgram(t *testing.T, linger time.Duration) program {
	if linger, err := time.ParseDuration(os.Getenv(lingerVariable)); err == nil {
		os.Args = os.Args[:1]
		squadmate.Main(squadmate.Options{Game: func(squadmate.Server) (client.Game, error) { return lingeringGame(linger), nil }})
	}
	p := program{Cmd: exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$"), report: filepath.Join(t.TempDir(), "r.json")}
	p.Env = []string{lingerVariable + "=" + linger.String(), "BOT_REPORT=" + p.report}
	stdout, _ := p.StdoutPipe()
	p.stderr, _ = p.StderrPipe()
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	if !lines.Scan() || p.Process.Signal(syscall.SIGTERM) != nil || !lines.Scan() {
		t.Fatalf("the program ended early: %v", p.Wait())
	}
	return p
}

func (p program) expectReport(t *testing.T) {
	t.Helper()
	ending := p.Wait()
	if _, err := os.Stat(p.report); err != nil || !p.ProcessState.Exited() {
		t.Errorf("it ended with %v, and the report: %v", ending, err)
	}
}

func TestASignalThatComesTwiceAtOnceCostsNoReport(t *testing.T) {
	p := interruptedProgram(t, 200*time.Millisecond)
	time.Sleep(20 * time.Millisecond)
	_ = p.Process.Signal(syscall.SIGTERM)
	p.expectReport(t)
}

func TestALogReaderThatIsInterruptedTooCostsNoReport(t *testing.T) {
	p := interruptedProgram(t, 200*time.Millisecond)
	p.stderr.Close()
	p.expectReport(t)
}

func TestALaterSignalEndsAProgramThatHangs(t *testing.T) {
	p := interruptedProgram(t, time.Minute)
	ended := make(chan error, 1)
	go func() { ended <- p.Wait() }()
	for len(ended) == 0 {
		_ = p.Process.Signal(syscall.SIGTERM)
		time.Sleep(100 * time.Millisecond)
	}
	if ending := <-ended; p.ProcessState.Exited() {
		t.Errorf("it ran to its end: %v", ending)
	}
}
