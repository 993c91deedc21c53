// Package suggest finds the valid name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

const (
	maxNameBytes = 100 // bytes; longer text is no typing mistake
	maxListed    = 12  // choices that a hint spells out
)

// Nearest returns the valid name most like name, if one is near enough to be
// what was meant. Letter case and width, spaces, hyphens and underscores do not count.
// The order of valid does not change the result.
func Nearest(name string, valid []string) (string, bool) {
	typed := fold(name)
	if typed == "" || len(name) > maxNameBytes {
		return "", false
	}
	best := ""
	least := max(1, (utf8.RuneCountInString(typed)+1)/3) + 1
	for _, candidate := range sorted(valid) {
		if d := distance(typed, fold(candidate)); d < least {
			best, least = candidate, d
		}
	}
	if best != "" {
		return best, true
	}
	return containing(typed, valid)
}

// Hint returns text to append to an error about name: the nearest valid
// name, as in `; did you mean "medic"?`, or else the choices, as in
// `; choose from easy, hard`. It is empty when nothing is valid.
func Hint(name string, valid []string) string {
	if nearest, ok := Nearest(name, valid); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	switch names := sorted(valid); {
	case len(names) == 0:
		return ""
	case len(names) > maxListed:
		return fmt.Sprintf("; choose from %s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	default:
		return "; choose from " + strings.Join(names, ", ")
	}
}

// containing returns the shortest valid name that contains typed or is contained in it.
func containing(typed string, valid []string) (string, bool) {
	const shortestPart = 3
	best := ""
	for _, candidate := range sorted(valid) {
		folded := fold(candidate)
		related := strings.Contains(folded, typed) || strings.Contains(typed, folded)
		if related && min(len(typed), len(folded)) >= shortestPart && (best == "" || len(candidate) < len(best)) {
			best = candidate
		}
	}
	return best, best != ""
}

// distance counts edits; one swap of neighbouring letters counts as one.
func distance(a, b string) int {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(a, b)
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(name string) string { return separators.Replace(strings.ToLower(norm.NFKC.String(name))) }

func sorted(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
