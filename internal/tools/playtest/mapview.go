package playtest

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// mapView is one map's part of the page. Its lengths are metres.
type mapView struct {
	ID, Name      string
	Width, Height float64
	Facts         []string
	Remarks       []string
	Terrain       template.URL
	Visits        layerView
	Layers        []layerView // the small ones
	Dangers       []dangerView
	Items         []itemView
	Findings      []findingView
}

type layerView struct {
	Class, Title, Figure string
	Picture              template.URL // empty if there is nothing to draw
}

type dangerView struct {
	Kind         string
	X, Y, Radius float64
}

// spotView is a place in percent of the map's width and height.
type spotView struct{ Left, Top float64 }

type itemView struct {
	spotView
	Name  string
	Taken bool
}

type findingView struct {
	spotView
	Number                     int
	Kind                       findingKind
	Title, Name, Detail, Place string
	Bot                        string // of the earliest case, if it is about bots
	Tick                       int64
}

// view builds a map's part of the page. number is its position there, from 1.
func (s *analysis) view(number int, redact func(string) string) mapView {
	text := func(words string) string { return textfile.Printable(redact(words)) }
	v := mapView{
		ID: fmt.Sprint("map-", number), Name: fmt.Sprint("Map ", number), Terrain: dataURL(s.paintTerrain()),
		Width: float64(s.width) * s.cell, Height: float64(s.height) * s.cell,
	}
	var origin grid.Vec
	if s.file != nil {
		v.Name = textfile.Printable(s.file.Name)
		origin = s.file.Origin
	}
	taken := 0
	for _, it := range s.items {
		v.Items = append(v.Items, itemView{v.spot(it.pos), text(cmp.Or(it.name, "pickup")), it.taken.Load()})
		if it.taken.Load() {
			taken++
		}
	}
	for _, d := range s.dangers {
		v.Dangers = append(v.Dangers, dangerView{string(d.kind), d.pos.X, d.pos.Y, max(d.radius, 0.5)})
	}
	for i, f := range s.findings() {
		place := f.pos.Add(origin)
		v.Findings = append(v.Findings, findingView{
			spotView: v.spot(f.pos), Number: i + 1, Kind: f.kind, Title: f.title, Name: text(f.name), Detail: f.detail,
			Place: fmt.Sprintf("%.1f, %.1f", place.X, place.Y), Bot: text(f.example.bot), Tick: f.example.tick,
		})
	}
	v.Facts = []string{fmt.Sprintf("%.6g × %.6g m", v.Width, v.Height), fmt.Sprintf("%d of %d items picked up", taken, len(s.items))}
	v.Remarks = s.remarks()
	v.Visits = s.visitLayer()
	v.Layers = []layerView{
		s.incidentLayer(layerView{Class: "died", Title: "Died"}, s.deaths, deathRamp),
		s.incidentLayer(layerView{Class: "stuck", Title: "Got stuck"}, s.stuck, stuckRamp),
		{Class: "reach", Title: "Never reached", Figure: fmt.Sprintf("%.0f%% of the ground", 100*(1-s.reachedShare())), Picture: dataURL(s.paintReach())},
	}
	return v
}

// spot converts a position to percent, clamped to the map.
func (v *mapView) spot(pos grid.Vec) spotView {
	percent := func(share float64) float64 { return math.Round(min(max(share, 0), 1)*1e4) / 100 }
	return spotView{percent(pos.X / v.Width), percent(pos.Y / v.Height)}
}

func (s *analysis) remarks() (remarks []string) {
	if s.terrain == nil {
		remarks = append(remarks, "The server sent no map. These are the walls that the bots met, and all other ground is taken as open.")
	}
	if len(s.items) == maxItems {
		remarks = append(remarks, fmt.Sprintf("Only the first %d places where items appeared were followed.", maxItems))
	}
	return remarks
}

func (s *analysis) visitLayer() layerView {
	bins := make([]float64, len(s.millis))
	total := 0.0
	for bin := range bins {
		bins[bin] = float64(s.millis[bin].Load())
		total += bins[bin]
	}
	played := fmt.Sprintf("%.0f bot-hours", total/float64(time.Hour.Milliseconds()))
	if minutes := total / float64(time.Minute.Milliseconds()); minutes < 600 {
		played = fmt.Sprintf("%.1f bot-minutes", minutes)
	}
	return layerView{Class: "went", Title: "Where bots went", Figure: played, Picture: dataURL(s.paintHeat(bins, 1, visitRamp))}
}

func (s *analysis) incidentLayer(layer layerView, list incidents, colours ramp) layerView {
	if len(list) == 0 {
		layer.Figure = "never"
		return layer
	}
	bins := make([]float64, len(s.millis))
	for key, one := range list {
		bins[key.bin] += float64(one.count)
	}
	layer.Figure = counted(list.total(), "time")
	layer.Picture = dataURL(s.paintHeat(bins, 2, colours))
	return layer
}

// reachedShare leaves out, on a learned map, what the known walls enclose.
func (s *analysis) reachedShare() float64 {
	var cells [cutOff + 1]float64
	for _, r := range s.reach {
		cells[r]++
	}
	if s.terrain == nil {
		cells[cutOff] = 0
	}
	return cells[reached] / (cells[reached] + cells[missed] + cells[cutOff])
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
