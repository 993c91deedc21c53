package engine

import (
	"time"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
)

// Kept returns what the binding has kept of messages. It must not be changed.
func (s *Session) Kept() map[string]any { return s.inbox.kept.values }

// keep stores a value under a name, or under a key of that name. The default value is subject.
func (s *Session) keep(k *file.Keep, subject any) {
	value, ok := s.valueToKeep(k, subject)
	if !ok {
		return
	}
	var expires time.Time
	if k.Expires > 0 {
		expires = s.now.Add(seconds(k.Expires))
	}
	store, fits := &s.inbox.kept, true
	fields, isMap := value.(map[string]any)
	switch {
	case k.Key != nil:
		key := s.eval.asText(k.Key, s.eval.required(k.Key))
		if key != "" && (!k.Existing || store.table(k.In).entries[key] != nil) {
			fits = store.merge(k.In, key, value, k.Partial, expires)
		}
	case k.Partial && isMap:
		fits = store.update(k.In, fields, expires)
	default:
		store.replace(k.In, value, expires)
	}
	if !fits {
		s.eval.warnOnce(k, k.Pos.Errorf("what is kept is at the limit of %d entries or %d MiB; drop what the game removes", maxEntries, maxKeptBytes>>20))
	}
}

// valueToKeep makes a copy of all but a part of a message, which never changes.
func (s *Session) valueToKeep(k *file.Keep, subject any) (any, bool) {
	value, ok := subject, true
	if k.Value != nil {
		value, ok = s.eval.attempt(k.Value)
	}
	if k.Verbatim {
		return value, ok
	}
	copied, err := formula.PlainUpTo(value, maxKeptBytes/keptPartBytes)
	if err != nil {
		s.eval.warnOnce(k, k.Pos.Errorf(`%w; keep only the fields that are needed, with "value"`, err))
	}
	return copied, ok && err == nil
}

func (s *Session) drop(d *file.Drop) {
	if d.Key == nil {
		s.inbox.kept.replace(d.In.Text, nil, time.Time{})
	} else if key := s.eval.asText(d.Key, s.eval.required(d.Key)); key != "" {
		s.inbox.kept.remove(s.inbox.kept.table(d.In.Text), key)
	}
}
