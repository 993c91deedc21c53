package launch

import (
	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/grid/mapfile"
)

// attachSurvey gives each bot a tracker, if the report is one that shows maps.
func (p *Plan) attachSurvey() {
	if p.output.Survey == nil {
		return
	}
	survey := p.output.Survey
	survey.Redact = p.server.Redact
	// A server does not name its map, so the survey looks for it among those known here.
	for _, name := range configs.Maps.Names() {
		if builtIn, err := mapfile.Load(name); err == nil {
			survey.Recognize(builtIn)
		}
	}
	if p.known != nil {
		survey.Describe(p.known)
	}
	p.Attach(func(bot Bot) Tap {
		tracker := survey.Tracker(bot.Name, bot.Mind)
		return Tap{Wrap: tracker.Wrap, OnNote: tracker.Note}
	})
}
