package engine

import (
	"maps"
	"slices"
	"time"
)

const (
	maxKeptBytes  = 32 << 20 // estimated, over all tables
	keptPartBytes = 32
)

// store holds what a binding keeps. Values may be shared with other bots, so it
// changes only the maps of its tables. A value that is replaced whole has the
// limits of a message; tables grow, and so are measured.
type store struct {
	values   map[string]any // the variable "kept"
	expiries map[string]time.Time
	tables   map[string]*table // for the values that are changed by key
	bytes    int
}

type table struct {
	entries  map[string]any
	sizes    map[string]int // in bytes, of each entry
	expiries map[string]time.Time
}

func newStore() store {
	return store{values: map[string]any{}, expiries: map[string]time.Time{}, tables: map[string]*table{}}
}

// replace sets the whole value of a name, or for nil removes it. An expiry of zero is never.
func (s *store) replace(name string, value any, expires time.Time) {
	if old := s.tables[name]; old != nil {
		for _, size := range old.sizes {
			s.bytes -= size
		}
		delete(s.tables, name)
	}
	s.values[name] = value
	if value == nil {
		delete(s.values, name)
	}
	setExpiry(s.expiries, name, expires)
}

func setExpiry(expiries map[string]time.Time, key string, expires time.Time) {
	if expires.IsZero() {
		delete(expiries, key)
	} else {
		expiries[key] = expires
	}
}

// table returns the table of a name. A new one starts with the entries of any map that was there.
func (s *store) table(name string) *table {
	t := s.tables[name]
	if t == nil {
		t = &table{entries: map[string]any{}, sizes: map[string]int{}, expiries: map[string]time.Time{}}
		whole, _ := s.values[name].(map[string]any)
		s.setAll(t, whole)
		s.tables[name] = t
		s.values[name] = t.entries
	}
	return t
}

// setAll sets the entries that are not nil, and reports whether there was room for all.
func (s *store) setAll(t *table, entries map[string]any) (fit bool) {
	fit = true
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if value := entries[key]; value != nil && !s.set(t, key, value, sizeOf(key, value)) {
			fit = false
		}
	}
	return fit
}

// set reports false if there is no room.
func (s *store) set(t *table, key string, value any, size int) bool {
	old, there := t.sizes[key]
	if s.bytes+size-old > maxKeptBytes || !there && len(t.entries) >= maxEntries {
		return false
	}
	s.bytes += size - old
	t.entries[key] = value
	t.sizes[key] = size
	return true
}

func (s *store) remove(t *table, key string) {
	s.bytes -= t.sizes[key]
	delete(t.entries, key)
	delete(t.sizes, key)
	delete(t.expiries, key)
}

// update sets those fields of a name's map that are not nil.
func (s *store) update(name string, fields map[string]any, expires time.Time) (fit bool) {
	setExpiry(s.expiries, name, expires)
	return s.setAll(s.table(name), fields)
}

// merge sets an entry, or lays it over the old one if both are maps. What is nil
// is removed, except for a field in a partial update.
func (s *store) merge(name, key string, value any, partial bool, expires time.Time) (fit bool) {
	t := s.table(name)
	if value == nil {
		s.remove(t, key)
		return true
	}
	size := sizeOf(key, value)
	old, wasMap := t.entries[key].(map[string]any)
	if fields, isMap := value.(map[string]any); wasMap && isMap {
		whole, growth := merged(old, fields, partial)
		if len(whole) > maxEntries {
			return false
		}
		value, size = whole, t.sizes[key]+growth
	}
	if !s.set(t, key, value, size) {
		return false
	}
	setExpiry(t.expiries, key, expires)
	return true
}

// merged measures only the fields that change, since the others may be vast.
func merged(old, update map[string]any, partial bool) (whole map[string]any, growth int) {
	whole = maps.Clone(old)
	for name, value := range update {
		if value == nil && partial {
			continue
		}
		if before, there := whole[name]; there {
			growth -= sizeOf(name, before)
			delete(whole, name)
		}
		if value != nil {
			growth += sizeOf(name, value)
			whole[name] = value
		}
	}
	return whole, growth
}

func (s *store) dropExpired(now time.Time) {
	for name, expires := range s.expiries {
		if now.After(expires) {
			s.replace(name, nil, time.Time{})
		}
	}
	for _, t := range s.tables {
		for key, expires := range t.expiries {
			if now.After(expires) {
				s.remove(t, key)
			}
		}
	}
}

// sizeOf estimates the memory of an entry in bytes.
func sizeOf(key string, value any) int {
	size := keptPartBytes + len(key)
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += sizeOf("", item)
		}
	case map[string]any:
		for key, item := range value {
			size += sizeOf(key, item)
		}
	}
	return size
}
