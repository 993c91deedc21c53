package transport

import (
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// minSecretBytes spares very short secrets, which would match ordinary words.
const minSecretBytes = 4

// Redact returns text that is safe to print, with a mark in place of each secret.
func Redact(text string, secrets ...string) string {
	for _, secret := range secrets {
		if len(secret) >= minSecretBytes {
			text = strings.ReplaceAll(text, secret, "[token]")
		}
	}
	return textfile.Printable(text)
}

// maxQuotedBytes is the most of a server's own words that an error repeats.
const maxQuotedBytes = 300

// Quote returns a server's words for an error. Words that are too long are cut at
// a space: the start of a secret would get past [Redact].
func Quote(words string) string {
	if len(words) > maxQuotedBytes {
		words = words[:max(strings.LastIndexByte(words[:maxQuotedBytes], ' '), 0)] + "..."
	}
	return strconv.Quote(words)
}
