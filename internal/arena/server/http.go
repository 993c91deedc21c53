package server

import (
	"embed"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

//go:embed web
var web embed.FS

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Windows takes these from its registry, where they are often wrong, and a browser refuses a module of the wrong type.
var contentTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

const unknownHost = "this arena is not known by that name; list it in ARENA_HOSTS, or set ARENA_TOKEN"

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /ws", s.serveSocket)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.Handle("GET /about.json", s.forBrowsers(s.serveAbout))
	mux.Handle("GET /", s.forBrowsers(servePage))
	return mux
}

func (s *Server) forBrowsers(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.knownAs(r.Host) {
			http.Error(w, unknownHost, http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-cache")
		next(w, r)
	}
}

func servePage(w http.ResponseWriter, r *http.Request) {
	if contentType, ok := contentTypes[path.Ext(r.URL.Path)]; ok {
		w.Header().Set("Content-Type", contentType)
	}
	http.ServeFileFS(w, r, web, path.Join("web", r.URL.Path))
}

// serveAbout tells the page what to offer before it connects.
func (s *Server) serveAbout(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{ // it fails only if the client has gone
		"token": s.options.Token != "", "spectators": s.options.Spectators, "inspector": s.options.InspectorURL,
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
	case !s.knownAs(r.Host):
		return unknownHost
	}
	return ""
}

// knownAs guards against DNS rebinding, in which a stranger's domain comes to
// mean this machine. It ignores the port, which a container's mapping changes.
func (s *Server) knownAs(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	_, notAnAddress := netip.ParseAddr(name)
	local := !strings.Contains(name, ".") || strings.HasSuffix(name, ".localhost") || strings.HasSuffix(name, ".local")
	return notAnAddress == nil || local || s.listed(name) || s.options.Token != ""
}

func (s *Server) listed(name string) bool {
	return name != "" && slices.ContainsFunc(s.options.Hosts, func(host string) bool {
		return strings.EqualFold((&url.URL{Host: host}).Hostname(), name)
	})
}
