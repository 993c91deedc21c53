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
			Port  int
		} `json:"dns_sd_configs"`
	} `json:"scrape_configs"`
}

func TestE2EPromtoolAcceptsItsFile(t *testing.T) {
	output(t, ".", nil, sharedtest.Tool(t, "promtool"), "check", "config", "prometheus.yml")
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

type dashboard struct {
	Panels []struct {
		Title   string
		Targets []struct{ Expr, LegendFormat string }
	}
}

func TestE2ETheDashboardShowsWhatHappened(t *testing.T) {
	services := compose(t, "COMPOSE_PROFILES=monitoring\nBOT_COUNT=3\n")
	address, targets := freeAddress(t), []string{freeAddress(t), freeAddress(t)}
	arena, prometheus := startArena(t, address), launchPrometheus(t, services["prometheus"], targets)
	var replicas []*process
	for _, target := range targets {
		env := services["bot"].env()
		env["BOT_SERVER_URL"], env["BOT_HTTP_ADDR"] = address, target
		replicas = append(replicas, start(t, t.TempDir(), env, botBinary(t), services["bot"].Command...))
	}
	lines := map[string]string{} // by panel and legend
	for _, panel := range decode[dashboard](t, read(t, "grafana/dashboard.json")).Panels {
		for _, target := range panel.Targets {
			lines[panel.Title+"/"+target.LegendFormat] = strings.NewReplacer("$job", "squadmate", "$__rate_interval", "1m").Replace(target.Expr)
		}
	}
	shows := func(line, comparison string) {
		until(t, line+comparison, func() bool {
			return slices.Equal(query(t, prometheus, "sum("+lines[line]+")"+comparison), []string{"1"})
		})
	}

	shows("Bots playing/bots", " == bool 6")
	shows("Joins and failures so far/joins", " == bool 6")
	shows("Joins and failures so far/disconnected: {{cause}}", " == bool 0")
	arena.stop()
	_ = arena.wait()
	startArena(t, address)
	shows("Joins and failures so far/joins", " == bool 12")
	shows("Joins and failures so far/disconnected: {{cause}}", " == bool 6")
	shows("Joins and failures/disconnected: {{cause}}", " > bool 0")
	for line, expression := range lines {
		needsBinding := strings.Contains(expression, "game_figure")
		until(t, line+" has data", func() bool { return len(query(t, prometheus, expression)) > 0 || needsBinding })
	}
	for _, replica := range replicas {
		replica.stop()
	}
	shows("Bots playing/bots", " == bool 0")
	shows("Bots/playing", " == bool 0")
}
