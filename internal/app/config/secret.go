package config

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/transport"
)

const (
	hidden = "[hidden]"

	// minSecretBytes keeps the 1 of ?v=1 from being hidden wherever it occurs.
	minSecretBytes = 4
)

// Secret is a token. It prints as "[hidden]"; convert it to a string to use it.
type Secret string

// String hides the secret.
func (Secret) String() string { return hidden }

// MarshalText hides the secret.
func (Secret) MarshalText() ([]byte, error) { return []byte(hidden), nil }

// SecretFile is the token in a file, whose path is the setting.
type SecretFile Secret

// UnmarshalText reads the file.
func (s *SecretFile) UnmarshalText(path []byte) error {
	tokens, err := readTokens(textfile.ExpandHome(string(path)), "the variable without _FILE")
	if err != nil {
		return err
	}
	if len(tokens) != 1 {
		return fmt.Errorf("%s has %d tokens, and should have one", path, len(tokens))
	}
	*s = SecretFile(tokens[0])
	return nil
}

// String hides the secret.
func (SecretFile) String() string { return hidden }

// InspectorToken returns BOT_HTTP_TOKEN, wherever it was given.
func (b *Bots) InspectorToken() Secret { return cmp.Or(b.HTTPToken, Secret(b.HTTPTokenFile)) }

// Redactor returns a function that hides the secrets of b, and tokens, in text
// from elsewhere: a server's refusal may repeat what it was sent.
func (b *Bots) Redactor(tokens []string) func(string) string {
	secrets := append(slices.Clone(tokens), string(b.InspectorToken()))
	for _, values := range b.Headers.header {
		for _, value := range values {
			secrets = append(secrets, value)
			secrets = append(secrets, transport.Credentials(value)...)
		}
	}
	if address := b.ServerURL.url; address != nil {
		password, _ := address.User.Password()
		login := address.User.Username() + ":" + password
		secrets = append(secrets, strings.Trim(address.Path, "/"), address.RawQuery, cmp.Or(password, address.User.Username()))
		secrets = append(secrets, strings.Split(address.Path, "/")...)
		secrets = append(secrets, strings.Split(address.EscapedPath(), "/")...)
		if address.User != nil {
			secrets = append(secrets, base64.StdEncoding.EncodeToString([]byte(login)))
		}
		for _, values := range address.Query() {
			secrets = append(secrets, values...)
		}
	}

	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) }) // the first match wins
	var pairs []string
	for _, secret := range secrets {
		if len(secret) < minSecretBytes {
			break
		}
		pairs = append(pairs, secret, hidden)
		if escaped := url.QueryEscape(secret); escaped != secret {
			pairs = append(pairs, escaped, hidden)
		}
	}
	return strings.NewReplacer(pairs...).Replace
}
