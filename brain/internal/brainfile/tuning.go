package brainfile

import (
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// Tuning is the `tuning` section of a brain file: the numbers of the parts
// that every bot has.
type Tuning struct {
	Caution     float64            `yaml:"caution" help:"Extra metres that a path may take to avoid a metre at a danger of 1; 0 takes the shortest" min:"0" max:"100"`
	HealthWorth float64            `yaml:"health_worth" help:"Metres of walking that all its present health is worth, when it chooses a place" min:"0" max:"100000"`
	HazardRate  float64            `yaml:"hazard_rate" help:"Share of full health that a hazard or a turret is taken to cost a second, until the bot has felt it" above:"0" max:"1000"`
	PathBudget  int                `yaml:"path_budget" help:"Nodes that a path search may expand in a tick" min:"1" max:"10000000"`
	Senses      perception.Options `yaml:"senses"`
	Influence   influence.Options  `yaml:"influence"`
	Sources     SourceTuning       `yaml:"sources"`
	Pairing     PairingTuning      `yaml:"pairing"`
}

// SourceTuning says how the things that a bot knows of become influence.
type SourceTuning struct {
	Interval float64           `yaml:"interval" help:"Seconds between updates of the influence sources; twice as many for friends" min:"0" max:"10"`
	Margin   float64           `yaml:"margin" help:"Metres to keep from the edge of a hazard or of a turret's range" min:"0" max:"100"`
	Friend   influence.Profile `yaml:"friend"`
	Player   influence.Profile `yaml:"player"`
	Monster  influence.Profile `yaml:"monster"`
	Turret   influence.Profile `yaml:"turret"`
	Hazard   influence.Profile `yaml:"hazard"`
	Classes  ClassProfiles     `yaml:"classes" help:"Whole profiles for a game's own kinds, or for classes such as player/tank; one with no strength is not felt"`
}

// PairingTuning holds the waiting times of pairing.
type PairingTuning struct {
	ClaimAfter   float64 `yaml:"claim_after" help:"Seconds that a human must be without a companion before a bot claims them" min:"0" max:"3600"`
	SettleAfter  float64 `yaml:"settle_after" help:"Seconds for which a claim yields to that of a bot with a lower id" min:"0" max:"3600"`
	ReleaseAfter float64 `yaml:"release_after" help:"Seconds that a pairing outlasts the other side's leaving, and an order its sender's" min:"0" max:"86400"`
}

// DefaultTuning returns the numbers that apply where a brain file gives none.
func DefaultTuning() Tuning {
	return Tuning{
		Caution:     2,
		HealthWorth: 100,
		HazardRate:  0.2,
		PathBudget:  nav.DefaultBudget,
		Senses:      perception.DefaultOptions(),
		Influence:   influence.DefaultOptions(),
		Sources: SourceTuning{
			Interval: 0.2,
			Margin:   0.5,
			Friend:   influence.Profile{Strength: 1, Radius: 16, Falloff: influence.Plateau, Flat: 6},
			Player:   influence.Profile{Strength: 1, Radius: 10, Range: 15},
			Monster:  influence.Profile{Strength: 0.7, Radius: 6, Falloff: influence.Quadratic},
			Turret:   influence.Profile{Strength: 4, Range: 10},
			Hazard:   influence.Profile{Strength: 12, Falloff: influence.Constant},
		},
		Pairing: PairingTuning{ClaimAfter: 1, SettleAfter: 2, ReleaseAfter: 10},
	}
}

// ClassProfiles holds a profile for each kind of source, such as "player", and
// for classes that differ from their kind, such as "player/tank".
type ClassProfiles map[string]influence.Profile

// Of returns the profile of the class, or else of the kind.
func (p ClassProfiles) Of(kind protocol.Kind, class string) (profile influence.Profile, listed bool) {
	if class != "" {
		key := append(append(append(make([]byte, 0, 128), kind...), '/'), class...) // on the stack
		if profile, listed = p[string(key)]; listed {
			return profile, true
		}
	}
	profile, listed = p[string(kind)]
	return profile, listed
}
