package inspect

import (
	"fmt"
	"strings"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/protocol"
)

type ability struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	State string `json:"state"` // in words
	Ready bool   `json:"ready"`
}

func abilitiesOf(bot *brain.Bot) []ability {
	if len(bot.Rules().Abilities) == 0 {
		return nil
	}
	return mapped(bot.Abilities(), func(a brain.Ability) ability {
		return ability{a.Name, string(a.Type), describeAbility(&a), a.Ready()}
	})
}

func describeAbility(a *brain.Ability) string {
	state := "ready"
	switch {
	case a.Reloading:
		state = fmt.Sprintf("reloading for %.1f s", a.Wait)
	case a.Loaded < 1:
		state = "empty"
	case a.Wait > 0:
		state = fmt.Sprintf("ready in %.1f s", a.Wait)
	}
	if a.Magazine > 0 {
		return fmt.Sprintf("%s, %v of %v loaded", state, a.Loaded, a.Magazine)
	}
	if a.Ammo != "" {
		return fmt.Sprintf("%s, %v left", state, a.Loaded)
	}
	return state
}

func describeMotion(m protocol.Motion) string {
	var parts []string
	if m.Acceleration > 0 {
		parts = append(parts, fmt.Sprintf("accelerates at %.3g m/s²", m.Acceleration))
	}
	if m.Braking > 0 {
		parts = append(parts, fmt.Sprintf("brakes at %.3g m/s²", m.Braking))
	}
	if share := m.Strafe.Or(1); share < 1 {
		parts = append(parts, fmt.Sprintf("%.0f%% of its speed sideways", 100*share))
	}
	if share := m.Reverse.Or(1); share < 1 {
		parts = append(parts, fmt.Sprintf("%.0f%% of its speed backwards", 100*share))
	}
	return strings.Join(parts, ", ")
}
