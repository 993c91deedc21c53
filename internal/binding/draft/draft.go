// Package draft infers a first binding from a capture of a person playing. It
// goes by how the messages sent go with what the bodies then do. Names only
// decide between guesses that fit equally, or stand in where nothing shows.
package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/binding/har"
)

const (
	minSeconds = 5
	minInputs  = 6
	howToPlay  = "Play for a minute with somebody else in view: walk every way, stop now and then, and aim and shoot at them"
)

// study is what has been learned of a capture. Its fields are filled in their order.
type study struct {
	visit          *har.Visit
	wire           wire
	kinds          []*kind
	seconds        float64
	steps          int
	session        string
	sent, received []*table
	origins        *origins
	sources        []source
	inputs         *inputs

	steering *steering // nil if none was found, and then so is all below
	speed    float64   // of the person's body
	metre    float64
	players  *players
	weapon   *weapon
	units    convention

	receive []line // grows as sections need values from messages
}

// Write returns the text of a binding. It fails only if the capture has too little to go by.
func Write(visit *har.Visit) (string, error) {
	s, err := newStudy(visit)
	if err != nil {
		return "", err
	}
	if inputs := len(slices.Concat(mapped(filter(s.kinds, func(k *kind) bool { return k.sent }), (*kind).times)...)); inputs < minInputs {
		return "", fmt.Errorf("it has too little play: in %.0f s, the browser sent %d messages. %s", s.seconds, inputs, howToPlay)
	}
	roamed := false
	if s.steering, roamed = s.findSteering(); !roamed {
		return "", fmt.Errorf("it has too little play: in %.0f s, no position in the messages went at least three ways. %s", s.seconds, howToPlay)
	}
	if s.steering != nil {
		s.measureSpeed()
		s.players = s.findPlayers()
		s.weapon = s.findWeapon()
		s.units = s.chooseUnits()
		s.findFacings()
	}
	text := s.origins.withoutSecrets(s.write())
	if _, err := file.Parse("the draft", text); err != nil {
		text += "\n# " + gapMark + "this draft has mistakes, which bot check lists\n"
	}
	return text, nil
}

func newStudy(visit *har.Visit) (*study, error) {
	if visit.Seconds() < minSeconds {
		return nil, fmt.Errorf("it has too little play: the socket's messages span %.1f s. %s", visit.Seconds(), howToPlay)
	}
	w, err := recognise(visit)
	if err != nil {
		return nil, err
	}
	s := &study{visit: visit, wire: w}
	s.kinds, s.seconds = readKinds(visit, w)
	s.steps = stepAt(s.seconds) + 1
	s.session = visit.Session(w.decoder)
	s.origins = newOrigins(s)
	for _, k := range s.kinds {
		tables := tablesOf(k, func(text string) bool { return text == s.session || s.origins.heard[text] != nil })
		if k.sent {
			s.sent = append(s.sent, tables...)
		} else {
			s.received = append(s.received, tables...)
		}
	}
	s.received = s.received[:min(len(s.received), maxTables)]
	s.sources = s.readSources()
	unasked := filter(s.sent[:min(len(s.sent), maxTables)], func(t *table) bool { return s.repliedTo(t.kind) == nil })
	s.inputs = readInputs(unasked, s.steps)
	return s, nil
}

// tableOf returns the table of a sent kind's messages.
func (s *study) tableOf(k *kind) *table {
	return s.sent[slices.IndexFunc(s.sent, func(t *table) bool { return t.kind == k })]
}

func (s *study) write() string {
	scene := [][]line{{gap("no body obeyed the messages sent, so world, players and the inputs are missing. %s", howToPlay)}}
	if s.steering != nil {
		scene = [][]line{slices.Concat(s.writeUnits(), s.writeWorld()), s.writeRules(), s.writePlayers(), s.writeEntities()}
	}
	send := s.writeSend()
	blocks := slices.Concat([][]line{s.writeHead(), s.writeJoin()}, scene, [][]line{section("receive", s.receive...), send})
	var text strings.Builder
	for _, block := range blocks {
		if len(block) > 0 {
			writeLines(&text, block, "")
			text.WriteString("\n")
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func (s *study) writeHead() []line {
	return []line{
		line{}.because("A draft from %.0f s of play. Comments give the evidence; those marked GAP say what is missing.", s.seconds),
		line{}.because("Run it with BOT_SERVER_URL=%s", s.serverAddress()),
		entry("version", 1),
		s.wire.setting,
		entry("name", object{{"allow", "A-Za-z0-9_"}, {"max", 12}}).because("what most games take"),
	}
}

// hear adds an entry of receive for a kind, with the conditions that are not "".
func (s *study) hear(k *kind, each string, conditions []string, effect object, evidence string) {
	if k.tag != "" {
		conditions = append([]string{path{k.tag}.from("message") + " == " + literal(k.tagValue())}, conditions...)
	}
	when := strings.Join(filter(conditions, func(c string) bool { return c != "" }), " and ")
	head := object{{"message", k.name}}.unless(each == "", "each", expr(each)).unless(when == "", "when", expr(when))
	added := item(append(head, effect...)).because("%s", evidence)
	if !slices.ContainsFunc(s.receive, func(l line) bool { return flow(l.value) == flow(added.value) }) {
		s.receive = append(s.receive, added)
	}
}

// hearRows is [study.hear] for each row of a table.
func (s *study) hearRows(t *table, condition string, effect object, evidence string) {
	each := ""
	if t.isCollection() {
		each = t.collection()
	}
	s.hear(t.kind, each, []string{t.condition(each), condition}, effect, evidence)
}

// kept returns the expression of the newest value at a path in the messages of a kind, and has it kept if need be.
func (s *study) kept(k *kind, at path, name, evidence string) string {
	value := k.expression(at)
	if k.isState() {
		return value
	}
	s.hear(k, "", []string{presence(k.values(at), value)}, object{{"keep", object{{"in", name}, {"value", expr(value)}}}}, evidence)
	return path{name}.from("kept")
}

// presence returns the condition that an expression has a value, or "" if it always had one.
func presence(values []any, expression string) string {
	if slices.ContainsFunc(values, func(value any) bool { return value == nil }) {
		return expression + " != nil"
	}
	return ""
}
