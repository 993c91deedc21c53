package launch

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

const maxCAFileBytes = 4 << 20

// Server is how the settings say to reach a game's server.
type Server struct {
	URL    *url.URL // with its secrets; nil if the setting was wrong
	Header http.Header
	TLS    *tls.Config // nil to trust only the system's authorities
	Tokens []string    // none, one for all bots, or one for each

	// Redact hides these secrets in text from the server.
	Redact func(string) string
}

// LoadServer reads the token and certificate files that the settings name.
func LoadServer(settings *config.Bots) (Server, error) {
	tokens, tokenErr := settings.Tokens()
	trust, trustErr := loadTrust(string(settings.CAFile))
	return Server{
		URL: settings.ServerURL.URL(), Header: settings.Headers.Header(), TLS: trust,
		Tokens: tokens, Redact: settings.Redactor(tokens),
	}, errors.Join(tokenErr, config.Blame("BOT_CA_FILE", trustErr))
}

func loadTrust(path string) (*tls.Config, error) {
	if path == "" {
		return nil, nil
	}
	text, err := textfile.Read(path, maxCAFileBytes)
	if err != nil {
		return nil, err
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if !pool.AppendCertsFromPEM([]byte(text)) {
		return nil, fmt.Errorf("%s holds no certificate; it should have a line -----BEGIN CERTIFICATE-----", path)
	}
	return &tls.Config{RootCAs: pool}, nil
}
