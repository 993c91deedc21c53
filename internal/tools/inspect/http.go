package inspect

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/webpage"
	"github.com/squadmate/squadmate/protocol"
)

//go:embed web
var web embed.FS

const (
	// processHeader tells one process from the next at the same address, whose ids start again.
	processHeader = "Squadmate-Process"

	maxListed = 200
	// writeTimeout is how long a browser may take to read an answer.
	writeTimeout = 30 * time.Second
)

var errNoSuchBot = errors.New("there is no such bot; it may have left")

// source is the running bots, or a recording.
type source interface {
	// list returns the bots whose name or brain contains match.
	list(match string) botList
	find(id int) (inspectedBot, bool)
}

// inspectedBot is one bot of a source. Only a recording uses the step.
type inspectedBot interface {
	botInfo() botInfo
	frame(ctx context.Context, v view, step int) (*frame, error)
}

// botList is the answer to a search for bots.
type botList struct {
	Bots     []summary `json:"bots"` // the first maxListed
	Matching int       `json:"matching"`
	Total    int       `json:"total"`
}

// queryError is an error in the request, which gets status 400.
type queryError struct{ error }

func newHandler(bots source, access Access) http.Handler {
	process := rand.Text()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", webpage.Handler(web))
	mux.Handle("GET /api/bots", jsonHandler(func(r *http.Request) (any, error) { return bots.list(r.URL.Query().Get("match")), nil }))
	mux.Handle("GET /api/bots/{id}", botHandler(bots, func(_ *http.Request, bot inspectedBot) (any, error) { return bot.botInfo(), nil }))
	mux.Handle("GET /api/bots/{id}/frame", botHandler(bots, func(r *http.Request, bot inspectedBot) (any, error) {
		v, step, err := parseQuery(r.URL.Query())
		if err != nil {
			return nil, queryError{err}
		}
		if replay, ok := bot.(*Replay); ok && r.URL.Query().Has("tick") {
			if step, err = replay.overview.stepOf(r.URL.Query().Get("tick"), r.URL.Query().Get("world")); err != nil {
				return nil, queryError{err}
			}
		}
		return bot.frame(r.Context(), v, step)
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		webpage.SetSecurityHeaders(w.Header())
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set(processHeader, process)
		if access.authorise(w, r) {
			mux.ServeHTTP(w, r)
		}
	})
}

// botHandler serves what get returns for the bot that the path names.
func botHandler(bots source, get func(*http.Request, inspectedBot) (any, error)) http.Handler {
	return jsonHandler(func(r *http.Request) (any, error) {
		id, err := strconv.Atoi(r.PathValue("id"))
		if bot, ok := bots.find(id); ok && err == nil {
			return get(r, bot)
		}
		return nil, errNoSuchBot
	})
}

// jsonHandler sends what get returns as JSON, or its error as text.
func jsonHandler(get func(*http.Request) (any, error)) http.HandlerFunc {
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
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout)) // not every writer has deadlines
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
