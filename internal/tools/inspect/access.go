package inspect

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// Access says who may use the inspector. Its zero value lets nobody in.
type Access struct {
	token    string
	loopback bool
}

// NewAccess returns the rule for a listener's address. With a token, every
// request must carry it. Without one, the address must be on loopback.
func NewAccess(address net.Addr, token string) Access {
	tcp, ok := address.(*net.TCPAddr)
	return Access{token, ok && tcp.IP.IsLoopback()}
}

// Possible reports whether anybody can get in.
func (a Access) Possible() bool { return a.loopback || a.token != "" }

// authorise reports whether a request is allowed. If not, it has written the refusal.
func (a Access) authorise(w http.ResponseWriter, r *http.Request) bool {
	switch {
	case !a.Possible():
		http.Error(w, "the inspector is off: BOT_HTTP_ADDR is not a loopback address, so it needs BOT_HTTP_TOKEN", http.StatusForbidden)
	case a.token == "" && !isLoopbackHost(r.Host):
		http.Error(w, "the inspector answers only as localhost or a loopback address; set BOT_HTTP_TOKEN to use another name", http.StatusForbidden)
	case a.token != "" && !hasToken(r, a.token):
		w.Header().Set("WWW-Authenticate", `Basic realm="Squadmate inspector", charset="UTF-8"`)
		http.Error(w, "give BOT_HTTP_TOKEN as the password, with any user name, or as a bearer token", http.StatusUnauthorized)
	case r.Header.Get("Sec-Fetch-Site") == "cross-site" && r.Header.Get("Sec-Fetch-Mode") != "navigate":
		http.Error(w, "another site may link to the inspector, but not load from it", http.StatusForbidden)
	default:
		return true
	}
	return false
}

// isLoopbackHost guards against DNS rebinding, in which another site's domain
// is made to resolve to this machine. It ignores the port, which a tunnel changes.
func isLoopbackHost(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	address, err := netip.ParseAddr(name)
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || err == nil && address.IsLoopback()
}

func hasToken(r *http.Request, token string) bool {
	_, given, _ := r.BasicAuth()
	if scheme, rest, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = rest
	}
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token)) // equal lengths, for a constant-time comparison
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}
