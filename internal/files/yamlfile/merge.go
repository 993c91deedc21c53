package yamlfile

import "slices"

// Merge returns base overridden by over, and changes neither. Maps merge key by key:
// base's keys keep their order and new ones follow. Anything else, lists too,
// is replaced. A null removes base's key; where base has no such key the null
// stays, so that a mistyped name is still seen. Every node keeps its place.
func Merge(base, over *Node) *Node {
	if over == nil {
		return base
	}
	if base == nil || base.Kind != Map || over.Kind != Map {
		return over
	}
	merged := &Node{Kind: Map, Pos: over.Pos, Entries: slices.Clone(base.Entries)}
	for _, entry := range over.Entries {
		switch i := merged.index(entry.Key); {
		case i < 0:
			merged.Entries = append(merged.Entries, entry)
		case entry.Value.IsNull():
			merged.Entries = slices.Delete(merged.Entries, i, i+1)
		default:
			entry.Value = Merge(merged.Entries[i].Value, entry.Value)
			merged.Entries[i] = entry
		}
	}
	return merged
}

// Without returns the map n without some keys.
func (n *Node) Without(keys ...string) *Node {
	if n == nil {
		return nil
	}
	rest := *n
	rest.Entries = slices.DeleteFunc(slices.Clone(n.Entries), func(e Entry) bool { return slices.Contains(keys, e.Key) })
	return &rest
}
