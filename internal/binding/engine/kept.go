package engine

import (
	"maps"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
)

const (
	maxKeptBytes  = 32 << 20 // estimated, over all that is kept; what is over is dropped with a warning
	keptPartBytes = 32
)

// Kept returns what the binding has kept of messages. The map is the session's own.
func (s *Session) Kept() map[string]any { return s.inbox.kept }

// keep stores a value under a name, or under a key of that name, where it is
// merged with a map that is there already.
func (s *Session) keep(h *file.Handler, subject any) {
	k, in := h.Keep, &s.inbox
	value, ok := s.valueToKeep(h, subject)
	store, key := in.kept, k.In
	if k.Key != nil {
		key = s.eval.asText(k.Key, s.eval.required(k.Key))
		store = in.table(k.In)
		value = merged(store[key], value)
	}
	if !ok || key == "" {
		return
	}
	growth := sizeOf(key, value) - sizeOf(key, store[key])
	if in.keptBytes+growth > maxKeptBytes || len(store) >= maxEntries && store[key] == nil {
		s.eval.warnOnce(k, h.Pos.Errorf("what is kept is at the limit of %d entries or %d MiB; drop what the game removes", maxEntries, maxKeptBytes>>20))
		return
	}
	store[key] = value
	in.keptBytes += growth
	if value == nil {
		delete(store, key)
	}
}

func (s *Session) valueToKeep(h *file.Handler, subject any) (any, bool) {
	if h.Keep.Value != nil {
		return s.eval.plain(h.Keep.Value)
	}
	value, err := formula.Plain(subject)
	if err != nil {
		s.eval.warnOnce(h.Keep, h.Pos.Errorf("%w", err))
	}
	return value, err == nil
}

func (s *Session) drop(d *file.Drop) {
	store, key := s.inbox.kept, d.In.Text
	if d.Key != nil {
		store, key = s.inbox.table(key), s.eval.asText(d.Key, s.eval.required(d.Key))
	}
	s.inbox.keptBytes -= sizeOf(key, store[key])
	delete(store, key)
}

// table returns the map kept under name, which replaces anything else there.
func (in *inbox) table(name string) map[string]any {
	table, ok := in.kept[name].(map[string]any)
	if !ok {
		table = map[string]any{}
		in.keptBytes += sizeOf(name, table) - sizeOf(name, in.kept[name])
		in.kept[name] = table
	}
	return table
}

func merged(old, update any) any {
	oldFields, wasMap := old.(map[string]any)
	newFields, isMap := update.(map[string]any)
	if !wasMap || !isMap {
		return update
	}
	fields := maps.Clone(oldFields)
	maps.Copy(fields, newFields)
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
