package playtest

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"

	"github.com/squadmate/squadmate/internal/build"
)

//go:embed page
var pageFiles embed.FS

// pageView is all that the template shows. The page has no script, and all its
// words pass through the template's escaping.
type pageView struct {
	Subject  string // what was run
	Verdict  string
	Tone     string // the verdict's class in the style sheet
	Reasons  []reasonView
	Figures  []figureView
	Charts   []*chartView
	Table    [][]string // with its headings first
	Stages   [][]string // likewise
	Maps     []mapView
	MapsNote string
	Summary  string // as the terminal shows it
	Version  string
}

type reasonView struct{ Tone, Text string }

type figureView struct{ Value, Label string }

// The tones of a verdict or a reason.
const (
	toneGood    = "good"
	toneBad     = "bad"
	toneWarning = "warning"
	toneNeutral = "neutral"
)

// render adds the maps of survey, on which no bot may be playing.
func (v *pageView) render(survey *Survey) ([]byte, error) {
	v.Version = build.Version()
	v.addMaps(survey)
	page, err := template.New("report.html").Funcs(template.FuncMap{"layer": layerOf}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = page.Execute(&html, v)
	return html.Bytes(), err
}

func (v *pageView) addMaps(survey *Survey) {
	for i, analysis := range survey.analyses() {
		v.Maps = append(v.Maps, analysis.view(i+1, survey.redact))
	}
	switch {
	case survey.overflow:
		v.MapsNote = fmt.Sprintf("Only the first %d maps of the run are shown.", maxMaps)
	case len(v.Maps) == 0:
		v.MapsNote = "There are no maps: no bot played, or this page was merged from JSON reports, which hold none."
	}
}

// layerOf gives the template of a layer its two arguments.
func layerOf(m mapView, layer layerView) any {
	return struct {
		Map mapView
		layerView
	}{m, layer}
}
