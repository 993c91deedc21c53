//go:build e2e

package deploy

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

type prometheusConfig struct {
	Global struct {
		Interval string `json:"scrape_interval"`
	}
	Jobs []struct {
		Discovery []struct {
			Names []string
			Type  string
			Port  int
		} `json:"dns_sd_configs"`
	} `json:"scrape_configs"`
}

func TestE2EPrometheusLooksUpEveryReplica(t *testing.T) {
	output(t, ".", nil, sharedtest.Tool(t, "promtool"), "check", "config", "prometheus.yml")
	discovery := decode[prometheusConfig](t, read(t, "prometheus.yml")).Jobs[0].Discovery[0]
	listens := compose(t, "")[discovery.Names[0]].env()["BOT_HTTP_ADDR"]
	if discovery.Type != "A" || listens != fmt.Sprint(":", discovery.Port) {
		t.Errorf("Prometheus looks for %+v, and that service listens on %q", discovery, listens)
	}
}

func TestE2EGrafanaIsGivenPrometheusAndTheDashboard(t *testing.T) {
	services := compose(t, "", "COMPOSE_PROFILES=monitoring")
	source := decode[struct {
		Datasources []struct {
			URL      string
			JSONData struct{ TimeInterval string }
		}
	}](t, read(t, "grafana/datasource.yml")).Datasources[0]
	interval := decode[prometheusConfig](t, read(t, "prometheus.yml")).Global.Interval
	if source.URL != fmt.Sprint("http://prometheus:", services["prometheus"].Ports[0].Target) || source.JSONData.TimeInterval != interval {
		t.Errorf("the data source %+v does not match Prometheus", source)
	}

	folder := decode[struct {
		Providers []struct{ Options struct{ Path string } }
	}](t, read(t, "grafana/provider.yml")).Providers[0].Options.Path
	home := services["grafana"].env()["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]
	for _, volume := range services["grafana"].Volumes {
		if volume.Target == home && path.Dir(home) == folder && filepath.Base(volume.Source) == "dashboard.json" {
			return
		}
	}
	t.Errorf("the dashboard is not mounted as %s in %s", home, folder)
}

// launchPrometheus runs the service's command and configuration, with a list
// of targets in place of the look-up that only Compose's DNS can answer.
func launchPrometheus(t *testing.T, s service, targets []string) (address string) {
	t.Helper()
	config := decode[map[string]any](t, read(t, s.Volumes[0].Source))
	for _, job := range config["scrape_configs"].([]any) {
		delete(job.(map[string]any), "dns_sd_configs")
		job.(map[string]any)["static_configs"] = []any{map[string]any{"targets": targets}}
	}
	text, err := yaml.Marshal(config)
	if err != nil {
		t.Fatal(err)
	}
	folder, address := t.TempDir(), freeAddress(t)
	write(t, filepath.Join(folder, "local.yml"), string(text))
	command := replace(t, strings.Join(s.Command, " "), "="+s.Volumes[0].Target, "=local.yml")
	command = replace(t, command, "="+s.Volumes[1].Target, "=data")
	command = replace(t, command, "=:9090", "="+address)
	start(t, folder, nil, sharedtest.Tool(t, "prometheus"), strings.Fields(command)...)
	untilOK(t, "http://"+address+"/-/ready")
	return address
}

// query returns those values of an instant query that are numbers.
func query(t *testing.T, prometheus, expression string) (values []string) {
	t.Helper()
	status, body := get("http://" + prometheus + "/api/v1/query?query=" + url.QueryEscape(expression))
	if status != http.StatusOK {
		t.Fatalf("%s: %d %s", expression, status, body)
	}
	answer := decode[struct {
		Data struct{ Result []struct{ Value [2]any } }
	}](t, body)
	for _, series := range answer.Data.Result {
		if value := fmt.Sprint(series.Value[1]); value != "NaN" {
			values = append(values, value)
		}
	}
	return values
}

func TestE2EEveryDashboardQueryHasDataFromTwoProcesses(t *testing.T) {
	// The slow ramp keeps bots joining between scrapes, which the join times need.
	services := compose(t, "COMPOSE_PROFILES=monitoring\nBOT_COUNT=20\nBOT_RAMP=0.5\n")
	arena, replicas := launchArena(t, services["arena"]), []string{freeAddress(t), freeAddress(t)}
	prometheus := launchPrometheus(t, services["prometheus"], replicas)
	for _, address := range replicas {
		launchReplica(t, services["bot"], arena, address)
	}
	until(t, "bots play in two scraped processes", func() bool {
		return slices.Equal(query(t, prometheus, `count(squadmate_bots_playing{job="squadmate"} > 0)`), []string{"2"})
	})

	dashboard := decode[struct {
		Panels []struct {
			Title   string
			Targets []struct{ Expr string }
		}
	}](t, read(t, "grafana/dashboard.json"))
	variables, queries := strings.NewReplacer("$job", "squadmate", "$__rate_interval", "1m"), 0
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			expression, series := variables.Replace(target.Expr), 1
			if strings.Contains(expression, "process_") {
				series = len(replicas)
			}
			until(t, panel.Title+" has data: "+expression, func() bool { return len(query(t, prometheus, expression)) >= series })
			queries++
		}
	}
	if queries < len(dashboard.Panels) || queries == 0 {
		t.Errorf("%d queries in %d panels", queries, len(dashboard.Panels))
	}
	t.Logf("%d queries in %d panels have data", queries, len(dashboard.Panels))
}
