package har

import (
	"regexp"

	"github.com/squadmate/squadmate/internal/formula"
)

var credentialKey = regexp.MustCompile(`(?i)pass|pwd|token|secret|auth|ticket|jwt|cred|cookie|mail|api.?key`)

// IsCredential reports whether a key's name says that its value is secret.
func IsCredential(key string) bool { return credentialKey.MatchString(key) }

// Credentials returns the texts in a value that are below such a key, in no order.
func Credentials(value any) (texts []string) {
	for key, item := range formula.Items(value) {
		if IsCredential(key.Name) {
			texts = append(texts, formula.Texts(item)...)
		} else {
			texts = append(texts, Credentials(item)...)
		}
	}
	return texts
}
