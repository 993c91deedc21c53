package cli

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
)

func TestMatchPrintsOneResultForOneSeed(t *testing.T) {
	args := []string{
		"match", "--blue", "Hunter:1,sentry:1", "--red", "sentry", "--blue-skill", "HARD", "--red-skill", "easy",
		"--size", "2", "--rounds", "2", "--map", "foundry", "--seed", "7", "--delay", "1", "--json",
	}
	first := runBot(t.Context(), nil, args...)
	type team struct {
		Skill      string
		Wins       int
		StuckShare *float64 `json:"stuck_share"`
	}
	var got struct {
		Blue, Red                team
		Draws, Size, Seed, Delay int
		Maps                     []struct{ Name string }
	}
	if err := json.Unmarshal([]byte(first.stdout), &got); err != nil || first.status != 0 {
		t.Fatalf("%v in %+v", err, first)
	}
	if got.Blue.Wins+got.Red.Wins+got.Draws != 2 || got.Blue.StuckShare == nil || got.Red.StuckShare == nil ||
		got.Blue.Skill != "hard" || got.Red.Skill != "easy" || got.Size != 2 || got.Seed != 7 || got.Delay != 1 || len(got.Maps) != 1 {
		t.Errorf("got %s", first.stdout)
	}
	if strings.Contains(first.stderr, "\r") {
		t.Errorf("a progress bar went to a file: %q", first.stderr)
	}
	if second := runBot(t.Context(), nil, args...); second.stdout != first.stdout {
		t.Errorf("first %s\nthen %s", first.stdout, second.stdout)
	}
}

func TestMatchNamesEveryBadFlag(t *testing.T) {
	got := runBot(t.Context(), nil, "match", "--blue=solder", "--red-skill=hrad", "--map=groove", "--size=0", "--rounds=0", "--delay=99")
	for _, want := range []string{
		`--blue: "solder"`, `"soldier"?`, `--red-skill: "hrad"`, `--map: "groove"`, `"grove"?`,
		"--size is 0; it must be from 1 to 32", "--rounds is 0", "--delay is 99",
	} {
		if got.status != 2 || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("no %s in %+v", want, got)
		}
	}
}

func TestAnInterruptedMatchIsNoFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got := runBot(ctx, nil, "match")
	if got.status != 0 || !strings.Contains(got.stderr, "Stopped after 0 of 30 rounds") || !strings.Contains(got.stdout, "do not show") {
		t.Errorf("got %+v", got)
	}
}

// Scripts read these keys, so a release may add to them and never take one away.
func TestTheJSONResultKeepsItsKeys(t *testing.T) {
	faulty := saveText(t, "faulty.yaml", "extends: soldier\nstart: [main, explode]\n")
	text := playWithExplode(t, "--blue", faulty, "--size", "1")
	for key := range strings.FieldsSeq(`version seed size delay rounds seconds draws blue red maps mishaps
		name blue_wins red_wins kind subject reason first_round count brain skill wins win_share win_interval
		kills deaths score shots hits accuracy ticks_alive ticks_stuck stuck_share`) {
		if !strings.Contains(text, `"`+key+`": `) {
			t.Errorf("no %s in:\n%s", key, text)
		}
	}
}
