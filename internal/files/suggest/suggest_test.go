package suggest

import (
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	valid := []string{"soldier", "medic", "take_cover", "far", "car"}
	const choices = "; choose from car, far, medic, soldier, take_cover"
	for name, want := range map[string]string{
		"solder":    `; did you mean "soldier"?`,
		"MEDIC":     `; did you mean "medic"?`,
		"TakeCover": `; did you mean "take_cover"?`,
		"fra":       `; did you mean "far"?`,
		"bar":       `; did you mean "car"?`, // a tie goes by the alphabet, not by the list
		"cover":     `; did you mean "take_cover"?`,
		"ｍｅｄｉｃ":     `; did you mean "medic"?`,
		"衛生兵です":     choices,
		"wizard":    choices,
		"":          choices,

		strings.Repeat("medic", 1000): choices,
	} {
		if got := Hint(name, valid); got != want {
			t.Errorf("%.20q gives %q, want %q", name, got, want)
		}
	}
	if got := Hint("x", nil); got != "" {
		t.Errorf("with nothing valid the hint is %q", got)
	}
	if got := Hint("wizard", strings.Split("abcdefghijklmn", "")); !strings.HasSuffix(got, "k, l and 2 more") {
		t.Errorf("a long list gives %q", got)
	}
}
