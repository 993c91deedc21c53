//go:build e2e

package match_test

import (
	"testing"

	"github.com/squadmate/squadmate/internal/arena"
)

// A round has few captures, so the sample is long.
func TestE2ELadderFlags(t *testing.T) {
	climb(t, []rung{{"flags rushed", normalSoldier, rusher, inMode(arena.CaptureTheFlag, 36), 0.7, 0.64}})
}
