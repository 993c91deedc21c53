package draft

import (
	"fmt"
	"slices"

	"github.com/squadmate/squadmate/internal/transport"
)

const maxTypes = 64 // of messages in one direction

// unbatched returns how frames hold several messages, or nil, and the frames taken apart.
func unbatched(frames []any) (batch any, single []any) {
	for _, place := range append([]any{true}, stepsInto(filter(frames, isMap))...) {
		single = nil
		batches := 0
		for _, frame := range frames {
			items, _ := frame.([]any)
			if place != true {
				items, _ = path{place}.in(frame).([]any)
			}
			if all(items, isContainer) && (place == true || len(stepsInto([]any{frame})) <= 2) {
				single = append(single, items...)
				batches++
			} else {
				single = append(single, frame)
			}
		}
		// A bare list of players is no batch: its items have no types, or are typed by their ids.
		if batches > 0 && typesTellForms(single, framingOf(single)) && (place == true || typeKeyOf(frames) == "" || typeKeyOf(frames) == typeKeyOf(single)) {
			return place, single
		}
	}
	return nil, frames
}

func typesTellForms(frames []any, framing transport.Framing) bool {
	if key, isKey := framing.Type.(string); isKey && !typeWords(key) {
		return false
	}
	return framing.Wrapped || framing.Type != nil && len(formsByType(frames, stepOf(framing.Type))) > 1
}

// stepOf turns a place in a frame, whose position is a float64, into a step of a path.
func stepOf(place any) any {
	if position, ok := place.(float64); ok {
		return int(position)
	}
	return place
}

// framingOf guesses where frames have their type and their payload.
func framingOf(frames []any) transport.Framing {
	frames = filter(frames, isContainer)
	if share(frames, isList) > 0.5 {
		if !canBeType(frames, 0) {
			return transport.Framing{}
		}
		framing := transport.Framing{Type: 0.0}
		if len(stepsInto(frames)) == 2 && slices.ContainsFunc(below(frames, 1), isContainer) {
			framing.Payload = 1.0
		}
		return framing
	}
	key := typeKeyOf(frames)
	if key == "" {
		oneKey := share(frames, func(frame any) bool { return len(stepsInto([]any{frame})) == 1 })
		return transport.Framing{Wrapped: oneKey == 1 && len(stepsInto(frames)) <= maxTypes}
	}
	framing := transport.Framing{Type: key}
	others := filter(stepsInto(frames), func(step any) bool { return step != key })
	if len(others) == 1 && slices.ContainsFunc(below(frames, others[0]), isContainer) {
		framing.Payload = others[0]
	}
	return framing
}

// fits reports whether the frames that are sent need no framing of their own.
func fits(incoming, outgoing transport.Framing, sent []any) bool {
	if incoming.Type == nil || incoming.Payload == nil || incoming.Type != outgoing.Type {
		return incoming == outgoing
	}
	return all(stepsInto(sent), func(step any) bool { return step == stepOf(incoming.Type) || step == stepOf(incoming.Payload) })
}

func canBeType(frames []any, step any) bool {
	types := below(frames, step)
	different := len(distinct(types))
	named := count(types, func(value any) bool { return idText(value) != "" })
	return ratio(named, len(frames)) > 0.95 && different <= min(maxTypes, 3+len(frames)/3)
}

// typeKeyOf returns the key whose value says what a map is about, or "".
func typeKeyOf(frames []any) string {
	step, _ := best(stepsInto(frames), 0, func(step any) float64 {
		key, isKey := step.(string)
		if !isKey || !canBeType(frames, key) {
			return 0
		}
		types, forms := distinct(below(frames, key)), len(formsByType(frames, key))
		isText := len(numbers(types)) == 0
		switch {
		case forms > 1 && (2*forms >= len(types) || isText && 4*forms >= len(types) && !idWords(key) && !nameWords(key)):
			return float64(forms) + weight(typeWords(key)) + weight(isText)/2
		case typeWords(key) && (isText || len(key) > 1):
			return 1
		}
		return 0
	})
	key, _ := step.(string)
	return key
}

// formsByType returns the different forms that the types at a step have, taking the first frame of each type.
func formsByType(frames []any, step any) map[string]bool {
	forms, seen := map[string]bool{}, map[string]bool{}
	for _, frame := range frames {
		if name := idText(path{step}.in(frame)); !seen[name] {
			seen[name] = true
			forms[formOf(frame, 2)] = true
		}
	}
	return forms
}

// formOf describes the keys and types of a value, to some depth.
func formOf(value any, depth int) string {
	form := fmt.Sprintf("%T", value)
	if depth == 0 {
		return form
	}
	for _, step := range stepsInto([]any{value}) {
		form += fmt.Sprintf("(%v %s)", step, formOf(path{step}.in(value), depth-1))
	}
	return form
}
