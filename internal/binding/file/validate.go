package file

import (
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/protocol"
)

// The protocol's words that a binding may use, besides a game's own "x-" words.
var (
	entityKinds = slices.DeleteFunc(protocol.Kinds(), func(kind protocol.Kind) bool { return kind == protocol.KindPlayer })
	eventTypes  = []protocol.EventType{protocol.EventHit, protocol.EventSound, protocol.EventDied}
)

const maxFigures = 32

// figureName is what thresholds and metrics can both spell.
var figureName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// validate checks what the tags of [Format] cannot, and fills b's tables.
func (b *Binding) validate(errs *yamlfile.Errors) {
	if u := b.Units; u.Towards != "" && u.Towards[1] == u.Zero[1] {
		errs.Addf(u.Pos, "towards must be a quarter turn from zero, but they are %s and %s", u.Towards, u.Zero)
	}
	b.validateTransport(errs)
	b.validateLogin(errs)
	if b.Name != nil && b.Name.Min > b.Name.Max {
		errs.Addf(b.PosOf("name"), "min (%d) is above max (%d)", b.Name.Min, b.Name.Max)
	}
	b.World.validate(errs)
	b.validateFigures(errs)
	b.validateRules(errs)
	for i := range b.Players {
		b.Players[i].Traits.validate(errs)
	}
	for i := range b.Entities {
		b.Entities[i].validate(errs)
	}
	b.readOrders(errs)
	b.GivenEvents = map[protocol.EventType]bool{}
	for i := range b.Receive {
		b.validateHandler(&b.Receive[i], errs)
	}
	b.validateSenders(errs)
}

// validateScale checks the rules, and then the map's cells, against the protocol's limits.
func (b *Binding) validateScale(errs *yamlfile.Errors) {
	fits := func(cell float64, path ...string) bool {
		trial := &protocol.Welcome{
			Version: protocol.Version, ID: 1, TickRate: b.TickRate, Rules: b.MetricRules, Map: protocol.WorldMap{Width: 1, Height: 1, Cell: cell},
		}
		err := new(protocol.Encoder).Check(trial)
		if err != nil {
			errs.Addf(b.PosOf(path...), `in metres, %w; check "metre" under "units"`, err)
		}
		return err == nil
	}
	if fits(1, "rules") && b.World != nil && b.World.Cell != 0 {
		fits(b.World.Cell/b.Units.Metre, "world", "cell")
	}
}

func (w *World) validate(errs *yamlfile.Errors) {
	if w == nil {
		return
	}
	if w.Tiles == nil && (w.Width == nil || w.Height == nil) {
		errs.Addf(w.Pos, `the world needs "width" and "height", or "tiles"`)
	}
	for _, walls := range w.Walls {
		round := walls.Radius != nil
		if (walls.Width != nil) == round || (walls.Height != nil) == round {
			errs.Addf(walls.Source.From.Pos(), `walls need either "width" and "height", or "radius"`)
		}
	}
}

func (b *Binding) validateFigures(errs *yamlfile.Errors) {
	if len(b.Figures) > maxFigures {
		errs.Addf(b.PosOf("figures"), "there are %d figures; the limit is %d", len(b.Figures), maxFigures)
	}
	for _, figure := range b.Figures {
		if !figureName.MatchString(figure.Name) {
			errs.Addf(b.PosOf("figures", figure.Name), "%q cannot name a figure; start with a small letter, and go on with those, digits and _", figure.Name)
		}
	}
}

func (e *Entities) validate(errs *yamlfile.Errors) {
	kind := word(e.Kind, "a kind", entityKinds, errs)
	e.Traits.validate(errs)
	if kind != protocol.KindFlag && (e.Home != nil || e.Carrier != nil) {
		errs.Add(e.Kind.Errorf(`only a flag has "home" and "carrier"`))
	}
	if kind != protocol.KindZone && e.Progress != nil {
		errs.Add(e.Kind.Errorf(`only a zone has "progress"`))
	}
	if kind.IsObjective() && kind != protocol.KindFlag && e.Traits.Radius == nil {
		errs.Add(e.Kind.Errorf(`a %s needs "radius"`, kind))
	}
	if kind == protocol.KindBase && e.Traits.Team == nil {
		errs.Add(e.Kind.Errorf(`a base needs "team"`))
	}
}

func (t *Traits) validate(errs *yamlfile.Errors) {
	if t.Speed != nil && t.Facing == nil {
		errs.Addf(t.Speed.Pos(), `"speed" needs "facing", which gives its direction; or use "vx" and "vy"`)
	}
}

// word returns n's text, which must be one of words or start with "x-".
func word[W ~string](n *yamlfile.Node, what string, words []W, errs *yamlfile.Errors) W {
	if n.IsNull() {
		errs.Add(n.Errorf("%s is missing", what))
		return ""
	}
	known := make([]string, len(words))
	for i, w := range words {
		known[i] = string(w)
	}
	if !slices.Contains(known, n.Text) && !strings.HasPrefix(n.Text, "x-") || len(n.Text) > protocol.MaxName {
		errs.Add(n.Errorf(`%s is not %s%s (a game's own start with "x-")`, n.Describe(), what, suggest.Hint(n.Text, known)))
	}
	return W(n.Text)
}
