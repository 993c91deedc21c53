package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strconv"
)

// JSON is translated to and from MessagePack, so that one check and one
// description of each message serve both codecs. encoding/json judges the
// syntax, but would allocate for every value if it also did the reading.

// fromJSON writes a JSON document to w.
func fromJSON(w *writer, text []byte) *FormatError {
	if !json.Valid(text) {
		return badJSON(text)
	}
	scanner := jsonScanner{text: text}
	return scanner.value(w, 0)
}

func badJSON(text []byte) *FormatError {
	if len(text) == 0 {
		return problem("is empty")
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal(text, new(json.RawMessage)); !errors.As(err, &syntax) {
		return problem("is not JSON")
	}
	hint := ""
	switch rest := text[max(syntax.Offset-1, 0):]; {
	case bytes.HasPrefix(rest, []byte("NaN")), bytes.HasPrefix(rest, []byte("Infinity")):
		hint = "; NaN and infinities are not allowed"
	case layouts[text[0]].class == classList:
		hint = "; MessagePack belongs in a binary frame"
	}
	return problem("is not JSON: %v, at byte %d%s", syntax, syntax.Offset, hint)
}

// jsonScanner walks a document that is known to be valid.
type jsonScanner struct {
	text []byte
	at   int
}

// next moves to the next value or closing bracket and returns its first byte.
func (s *jsonScanner) next() byte {
	for {
		if c := s.text[s.at]; c > ' ' && c != ',' && c != ':' {
			return c
		}
		s.at++
	}
}

func (s *jsonScanner) value(w *writer, depth int) *FormatError {
	switch s.next() {
	case '[':
		return s.entries(w, classList, depth+1)
	case '{':
		return s.entries(w, classMap, depth+1)
	case '"':
		s.string(w)
	case 'n':
		s.at += len("null")
		w.nil()
	case 't':
		s.at += len("true")
		w.bool(true)
	case 'f':
		s.at += len("false")
		w.bool(false)
	default:
		s.number(w)
	}
	return nil
}

func (s *jsonScanner) entries(w *writer, of class, depth int) *FormatError {
	if depth > maxNesting {
		return tooDeep()
	}
	s.at++
	header, count := w.reserve(), 0
	for ; s.next() != ']' && s.next() != '}'; count++ {
		if count == MaxEntries {
			return problem("has too many entries; the limit is %d", MaxEntries)
		}
		key := len(w.frame)
		if of == classMap {
			s.string(w)
		}
		switch err := s.value(w, depth); {
		case err == nil:
		case of == classMap:
			return err.under(checkedString(w.frame, key))
		case depth == 1 && count == 1: // a path names a message's body by its type
			return err.under(checkedString(w.frame, header+1))
		default:
			return err.at(count)
		}
	}
	s.at++
	w.fill(header, of, count)
	return nil
}

func (s *jsonScanner) string(w *writer) {
	start, escaped := s.at, false
	for s.at++; s.text[s.at] != '"'; s.at++ {
		if s.text[s.at] == '\\' {
			escaped = true
			s.at++
		}
	}
	s.at++
	if !escaped {
		w.bytes(s.text[start+1 : s.at-1])
		return
	}
	var unquoted string
	_ = json.Unmarshal(s.text[start:s.at], &unquoted) // the document is valid
	w.string(unquoted)
}

func (s *jsonScanner) number(w *writer) {
	start := s.at
	for s.at < len(s.text) && isNumberByte(s.text[s.at]) {
		s.at++
	}
	digits := s.text[start:s.at]
	// Out of range it is an infinity, which is refused where it is read, with its path.
	x, _ := strconv.ParseFloat(string(digits), 64)
	if x == maxWhole { // may have been rounded down into the range of ids
		if n, err := strconv.ParseInt(string(digits), 10, 64); err == nil {
			w.whole(n)
			return
		}
	}
	w.number(x)
}

func isNumberByte(c byte) bool {
	return c >= '0' && c <= '9' || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E'
}

// appendJSON appends the next value of r, which a writer made.
func appendJSON(text []byte, r *reader) []byte {
	switch r.next() {
	case classBool:
		value, _ := r.bool()
		return strconv.AppendBool(text, value)
	case classNumber:
		x, _ := r.number()
		if x == math.Trunc(x) && math.Abs(x) <= maxWhole {
			return strconv.AppendFloat(text, x, 'f', -1, 64) // ids and ticks take no exponent
		}
		return strconv.AppendFloat(text, x, 'g', -1, 64)
	case classString:
		s, _ := r.bytes()
		return appendJSONString(text, s)
	case classList:
		return append(appendJSONEntries(append(text, '['), r, classList), ']')
	case classMap:
		return append(appendJSONEntries(append(text, '{'), r, classMap), '}')
	}
	r.at++
	return append(text, "null"...)
}

func appendJSONEntries(text []byte, r *reader, of class) []byte {
	count, _ := r.header(of)
	for i := range count {
		if i > 0 {
			text = append(text, ',')
		}
		if of == classMap {
			text = append(appendJSON(text, r), ':')
		}
		text = appendJSON(text, r)
	}
	return text
}

func appendJSONString(text, s []byte) []byte {
	const hex = "0123456789abcdef"
	text = append(text, '"')
	for _, c := range s {
		switch {
		case c == '"', c == '\\':
			text = append(text, '\\', c)
		case c < ' ':
			text = append(text, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			text = append(text, c)
		}
	}
	return append(text, '"')
}
