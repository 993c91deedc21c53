package engine

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/protocol"
)

// chatLine is something said in the game's chat. from is a player's id or name.
type chatLine struct{ from, text string }

var (
	everyBot    = []string{"all", "bots", "everyone"}
	fillerWords = []string{"me", "here", "please"}
)

// readChatLine appends a line as an event, and the order in it if it has one for this bot.
func (s *Session) readChatLine(events []protocol.Event, line chatLine) []protocol.Event {
	speaker := s.roster.entry(playerID(line.from))
	if speaker == nil {
		speaker = s.roster.named(file.ChatWords(line.from))
	}
	if speaker == nil || speaker.ID == s.id || line.text == "" {
		return events
	}
	events = append(events, protocol.Event{Type: protocol.EventSaid, From: speaker.ID, Text: line.text})
	if speaker.Kind != protocol.RoleHuman {
		return events
	}
	words, byName := s.withoutOwnName(file.ChatWords(line.text))
	if !byName && !s.scene.self.FriendlyTo(speaker.Team) {
		return events
	}
	if !byName && len(words) > 0 && slices.Contains(everyBot, words[0]) {
		words = words[1:]
	}
	if order, ok := s.orderIn(words, speaker.ID); ok {
		events = append(events, order)
	}
	return events
}

func (s *Session) withoutOwnName(words []string) ([]string, bool) {
	for _, name := range []string{s.roster.entry(s.id).Name, s.scene.self.name, s.options.Hello.Name} {
		if own := file.ChatWords(name); len(own) > 0 && len(own) < len(words) && slices.Equal(words[:len(own)], own) {
			return words[len(own):], true
		}
	}
	return words, false
}

// orderIn reads words that are an order and nothing else, so that "hold on a
// second" orders nobody. The longest phrase that starts them counts.
func (s *Session) orderIn(words []string, from protocol.ID) (protocol.Event, bool) {
	for length := min(len(words), s.binding.LongestOrder); length > 0; length-- {
		if order, known := s.binding.OrderPhrases[strings.Join(words[:length], " ")]; known {
			event := protocol.Event{Type: protocol.EventOrder, From: from, Order: order}
			rest := words[length:]
			if !slices.ContainsFunc(rest, func(word string) bool { return !slices.Contains(fillerWords, word) }) {
				return s.withDefaults(event), true
			}
			return s.withArgument(event, rest)
		}
	}
	return protocol.Event{}, false
}

// withDefaults points an order at the speaker's place, or at the nearest thing that suits it.
func (s *Session) withDefaults(event protocol.Event) protocol.Event {
	speaker := s.scene.find(event.From)
	if speaker == nil || event.Order == protocol.OrderAttack && s.scene.hasObjective() {
		return event
	}
	if event.Order == protocol.OrderGoto {
		event.Pos = protocol.Some(speaker.Pos)
	}
	wanted := map[protocol.OrderWord]protocol.Kind{protocol.OrderCamp: protocol.KindCampfire, protocol.OrderBuild: protocol.KindSite}[event.Order]
	nearest := math.Inf(1)
	for i := range s.scene.bodies {
		b := &s.scene.bodies[i]
		suits := b.Kind == wanted || event.Order == protocol.OrderAttack && b.ID != s.id && b != speaker && b.Alive() && b.HostileTo(speaker.Team)
		if distance := b.Pos.Dist(speaker.Pos); suits && distance < nearest {
			event.Target, nearest = b.ID, distance
		}
	}
	return event
}

// withArgument reads a point in the game's units, or a player's name.
func (s *Session) withArgument(event protocol.Event, words []string) (protocol.Event, bool) {
	ownOrder := strings.HasPrefix(string(event.Order), "x-")
	if pos, ok := pointIn(words); ok && (event.Order == protocol.OrderGoto || ownOrder) {
		event.Pos = protocol.Some(s.coordinates.pointIn(pos))
		return event, inBounds(event.Pos.Value)
	}
	player := s.roster.named(words)
	if player == nil {
		return event, false
	}
	if b := s.scene.find(player.ID); b != nil && event.Order == protocol.OrderGoto {
		event.Pos = protocol.Some(b.Pos)
		return event, true
	}
	event.Target = player.ID
	return event, event.Order == protocol.OrderAttack || ownOrder
}

func pointIn(words []string) (grid.Vec, bool) {
	if len(words) != 2 {
		return grid.Vec{}, false
	}
	x, errX := strconv.ParseFloat(words[0], 64)
	y, errY := strconv.ParseFloat(words[1], 64)
	return grid.Vec{X: x, Y: y}, errX == nil && errY == nil
}
