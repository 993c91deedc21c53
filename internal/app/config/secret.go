package config

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

const (
	hidden = "[hidden]"

	maxTokenBytes     = 8 << 10
	maxTokenFileBytes = 64 << 20

	// minSecretBytes keeps the 1 of ?v=1 from being hidden wherever it occurs.
	minSecretBytes = 4
)

// Secret is a token. It prints as "[hidden]"; convert it to a string to use it.
type Secret string

// String hides the secret.
func (Secret) String() string { return hidden }

// MarshalText hides the secret.
func (Secret) MarshalText() ([]byte, error) { return []byte(hidden), nil }

// Tokens returns no token, one for all bots, or one for each.
func (b *Bots) Tokens() ([]string, error) {
	switch {
	case b.Token != "" && b.TokenFile != "":
		return nil, errors.New("BOT_TOKEN and BOT_TOKEN_FILE are both set; keep one")
	case b.Token != "":
		return []string{string(b.Token)}, nil
	case b.TokenFile == "":
		return nil, nil
	}
	tokens, err := readTokens(string(b.TokenFile))
	if bots := cmp.Or(b.Fill, b.Count); err == nil && len(tokens) != 1 && len(tokens) < max(bots, 1) {
		err = fmt.Errorf("%s has %d tokens for %d bots; give one for each bot, or one for all", b.TokenFile, len(tokens), bots)
	}
	return tokens, Blame("BOT_TOKEN_FILE", err)
}

func readTokens(path string) (tokens []string, err error) {
	if _, err := os.Stat(path); err != nil {
		// The value may be the token itself, set here by mistake.
		return nil, fmt.Errorf("%w; a token itself belongs in BOT_TOKEN", errors.Unwrap(err))
	}
	text, err := textfile.Read(path, maxTokenFileBytes)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(text, "\n") {
		if line = trim(line); line == "" || line == "#" || strings.HasPrefix(line, "# ") {
			continue
		}
		if len(line) > maxTokenBytes {
			return nil, textfile.Pos{File: path, Line: i + 1}.Errorf("a token is at most %d bytes long", maxTokenBytes)
		}
		tokens = append(tokens, unquote(line))
	}
	return tokens, nil
}

// Redactor returns a function that hides the secrets of b, and tokens, in text
// from elsewhere: a server's refusal may repeat what it was sent.
func (b *Bots) Redactor(tokens []string) func(string) string {
	secrets := append(slices.Clone(tokens), string(b.HTTPToken))
	for _, values := range b.Headers.header {
		for _, value := range values {
			secrets = append(secrets, value)
			secrets = append(secrets, credentialsIn(value)...)
		}
	}
	if address := b.ServerURL.url; address != nil {
		password, _ := address.User.Password()
		login := address.User.Username() + ":" + password
		secrets = append(secrets, strings.Trim(address.Path, "/"), address.RawQuery, cmp.Or(password, address.User.Username()))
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

// credentialsIn returns the values in a header such as "Bearer abc" or "a=1; b=2".
func credentialsIn(header string) (values []string) {
	for part := range strings.SplitSeq(header, ";") {
		part = strings.TrimSpace(part)
		values = append(values, part[strings.IndexAny(part, " =")+1:])
	}
	return values
}
