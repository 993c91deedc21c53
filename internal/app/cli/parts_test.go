package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/tools/match"
)

// playWithExplode returns the JSON of one round, in a program that has the
// action explode, which panics.
func playWithExplode(t *testing.T, flags ...string) string {
	t.Helper()
	explode := task.Func[*brain.Bot](func(*brain.Bot) task.Status { panic("boom") })
	var stdout, stderr output
	status := Run(t.Context(), Process{
		Args:   append([]string{"match", "--red", "soldier", "--rounds", "1", "--seed", "1", "--json"}, flags...),
		Stdout: &stdout, Stderr: &stderr,
		Additions: launch.Additions{Parts: brain.Parts{Actions: []brain.Action{{Name: "explode", New: func() brain.Task { return explode }}}}},
	})
	if status != 0 {
		t.Fatalf("status %d: %s", status, stderr.String())
	}
	return stdout.String()
}

func TestAPanicInAUsersActionIsReportedAndEveryBotPlaysOn(t *testing.T) {
	file := saveText(t, "faulty.yaml", "extends: soldier\nstart: [main, explode, shoot]\n")
	var result match.Result
	if err := json.Unmarshal([]byte(playWithExplode(t, "--blue", file, "--size", "2")), &result); err != nil {
		t.Fatal(err)
	}
	if result.Blue.Shots == 0 || result.Red.Shots == 0 {
		t.Errorf("blue fired %d shots and red %d", result.Blue.Shots, result.Red.Shots)
	}
	if len(result.Problems) != 1 || !strings.Contains(result.Problems[0].Reason, "panicked at parts_test.go") {
		t.Errorf("got mishaps %+v", result.Problems)
	}
}
