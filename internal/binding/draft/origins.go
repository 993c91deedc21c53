package draft

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// origins knows where the values that the browser sent came from, so that a bot
// gets its own in the same way and no secret is copied.
type origins struct {
	*study
	calls   []*call
	said    map[string]bool     // texts that the browser sent
	heard   map[string]*mention // texts that the socket brought, as values
	secrets map[string]bool
	name    string // the person's, once known
	gaps    []line // since the last takeGaps
}

// mention is the first place of a text in the messages received.
type mention struct {
	kind *kind
	at   path
	time float64
}

func newOrigins(s *study) *origins {
	o := &origins{study: s, calls: readCalls(s.visit), said: map[string]bool{}, heard: map[string]*mention{}, secrets: map[string]bool{s.session: true}}
	note := func(value any, sent bool) {
		eachLeaf(value, nil, func(at path, leaf any) {
			if text, ok := leaf.(string); ok {
				if sent && o.name == "" && nameWords(at.name()) {
					o.name = text
				}
				o.said[text] = o.said[text] || sent
				o.secrets[text] = o.secrets[text] || looksRandom(text)
			}
		})
	}
	for _, c := range o.calls {
		note([]any{c.body, queryOf(c.URL)}, true)
		note(c.reply, false)
	}
	note([]any{queryOf(s.visit.Socket.URL), s.wire.auth()}, true)
	for _, k := range s.kinds {
		if k.sent {
			note(k.arguments(), true)
			continue
		}
		for _, m := range k.messages {
			eachLeaf(m.args, nil, func(at path, leaf any) {
				if text, ok := leaf.(string); ok && (o.heard[text] == nil || m.time < o.heard[text].time) {
					o.heard[text] = &mention{k, at, m.time}
				}
			})
		}
	}
	return o
}

func (s *study) isOwnText(text string) bool { return s.origins.said[text] }

var versionNumber = regexp.MustCompile(`^v?\d{1,4}(\.\d{1,4})+$`)

// looksRandom tells a token, an id or an address from a word that a programmer chose.
func looksRandom(text string) bool {
	const shortest, longest = 8, 32
	if len(text) < shortest || versionNumber.MatchString(text) {
		return false
	}
	digits, breaks, last := 0, 0, ' '
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		}
		if unicode.IsLower(last) && unicode.IsUpper(r) || unicode.IsDigit(last) && unicode.IsLetter(r) {
			breaks++
		}
		last = r
	}
	return len(text) >= longest || digits >= 4 || 5*breaks >= len(text) || strings.Contains(text, "@")
}

// isPublic reports whether a scalar may be copied into a draft, as far as its own form tells.
func isPublic(value any) bool {
	text, _ := value.(string)
	return !looksRandom(text)
}

// withoutSecrets is the last guard, for a secret that stands as a key or a message's type.
func (o *origins) withoutSecrets(draft string) string {
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, secret := range slices.SortedFunc(maps.Keys(o.secrets), longestFirst) {
		if o.secrets[secret] && looksRandom(secret) {
			draft = strings.ReplaceAll(draft, secret, "SECRET")
		}
	}
	return draft
}

func (o *origins) takeGaps() []line {
	gaps := o.gaps
	o.gaps = nil
	return gaps
}

// use is where a value was sent.
type use struct {
	what     string  // for a comment
	time     float64 // seconds since the first frame; negative before the socket
	key      string  // or "" in a list
	inSecret bool    // a key above it names a credential
}

func (u use) below(step any) use {
	u.inSecret = u.inSecret || credentialWords(u.key)
	u.key, _ = step.(string)
	return u
}

// template returns a value with an expression in place of each of its scalars.
func (o *origins) template(value any, u use) any {
	return build([]any{value}, nil, func(at path, values []any) any {
		if isContainer(values[0]) {
			return nil
		}
		inner := u
		for _, step := range at {
			inner = inner.below(step)
		}
		return expr(o.of(values[0], inner))
	})
}

