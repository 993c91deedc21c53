package brain

import (
	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/brain/internal/params"
	"github.com/squadmate/squadmate/protocol"
)

// Definition is a loaded brain. It is immutable, so all bots can share one.
type Definition struct {
	name, source string
	file         *brainfile.File
	registry     Registry // as it was at load

	tuning  brainfile.Tuning
	phrases map[string][]string
	orders  []protocol.OrderWord
	pair    string

	schemes        []schemeUse // one for each registered scheme
	sets           []set
	conditions     *goap.Conditions[*Bot]
	conditionNames []string // those that users can name
	start          maker
}

// maker makes one bot's own task for one place in its brain.
type maker = func(*Bot) Task

// schemeUse is what a brain says about a registered scheme.
type schemeUse struct {
	listed, on bool
	settings   params.Values
	conditions []string // those that change when the scheme is switched
}

// Name returns the name of the brain's file, without folder or extension.
func (d *Definition) Name() string { return d.name }

// Pair returns whom the brain accompanies unless [MindOptions] say otherwise: "off", "auto" or a name.
func (d *Definition) Pair() string { return d.pair }

// Source returns the brain as one YAML text that needs no other file.
// [Registry.Parse] reads it back as the same brain.
func (d *Definition) Source() []byte { return []byte(d.source) }
