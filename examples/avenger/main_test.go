package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/examples/internal/field"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// TestMain lets a test run this binary as the program itself.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_AVENGER") != "" {
		main()
	}
	os.Exit(m.Run())
}

func TestTheProgramHasTheWholeCommandLine(t *testing.T) {
	for line, want := range map[string]string{
		"check avenger.yaml":         "a valid brain",
		"check --graph avenger.yaml": "return_to_grave",
		"show --reference":           "How long a grudge lasts",

		"match --blue avenger.yaml --red ../brains/ambusher.yaml --size 1 --rounds 1 --seed 1 --json": `"wins"`,
	} {
		command := exec.CommandContext(t.Context(), os.Args[0], strings.Fields(line)...)
		command.Env = append(os.Environ(), "RUN_AS_AVENGER=1")
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Errorf("%s: %v, and no %s in:\n%s", line, err, want, output)
		}
	}
}

func TestTheAvengerGoesBackToWhereItDied(t *testing.T) {
	registry := behavior.Registry()
	if err := registry.Add(parts); err != nil {
		t.Fatal(err)
	}
	def, err := registry.Load("avenger.yaml")
	if err != nil {
		t.Fatal(err)
	}
	f := field.New(def)
	f.Play(1)
	grave := f.Self.Pos
	f.Self.HP = protocol.Some(0.0)
	f.Play(2)
	f.Self.HP, f.Self.Pos = protocol.Some(100.0), grid.Vec{X: 5, Y: 5}
	for seconds := 0.0; seconds < 20 && len(f.Said) == 0; seconds += 0.05 {
		f.Play(0.05)
	}
	if off := f.Self.Pos.Dist(grave); off > 2 || !slices.Equal(f.Said, []string{"Now where are you?"}) {
		t.Errorf("it is %.1f m from its grave, and said %q", off, f.Said)
	}
}
