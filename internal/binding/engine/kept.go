package engine

import (
	"maps"
	"time"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
)

const (
	maxKeptBytes  = 32 << 20 // estimated, over all that is kept; what is over is dropped with a warning
	keptPartBytes = 32
)

// Kept returns what the binding has kept of messages. The map is the session's own.
func (s *Session) Kept() map[string]any { return s.inbox.kept }

// keptEntry names a value in a table, or with no key a whole one.
type keptEntry struct{ in, key string }

// keep stores a value under a name, or under a key of that name, where it is
// merged with a map that is there already. The default value is subject.
func (s *Session) keep(k *file.Keep, subject any) {
	value, ok := s.valueToKeep(k, subject)
	entry := keptEntry{in: k.In}
	if k.Key != nil {
		entry.key = s.eval.asText(k.Key, s.eval.required(k.Key))
		ok = ok && entry.key != ""
	}
	if !ok {
		return
	}
	table, key := s.inbox.locate(entry)
	old := table[key]
	if k.Existing && old == nil {
		return
	}
	if k.Key != nil || k.Partial {
		value = merged(old, value, k.Partial)
	}
	if old == nil && len(table) >= maxEntries || !s.inbox.store(table, key, value) {
		s.eval.warnOnce(k, k.Pos.Errorf("what is kept is at the limit of %d entries or %d MiB; drop what the game removes", maxEntries, maxKeptBytes>>20))
		return
	}
	if k.Expires > 0 && value != nil {
		s.inbox.expiries[entry] = s.now.Add(seconds(k.Expires))
	} else {
		delete(s.inbox.expiries, entry)
	}
}

func (s *Session) valueToKeep(k *file.Keep, subject any) (any, bool) {
	value, ok := subject, true
	if k.Value != nil {
		value, ok = s.eval.attempt(k.Value)
	}
	copied, err := formula.PlainUpTo(value, maxKeptBytes/keptPartBytes)
	if err != nil {
		s.eval.warnOnce(k, k.Pos.Errorf(`%w; keep only the fields that are needed, with "value"`, err))
	}
	return copied, ok && err == nil
}

func (s *Session) drop(d *file.Drop) {
	entry := keptEntry{in: d.In.Text}
	if d.Key != nil {
		entry.key = s.eval.asText(d.Key, s.eval.required(d.Key))
	}
	if d.Key == nil || entry.key != "" {
		s.inbox.remove(entry)
	}
}

func (s *Session) dropExpired() {
	for entry, expiry := range s.inbox.expiries {
		if s.now.After(expiry) {
			s.inbox.remove(entry)
		}
	}
}

func (in *inbox) remove(entry keptEntry) {
	table, key := in.locate(entry)
	in.store(table, key, nil)
	delete(in.expiries, entry)
	if entry.key == "" {
		maps.DeleteFunc(in.expiries, func(other keptEntry, _ time.Time) bool { return other.in == entry.in })
	}
}

// locate returns the map that holds an entry, and its key there. A table
// replaces anything else that was kept under its name.
func (in *inbox) locate(entry keptEntry) (table map[string]any, key string) {
	if entry.key == "" {
		return in.kept, entry.in
	}
	table, ok := in.kept[entry.in].(map[string]any)
	if !ok {
		table = map[string]any{}
		in.store(in.kept, entry.in, table)
	}
	return table, entry.key
}

// store sets an entry, or for nil deletes it. It reports false if there is no room.
func (in *inbox) store(table map[string]any, key string, value any) bool {
	growth := sizeOf(key, value) - sizeOf(key, table[key])
	if in.keptBytes+growth > maxKeptBytes {
		return false
	}
	in.keptBytes += growth
	table[key] = value
	if value == nil {
		delete(table, key)
	}
	return true
}

// merged lays update over old if both are maps. A field that is nil removes the
// old one, unless the update is partial.
func merged(old, update any, partial bool) any {
	oldFields, wasMap := old.(map[string]any)
	newFields, isMap := update.(map[string]any)
	if !wasMap || !isMap {
		return update
	}
	fields := maps.Clone(oldFields)
	for name, value := range newFields {
		if value != nil || !partial {
			fields[name] = value
		}
	}
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	return fields
}

// sizeOf estimates the memory of an entry in bytes.
func sizeOf(key string, value any) int {
	size := keptPartBytes + len(key)
	switch value := value.(type) {
	case nil:
		return 0
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += max(sizeOf("", item), keptPartBytes)
		}
	case map[string]any:
		for key, item := range value {
			size += max(sizeOf(key, item), keptPartBytes+len(key))
		}
	}
	return size
}
