package cli

import "errors"

// The exit statuses.
const (
	exitFine     = 0
	exitFailed   = 1
	exitBadInput = 2
)

// errFailed gives exit status 1 and prints nothing, for a command that has
// already said why.
var errFailed = errors.New("failed")

type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// badInput marks err as the fault of a setting, flag or file, which gives exit
// status 2. It returns nil for nil.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return inputError{err}
}
