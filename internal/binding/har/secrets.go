package har

import (
	"regexp"

	"github.com/squadmate/squadmate/internal/formula"
)

var credentialKey = regexp.MustCompile(`(?i)pass|pwd|token|secret|auth|ticket|jwt|cred|cookie|mail|api.?key`)

// IsCredential reports whether a key's name says that its value is secret.
func IsCredential(key string) bool { return credentialKey.MatchString(key) }

// Credentials returns the texts in a value that are below such a key, in no order.
func Credentials(value any) []string { return appendTexts(nil, value, false) }

// Texts returns all the texts in a value, in no order.
func Texts(value any) []string { return appendTexts(nil, value, true) }

func appendTexts(texts []string, value any, wanted bool) []string {
	if text, ok := value.(string); ok && wanted {
		return append(texts, text)
	}
	for key, item := range formula.Items(value) {
		texts = appendTexts(texts, item, wanted || IsCredential(key.Name))
	}
	return texts
}
