package file

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// keptNameEnd is how many of its last characters a shortened name keeps, at
// most. That is where bots' names differ.
const keptNameEnd = 6

// NameRule says which names a game takes.
type NameRule struct {
	Allow CharacterClass
	Min   int `min:"1" max:"64"`
	Max   int `min:"1" max:"64"`
}

// SetDefaults takes any name that the protocol does.
func (r *NameRule) SetDefaults() { r.Min, r.Max = 1, 64 }

// CharacterClass is what stands between the brackets of a regular expression.
// The zero value has every character.
type CharacterClass struct {
	pattern *regexp.Regexp
	ascii   string // its ASCII letters and digits
}

// UnmarshalNode reads a class such as A-Za-z0-9_.
func (c *CharacterClass) UnmarshalNode(n *yamlfile.Node) (err error) {
	c.pattern, err = regexp.Compile("^[" + n.Text + "]$")
	for _, char := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" {
		if err == nil && c.has(char) {
			c.ascii += string(char)
		}
	}
	if c.ascii == "" {
		return n.Errorf("allow must list characters, some letters or digits among them, as in A-Za-z0-9_; not %s", n.Describe())
	}
	return nil
}

func (c *CharacterClass) has(char rune) bool {
	return c.pattern == nil || c.pattern.MatchString(string(char))
}

// substitute returns char, or a character of the class that stands for it, or -1.
func (c *CharacterClass) substitute(char rune) rune {
	for _, candidate := range []rune{char, unicode.ToLower(char), unicode.ToUpper(char)} {
		if c.has(candidate) {
			return candidate
		}
	}
	switch {
	case unicode.IsLetter(char) || unicode.IsDigit(char): // these tell names apart
		return rune(c.ascii[int(char)%len(c.ascii)])
	case c.has('_'):
		return '_'
	}
	return -1
}

// Fit returns the nearest name that the game takes. A nil rule takes any.
func (r *NameRule) Fit(name string) string {
	if r == nil {
		return name
	}
	fitted := []rune(strings.Map(r.Allow.substitute, name))
	for len(fitted) < r.Min {
		fitted = append(fitted, r.Allow.substitute('x'))
	}
	if len(fitted) <= r.Max {
		return string(fitted)
	}
	end := min((r.Max+1)/2, keptNameEnd)
	return string(fitted[:r.Max-end]) + string(fitted[len(fitted)-end:])
}
