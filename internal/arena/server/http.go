package server

import (
	"embed"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/webpage"
)

//go:embed web
var web embed.FS

const unknownHost = "this arena is not known by that name; list it in ARENA_HOSTS, or set ARENA_TOKEN"

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /ws", s.serveSocket)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.Handle("GET /about.json", s.forBrowsers(s.serveAbout))
	mux.Handle("GET /", s.forBrowsers(webpage.Handler(web)))
	return mux
}

func (s *Server) forBrowsers(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.allowsHost(r.Host) {
			http.Error(w, unknownHost, http.StatusForbidden)
			return
		}
		webpage.SetSecurityHeaders(w.Header())
		w.Header().Set("Cache-Control", "no-cache")
		next(w, r)
	}
}

// serveAbout tells the page what to offer before it connects.
func (s *Server) serveAbout(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{ // it fails only if the client has gone
		"token": s.options.Token != "", "spectators": s.options.Spectators, "inspector": s.options.InspectorURL,
		"modes": s.lobby.modes,
	})
}

// checkOrigin says why a browser may not open a socket. Other clients send no Origin.
func (s *Server) checkOrigin(r *http.Request) (refusal string) {
	if len(r.Header.Values("Origin")) == 0 {
		return ""
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	switch {
	case err == nil && s.listed(origin.Hostname()): // a proxy may have changed Host
		return ""
	case err != nil || !strings.EqualFold(origin.Host, r.Host):
		return "only the arena's own page may connect from a browser"
	case !s.allowsHost(r.Host):
		return unknownHost
	}
	return ""
}

// allowsHost guards against DNS rebinding, in which another site's domain is made to
// resolve to this machine. It ignores the port, which a container's mapping changes.
func (s *Server) allowsHost(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	_, err := netip.ParseAddr(name)
	isAddress := err == nil
	local := !strings.Contains(name, ".") || strings.HasSuffix(name, ".localhost") || strings.HasSuffix(name, ".local")
	return isAddress || local || s.listed(name) || s.options.Token != ""
}

func (s *Server) listed(name string) bool {
	return name != "" && slices.ContainsFunc(s.options.Hosts, func(host string) bool {
		return strings.EqualFold((&url.URL{Host: host}).Hostname(), name)
	})
}
