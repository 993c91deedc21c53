package playtest

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"sync/atomic"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/load/report"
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
	Marks         []markView
	Balance       [][]string // with its headings first
	Items         []itemView
	Findings      []findingView
}

type layerView struct {
	Class, Title, Figure string
	Picture              template.URL // empty if there is nothing to draw
}

type markView struct {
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
	spotView                            // of the pin
	At                         spotView // of the place, to which a line leads if that differs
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
	if s.file != nil {
		v.Name = textfile.Printable(s.file.Name)
	}
	taken := 0
	for _, it := range s.items {
		v.Items = append(v.Items, itemView{v.spot(v.clamp(it.pos)), text(cmp.Or(it.name, "pickup")), it.taken.Load()})
		if it.taken.Load() {
			taken++
		}
	}
	for _, m := range s.marks {
		v.Marks = append(v.Marks, markView{string(m.kind), m.pos.X, m.pos.Y, max(m.radius, 0.5)})
	}
	v.Findings = s.findingViews(&v, text)
	v.Facts = []string{fmt.Sprintf("%.6g × %.6g m", v.Width, v.Height), fmt.Sprintf("%d of %d items picked up", taken, len(s.items))}
	if s.file == nil || s.guessed {
		v.Facts[1] = fmt.Sprintf("%d of %d known items picked up", taken, len(s.items))
	}
	v.Remarks = s.remarks(text)
	v.Balance = s.balance(text)
	v.Visits = s.timeLayer(layerView{Class: "went", Title: "Where bots went"}, s.millis)
	v.Layers = []layerView{
		s.incidentLayer(layerView{Class: "died", Title: "Died"}, s.deaths, deathRamp),
		s.incidentLayer(layerView{Class: "stuck", Title: "Got stuck"}, s.stuck, stuckRamp),
		{Class: "reach", Title: "Never reached", Figure: fmt.Sprintf("%.0f%% of the ground", 100*(1-s.reachedShare())), Picture: dataURL(s.paintReach())},
	}
	if routes := s.timeLayer(layerView{Class: "carried", Title: "Carriers' routes"}, s.carriedMillis); routes.Picture != "" {
		v.Layers = append(v.Layers, routes, s.incidentLayer(layerView{Class: "died", Title: "Carriers died"}, s.carrierDeaths, deathRamp))
	}
	return v
}

func (s *analysis) findingViews(v *mapView, text func(string) string) (views []findingView) {
	findings := s.findings()
	var places []grid.Vec
	for _, f := range findings {
		places = append(places, v.clamp(f.pos))
	}
	for i, pin := range spreadPins(places, grid.Vec{X: v.Width, Y: v.Height}) {
		f := &findings[i]
		view := findingView{
			spotView: v.spot(pin), At: v.spot(places[i]), Number: i + 1, Kind: f.kind, Title: f.title, Name: text(f.name), Detail: f.detail,
			Place: formatPlace(f.pos), Bot: text(f.example.bot), Tick: f.example.tick,
		}
		if s.file != nil && s.file.Origin != (grid.Vec{}) {
			view.Detail += " With the map's origin it is at " + formatPlace(f.pos.Add(s.file.Origin)) + "."
		}
		views = append(views, view)
	}
	return views
}

// formatPlace gives metres from the map's top left corner, as the inspector does.
func formatPlace(pos grid.Vec) string { return fmt.Sprintf("%.1f, %.1f", pos.X, pos.Y) }

func (v *mapView) clamp(pos grid.Vec) grid.Vec {
	return grid.Vec{X: min(max(pos.X, 0), v.Width), Y: min(max(pos.Y, 0), v.Height)}
}

// spot converts a position to percent.
func (v *mapView) spot(pos grid.Vec) spotView {
	percent := func(share float64) float64 { return math.Round(share*1e4) / 100 }
	return spotView{percent(pos.X / v.Width), percent(pos.Y / v.Height)}
}

func (s *analysis) remarks(text func(string) string) (remarks []string) {
	const unseenItems = "An item that the server showed to no bot, as one behind walls, may be missing here. Set BOT_MAP to the server's own file to know."
	if s.file == nil {
		remarks = append(remarks, "No map file matches this map. "+unseenItems)
	} else if s.guessed {
		remarks = append(remarks, "This map has the walls of a built-in one, and is taken for it. "+unseenItems)
	}
	if team := s.favouredSide(); team != "" {
		remarks = append(remarks, fmt.Sprintf("The teams swapped sides, and the side %s won more rounds than chance explains. The map may favour it.", text(team)))
	}
	if s.terrain == nil {
		remarks = append(remarks, "The server sent no map. These are the walls that the bots met, and all other ground is taken as open.")
	}
	if len(s.items) == maxItems {
		remarks = append(remarks, fmt.Sprintf("Only the first %d places where items appeared were followed.", maxItems))
	}
	return remarks
}

func (s *analysis) timeLayer(layer layerView, millis []atomic.Int64) layerView {
	bins := make([]float64, len(millis))
	total := 0.0
	for bin := range bins {
		bins[bin] = float64(millis[bin].Load())
		total += bins[bin]
	}
	layer.Figure = fmt.Sprintf("%.0f bot-hours", total/float64(time.Hour.Milliseconds()))
	if minutes := total / float64(time.Minute.Milliseconds()); minutes < 600 {
		layer.Figure = fmt.Sprintf("%.1f bot-minutes", minutes)
	}
	if total > 0 {
		layer.Picture = dataURL(s.paintHeat(bins, 1, visitRamp))
	}
	return layer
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
	layer.Figure = report.Counted(list.total(), "time")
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
