// Package monitor serves a fleet's health and its metrics, for Prometheus.
package monitor

import (
	"io"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/squadmate/squadmate/internal/load/fleet"
	"github.com/squadmate/squadmate/internal/load/report"
)

const maxScrapesAtOnce = 4

// Fleet is what is monitored.
type Fleet interface {
	Bots() (playing, wanted int)
	Ready() bool
	Tally() (*report.Tally, fleet.Waiting)
}

// Mount adds /metrics, /healthz and /readyz to mux.
func Mount(mux *http.ServeMux, fleet Fleet) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{fleet}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapesAtOnce}))

	// A server's outage is no reason to restart its bots, so health asks only
	// that the fleet answers.
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		fleet.Bots()
		_, _ = io.WriteString(w, "ok\n")
	})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !fleet.Ready() {
			http.Error(w, "no bot is playing", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
}
