package yamlfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// maxShownErrors is how many errors a message spells out.
const maxShownErrors = 50

// Errors collects faults, so that a user sees them all at once.
// The zero value is ready to use.
type Errors []error

// Add appends err unless it is nil. Another Errors is added fault by fault.
func (e *Errors) Add(err error) {
	if several, ok := err.(Errors); ok { //nolint:errorlint // a wrapped list must keep its wrapping
		*e = append(*e, several...)
	} else if err != nil {
		*e = append(*e, err)
	}
}

// Addf appends a fault at a place.
func (e *Errors) Addf(at Pos, format string, args ...any) { e.Add(at.Errorf(format, args...)) }

// Err returns nil if there is no fault, and otherwise the faults without repeats.
func (e Errors) Err() error {
	if len(e) == 0 {
		return nil
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(e), func(err error) bool {
		repeat := seen[err.Error()]
		seen[err.Error()] = true
		return repeat
	})
}

// Error returns one line for each fault.
func (e Errors) Error() string {
	var lines []string
	for _, err := range e[:min(len(e), maxShownErrors)] {
		lines = append(lines, err.Error())
	}
	if len(e) > maxShownErrors {
		lines = append(lines, fmt.Sprintf("and %d more errors", len(e)-maxShownErrors))
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the faults.
func (e Errors) Unwrap() []error { return e }

// hasLine reports whether err already names a line.
func hasLine(err error) bool {
	at, ok := errors.AsType[*textfile.Error](err)
	return ok && at.Pos.Line > 0
}
