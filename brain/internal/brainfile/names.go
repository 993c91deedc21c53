package brainfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/protocol"
)

// The words of a transition's `if` that ask how the state's action ended.
const (
	IfDone   = "done"
	IfFailed = "failed"
)

// ReservedConditions are the names that no condition may have.
var ReservedConditions = []string{IfDone, IfFailed, "not"}

// namePattern allows a dot for the stock names that came after the first release.
// No program or file of that release can have such a name, so none clashes with one.
var namePattern = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_-]*(\.[a-z_]+)?$`)

// CheckName returns an error if name is malformed or is one of reserved.
func CheckName(name string, reserved ...string) error {
	switch {
	case len(name) > protocol.MaxName:
		return fmt.Errorf("a name may have at most %d bytes", protocol.MaxName)
	case !namePattern.MatchString(name):
		return errors.New("a name is one word of letters, digits, _ and -")
	case slices.Contains(reserved, name):
		return fmt.Errorf("the names %s have their own meaning here; choose another", strings.Join(reserved, ", "))
	}
	return nil
}

// SplitFact reads "hurt" or "not hurt".
func SplitFact(text string) (condition string, negated bool) {
	if words := strings.Fields(text); len(words) == 2 && strings.EqualFold(words[0], "not") {
		return words[1], true
	}
	return text, false
}

// Facts spells facts as package goap wants them.
func Facts(words []Word) []string {
	facts := Texts(words)
	for i, fact := range facts {
		if condition, negated := SplitFact(fact); negated {
			facts[i] = "not " + condition
		}
	}
	return facts
}
