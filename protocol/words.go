package protocol

import (
	"strings"
	"unicode/utf8"
)

// maxKnownWords bounds the strings that are kept for reuse.
const maxKnownWords = 256

// wordCache turns the short strings of frames into Go strings, with no allocation
// for one that was seen lately.
type wordCache struct {
	recent [64]string // finds most words without a map look-up
	known  map[string]string
}

func (w *wordCache) word(raw []byte) string {
	if len(raw) == 0 {
		return ""
	}
	recent := &w.recent[uint(raw[0]+3*raw[len(raw)-1]+byte(len(raw)))%uint(len(w.recent))]
	if *recent != string(raw) {
		*recent = w.lookUp(raw)
	}
	return *recent
}

func (w *wordCache) lookUp(raw []byte) string {
	if known, ok := w.known[string(raw)]; ok {
		return known
	}
	if w.known == nil || len(w.known) >= maxKnownWords {
		w.known = map[string]string{}
	}
	word := validText(string(raw))
	w.known[word] = word
	return word
}

// validText replaces broken UTF-8, such as a name cut in the middle of a letter,
// without making it longer.
func validText(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return strings.ToValidUTF8(s, "?")
		}
	}
	return s
}