// build returns the form that some values share. fill gives what stands at a path, or nil to go further down.
func build(values []any, at path, fill func(at path, values []any) any) any {
	if filled := fill(at, values); filled != nil {
		return filled
	}
	if slices.ContainsFunc(values, isMap) {
		return object(mapped(stepsInto(filter(values, isMap)), func(key any) pair {
			return pair{key.(string), build(below(values, key), at.with(key), fill)}
		}))
	}
	return mapped(stepsInto(values), func(position any) any { return build(below(values, position), at.with(position), fill) })
}

// of returns the expression with which a bot sends its own counterpart of a scalar.
func (o *origins) of(value any, u use) string {
	text, isText := value.(string)
	number, isNumber := value.(float64)
	const day = 86400
	epoch := o.visit.Socket.Frames[0].Time
	switch {
	case !isNumber && text == "":
		return literal(value)
	case isText && text == o.name:
		return "name"
	case u.time >= 0 && isText && text == o.session:
		return "session"
	case u.time >= 0 && o.players != nil && idText(value) == o.players.own && (isText || idWords(u.key)):
		return o.players.self
	case u.time >= 0 && math.Abs(number/1000-epoch) < day:
		return "now"
	case u.time >= 0 && math.Abs(number-epoch) < day:
		return "now / 1000"
	}
	if given := o.fromLogin(value, u); given != "" {
		return given
	}
	if isNumber && !u.inSecret && !credentialWords(u.key) {
		return literal(value)
	}
	return o.ofText(text, u)
}

func (o *origins) ofText(text string, u use) string {
	secret := u.inSecret || credentialWords(u.key)
	heard := o.heard[text]
	switch {
	case nameWords(u.key):
		return "name"
	case heard != nil && heard.time <= u.time && (secret || looksRandom(text)) && !heard.kind.isState():
		return o.kept(heard.kind, heard.at, cmp.Or(heard.at.name(), "given"), "the client sends it back")
	case u.key == "" && o.name == "" && text != "" && !looksRandom(text) && (heard != nil || !o.isInPage(text)):
		o.name = text
		return "name"
	case !secret && !looksRandom(text) && (u.key != "" || heard != nil || o.isInPage(text)):
		return literal(text)
	case !secret && looksRandom(text):
		o.gaps = append(o.gaps, gap("%s of %s looks random and came from nowhere in the capture; each bot sends its name there", cmp.Or(u.key, "a text"), u.what))
		return "name"
	}
	o.gaps = append(o.gaps, gap("%s of %s may be a secret, so it is not copied; give it in BOT_TOKEN", cmp.Or(u.key, "a value"), u.what))
	if looksRandom(text) {
		return "token ?: name" // a client may make up its own
	}
	return "token"
}

// isInPage reports whether a script of the game has a text in quotes, so that nobody typed it.
func (o *origins) isInPage(text string) bool {
	for _, r := range o.visit.Before {
		for _, quote := range []string{`"`, `'`, "`"} {
			if isPage(r) && strings.Contains(r.Reply, quote+text+quote) {
				return true
			}
		}
	}
	return false
}

// fromLogin returns the expression of a value that an earlier reply gave, perhaps after a word such as Bearer, or "".
func (o *origins) fromLogin(value any, u use) string {
	prefix, wanted := "", idText(value)
	if word, rest, found := strings.Cut(wanted, " "); found && schemeWords(word) {
		prefix, wanted = literal(word+" ")+" + ", rest
	}
	const distinctive = 4 // characters, below which the keys must agree too
	return o.findInReplies(u.time, func(at path, leaf any, expression string) string {
		switch {
		case wanted == "" || idText(leaf) != wanted || len(wanted) < distinctive && !strings.EqualFold(at.name(), u.key):
			return ""
		case leaf != value && prefix == "":
			return fmt.Sprintf("string(%s)", expression)
		}
		return prefix + expression
	})
}

// findInReplies returns the first that match makes of a scalar in the replies
// before a time, newest first, and makes that call a step of the login.
func (o *origins) findInReplies(time float64, match func(at path, leaf any, expression string) string) (found string) {
	for _, c := range slices.Backward(o.calls) {
		if c.time >= time {
			continue
		}
		eachLeaf(c.reply, nil, func(at path, leaf any) {
			if found == "" {
				found = match(at, leaf, at.from("login."+c.name))
			}
		})
		if found != "" {
			c.used = true
			break
		}
	}
	return found
}
