package transport

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// Limits on an HTTP request.
const (
	requestTimeout = 15 * time.Second
	MaxReplyBytes  = 1 << 20
	maxRedirects   = 5
)

// Server makes the HTTP requests and opens the sockets of one game, with the
// operator's options. It is safe for concurrent use, and its errors hold no secret.
type Server struct {
	options Options
	base    *url.URL
	http    *http.Transport

	notSocketIO atomic.Bool // a socket has opened, or a probe said so
	notColyseus atomic.Bool // a probe said so
}

// NewServer checks the options; it does not connect.
func NewServer(options Options) (*Server, error) {
	base, err := socket.ParseURL(options.URL)
	if err != nil {
		return nil, err
	}
	if err := socket.CheckHeader(options.Header); err != nil {
		return nil, err
	}
	options.Header = canonical(options.Header)
	if user := base.User; user != nil && options.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		options.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	base.User = nil
	// Bots share no connection, as players would not.
	return &Server{options: options, base: base, http: &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: options.TLS,
		DisableKeepAlives: true, MaxResponseHeaderBytes: MaxReplyBytes,
	}}, nil
}

func canonical(header http.Header) http.Header {
	copied := http.Header{}
	for name, values := range header {
		for _, value := range values {
			copied.Add(name, value)
		}
	}
	return copied
}

// String returns the operator's address without its secrets.
func (s *Server) String() string { return socket.Redacted(s.base) }

// Target is where a request goes, and what goes with it.
type Target struct {
	URL     *url.URL // with ws or wss, even for HTTP
	Header  http.Header
	Cookies http.CookieJar // may be nil
}

// Target resolves a request's URL against the operator's address. The operator's
// headers and query go only to the operator's host, and there take precedence.
func (s *Server) Target(request Request) (Target, error) {
	address, err := s.resolve(strings.TrimSpace(request.URL))
	if err == nil {
		err = socket.CheckHeader(request.Header)
	}
	if err != nil {
		return Target{}, err
	}
	target := Target{URL: address, Header: canonical(request.Header), Cookies: request.Cookies}
	target.SetQuery(request.Query)
	if strings.EqualFold(address.Hostname(), s.base.Hostname()) && (address.Scheme == "wss" || s.base.Scheme == "ws") {
		maps.Copy(target.Header, s.options.Header.Clone())
		if address.RawQuery != s.base.RawQuery {
			target.SetQuery(s.base.Query())
		}
	}
	return target, nil
}

// resolve takes host:port for an address, and all else with no scheme for a path.
func (s *Server) resolve(reference string) (*url.URL, error) {
	start := reference[:strings.IndexAny(reference+"/", "/?")]
	switch {
	case strings.HasPrefix(reference, start+"//") && start != "":
	case strings.Contains(start, ":"):
		reference = s.base.Scheme + "://" + reference
	default:
		relative, err := s.base.Parse(reference)
		if err != nil {
			return nil, errors.New("the address is not a URL or a path")
		}
		reference = relative.String()
	}
	return socket.ParseURL(reference)
}

// SetQuery sets some of the query's keys. With none, the query stays as it was written.
func (t Target) SetQuery(values url.Values) {
	if len(values) > 0 {
		query := t.URL.Query()
		maps.Copy(query, values)
		t.URL.RawQuery = query.Encode()
	}
}

// DefaultHeader sets a header that has no value yet.
func (t Target) DefaultHeader(name, value string) {
	if t.Header.Get(name) == "" {
		t.Header.Set(name, value)
	}
}

// String returns the address of an HTTP request without its secrets.
func (t Target) String() string { return socket.Redacted(t.httpURL()) }

func (t Target) httpURL() *url.URL {
	address := *t.URL
	address.Scheme = strings.Replace(address.Scheme, "ws", "http", 1)
	return &address
}

// Dial opens a socket. The context bounds only the handshake.
func (s *Server) Dial(ctx context.Context, target Target) (*socket.Conn, error) {
	upgrade := http.Request{Header: target.Header.Clone()}
	if target.Cookies != nil {
		for _, cookie := range target.Cookies.Cookies(target.httpURL()) {
			upgrade.AddCookie(cookie) // beside any in the headers
		}
	}
	conn, err := socket.Dial(ctx, target.URL, socket.Options{
		Header: upgrade.Header, Cookies: target.Cookies, TLS: s.options.TLS, MaxFrame: protocol.MaxServerFrame,
		PingAlways: !s.options.NoPingTime,
	})
	if err == nil {
		s.notSocketIO.Store(true)
	}
	return conn, err
}

// Call is an HTTP request.
type Call struct {
	Target
	Method          string
	Body            []byte
	FollowRedirects bool // within the same scheme, host and port
}

// Reply is an HTTP response of any status.
type Reply struct {
	Status  int
	Body    []byte
	Refusal *socket.StatusError // for a caller that takes the status for one
}

// Do makes an HTTP request. Its errors do not name the address.
func (s *Server) Do(ctx context.Context, call Call) (Reply, error) {
	request, err := http.NewRequestWithContext(ctx, call.Method, call.httpURL().String(), bytes.NewReader(call.Body))
	if err != nil {
		return Reply{}, withoutURL(err)
	}
	request.Header = call.Header.Clone()
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	client := http.Client{Transport: s.http, Jar: call.Cookies, Timeout: requestTimeout, CheckRedirect: call.checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, withoutURL(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxReplyBytes+1))
	if len(body) > MaxReplyBytes {
		err = &protocol.FormatError{Path: "the reply", Problem: fmt.Sprintf("is over the limit of %d bytes", MaxReplyBytes)}
	}
	return Reply{Status: response.StatusCode, Body: body, Refusal: socket.NewStatusError(response)}, err
}

func (c Call) checkRedirect(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	if c.FollowRedirects && len(earlier) <= maxRedirects && next.URL.Scheme == first.Scheme && next.URL.Host == first.Host {
		return nil
	}
	return http.ErrUseLastResponse
}

// withoutURL drops what repeats an address, secrets and all.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if strings.Contains(err.Error(), "Location header") {
		return errors.New("the server redirects to an address that is not a URL")
	}
	return socket.WithoutAnswer(err)
}
