package protocol

import "strings"

// mapEntries says where the entries of a map are in the frame.
type mapEntries struct{ start, count int }

// enterMap reads the header of a map that stands for a struct.
func (r *reader) enterMap() (mapEntries, *FormatError) {
	count, err := r.open(classMap)
	r.depth++
	return mapEntries{r.at, count}, err
}

// fieldKey reads a key of a struct's map. It returns nil if the value is nil,
// which counts as left out. Known is the struct's keys, separated by spaces.
func (r *reader) fieldKey(known string) (key []byte, err *FormatError) {
	if key = r.shortString(); key == nil {
		key, err = r.key()
	}
	if r.misspelt != nil {
		r.reportMisspelling(string(key), known)
	}
	if r.next() == classNil {
		return nil, err
	}
	return key, err
}

func (r *reader) reportMisspelling(sent, known string) {
	for meant := range strings.FieldsSeq(known) {
		if misspells(sent, meant) {
			r.misspelt(sent, meant)
		}
	}
}

// missingKey returns the error for a key that is not among entries, which have been read.
func (r *reader) missingKey(entries mapEntries, key string) *FormatError {
	r.at = entries.start
	for range entries.count {
		if sent, _ := r.key(); misspells(string(sent), key) {
			return problem("is missing; rename %q", sent).under(key)
		}
		_ = r.skip() // an error here is one that checkFrame reports
	}
	return missing().under(key)
}

func missing() *FormatError { return problem("is missing") }

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// misspells reports whether sent is key in another language's style, such as
// tickRate or TickRate for tick_rate.
func misspells(sent, key string) bool {
	return sent != key && len(sent) <= MaxName &&
		strings.EqualFold(withoutSeparators.Replace(sent), withoutSeparators.Replace(key))
}
