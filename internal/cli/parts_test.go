package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/launch"
	"github.com/squadmate/squadmate/internal/match"
)

func TestAPanicInAUsersActionIsReportedAndEveryBotPlaysOn(t *testing.T) {
	explode := task.Func[*brain.Bot](func(*brain.Bot) task.Status { panic("boom") })
	file := fileToCheck(t, "faulty.yaml", "extends: soldier\nstart: [main, explode, shoot]\n")
	var stdout, stderr output
	Run(t.Context(), Process{
		Args:   []string{"match", "--blue", file, "--red", "soldier", "--size", "2", "--rounds", "1", "--seed", "1", "--json"},
		Stdout: &stdout, Stderr: &stderr,
		Additions: launch.Additions{Parts: brain.Parts{Actions: []brain.Action{{Name: "explode", New: func() brain.Task { return explode }}}}},
	})
	var result match.Result
	if err := json.Unmarshal([]byte(stdout.String()), &result); err != nil {
		t.Fatalf("%v; stderr: %s", err, stderr.String())
	}
	if result.Blue.Shots == 0 || result.Red.Shots == 0 {
		t.Errorf("blue fired %d shots and red %d", result.Blue.Shots, result.Red.Shots)
	}
	if len(result.Mishaps) != 1 || !strings.Contains(result.Mishaps[0].Reason, "panicked at parts_test.go") {
		t.Errorf("got mishaps %+v", result.Mishaps)
	}
}
