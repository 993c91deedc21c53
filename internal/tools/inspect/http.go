package inspect

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

//go:embed web
var web embed.FS

const (
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

	maxListed = 200
	// writePatience is how long a browser may take to read an answer.
	writePatience = 30 * time.Second
)

// Windows takes these from its registry, where they are often wrong, and a browser refuses a module of the wrong type.
var contentTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

var errNoSuchBot = errors.New("there is no such bot; it may have left")

// source is the running bots, or a recording.
type source interface {
	// list returns the bots whose name or brain contains match.
	list(match string) roll
	find(id int) (subject, bool)
}

// subject is one bot of a source. Only a recording heeds the step.
type subject interface {
	dossier() dossier
	frame(ctx context.Context, v view, step int) (*frame, error)
}

// roll is the list of bots.
type roll struct {
	Bots     []summary `json:"bots"` // the first maxListed
	Matching int       `json:"matching"`
	Total    int       `json:"total"`
}

// queryError is a request's own fault.
type queryError struct{ error }

func newHandler(bots source, access Access) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", servePage)
	mux.Handle("GET /api/bots", answer(func(r *http.Request) (any, error) { return bots.list(r.URL.Query().Get("match")), nil }))
	mux.Handle("GET /api/bots/{id}", about(bots, func(_ *http.Request, bot subject) (any, error) { return bot.dossier(), nil }))
	mux.Handle("GET /api/bots/{id}/frame", about(bots, func(r *http.Request, bot subject) (any, error) {
		v, step, err := parseQuery(r.URL.Query())
		if err != nil {
			return nil, queryError{err}
		}
		return bot.frame(r.Context(), v, step)
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		if access.admits(w, r) {
			mux.ServeHTTP(w, r)
		}
	})
}

func servePage(w http.ResponseWriter, r *http.Request) {
	if contentType, ok := contentTypes[path.Ext(r.URL.Path)]; ok {
		w.Header().Set("Content-Type", contentType)
	}
	http.ServeFileFS(w, r, web, path.Join("web", r.URL.Path))
}

// about answers for the bot that the path names.
func about(bots source, get func(*http.Request, subject) (any, error)) http.Handler {
	return answer(func(r *http.Request) (any, error) {
		id, err := strconv.Atoi(r.PathValue("id"))
		if bot, ok := bots.find(id); ok && err == nil {
			return get(r, bot)
		}
		return nil, errNoSuchBot
	})
}

// answer sends what get returns as JSON, or its error as text.
func answer(get func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := get(r)
		_, badQuery := errors.AsType[queryError](err)
		switch {
		case errors.Is(err, errNoSuchBot):
			http.Error(w, err.Error(), http.StatusNotFound)
		case badQuery:
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writePatience)) // not every writer has deadlines
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(value) // it fails only if the client has gone
		}
	}
}

func parseQuery(query url.Values) (v view, step int, err error) {
	const most = 1e9
	number := func(key string, least float64) float64 {
		if !query.Has(key) {
			return 0
		}
		n, parseErr := strconv.ParseFloat(query.Get(key), 64)
		if parseErr != nil || !(n >= least && n <= most) {
			err = fmt.Errorf("%s must be a number from %.0f to %.0f", key, least, most)
			return 0
		}
		return n
	}
	v = view{span: number("span", 0), layer: query.Get("layer")}
	if query.Has("x") || query.Has("y") {
		v.centre = protocol.Some(grid.Vec{X: number("x", -most), Y: number("y", -most)})
	}
	if v.layer != "" && layers[v.layer] == nil {
		return v, 0, fmt.Errorf("layer must be one of %s", strings.Join(slices.Sorted(maps.Keys(layers)), ", "))
	}
	step = int(math.Round(number("step", 0)))
	return v, step, err
}
