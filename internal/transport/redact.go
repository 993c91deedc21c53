package transport

import (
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
