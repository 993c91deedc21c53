// Package login makes the HTTP requests that a game wants before its socket.
package login

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/payload"
	"github.com/squadmate/squadmate/protocol"
)

// Client makes the requests of all bots. It is safe for concurrent use.
type Client struct {
	server *transport.Server
}

// NewClient checks the options; it does not connect.
func NewClient(options transport.Options) (*Client, error) {
	server, err := transport.NewServer(options)
	if err != nil {
		return nil, err
	}
	return &Client{server: server}, nil
}

// Step is one request.
type Step struct {
	Method string // "" is POST if there is a body, and otherwise GET
	URL    string // may be relative to the operator's address
	Query  url.Values
	Header http.Header
	JSON   any        // the body, if not nil
	Form   url.Values // the body, if not nil
}

// Do makes a request with a bot's cookies, and follows redirects within the
// server. It returns JSON as plain values, and other text less the space around
// it. A status other than 2xx is a *socket.StatusError. No error holds a secret.
func (c *Client) Do(ctx context.Context, step Step, cookies http.CookieJar) (any, error) {
	call, err := c.prepare(step, cookies)
	if err != nil {
		return nil, &protocol.Error{Code: protocol.CodeBadRequest, Message: err.Error()}
	}
	reply, err := c.send(ctx, call)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", call.Method, call.Target, err)
	}
	return reply, nil
}

func (c *Client) prepare(step Step, cookies http.CookieJar) (transport.Call, error) {
	target, err := c.server.Target(transport.Request{URL: step.URL, Query: step.Query, Header: step.Header, Cookies: cookies})
	if err != nil {
		return transport.Call{}, err
	}
	call := transport.Call{Target: target, Method: cmp.Or(step.Method, http.MethodPost), FollowRedirects: true}
	switch {
	case step.JSON != nil:
		call.Body, err = json.Marshal(step.JSON)
		call.DefaultHeader("Content-Type", "application/json")
	case step.Form != nil:
		call.Body = []byte(step.Form.Encode())
		call.DefaultHeader("Content-Type", "application/x-www-form-urlencoded")
	default:
		call.Method = cmp.Or(step.Method, http.MethodGet)
	}
	call.DefaultHeader("Accept", "application/json, */*")
	return call, err
}

func (c *Client) send(ctx context.Context, call transport.Call) (any, error) {
	reply, err := c.server.Do(ctx, call)
	if err != nil {
		return nil, err
	}
	if reply.Status >= http.StatusMultipleChoices {
		return nil, reply.Refusal
	}
	body := payload.JSON(reply.Body)
	if body.Kind() == payload.Invalid {
		return strings.TrimSpace(string(reply.Body)), nil
	}
	value, err := payload.Decode(body)
	if err != nil {
		return nil, &protocol.FormatError{Path: "the reply", Problem: "cannot be read: " + err.Error()}
	}
	return value, nil
}
