// Package webpage serves the pages that are embedded in the program.
package webpage

import (
	"io/fs"
	"net/http"
	"path"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Windows takes these from its registry, where they are often wrong, and a browser refuses a module of the wrong type.
var contentTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

// Handler serves the folder "web" of files.
func Handler(files fs.FS) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if contentType, ok := contentTypes[path.Ext(r.URL.Path)]; ok {
			w.Header().Set("Content-Type", contentType)
		}
		http.ServeFileFS(w, r, files, path.Join("web", r.URL.Path))
	}
}

// SetSecurityHeaders lets a page load only from its own server, and keeps it out of other sites' frames.
func SetSecurityHeaders(header http.Header) {
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
}
