//go:build e2e

package deploy

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

type service struct {
	Command       []string
	Environment   map[string]*string
	Healthcheck   struct{ Test []string }
	Scale         *int
	ContainerName string                             `json:"container_name"`
	DependsOn     map[string]struct{ Required bool } `json:"depends_on"`
	Ports         []struct {
		HostIP    string `json:"host_ip"`
		Published string
		Target    int
	}
	Networks map[string]struct{ Aliases []string }
	Volumes  []struct{ Type, Source, Target string }
}

// env returns the variables that the container would get.
func (s service) env() map[string]string {
	env := map[string]string{}
	for name, value := range s.Environment {
		if value != nil {
			env[name] = strings.ReplaceAll(*value, "$$", "$") // `config` writes them escaped
		}
	}
	return env
}

// checkout copies the Compose files to a folder of their own, so that a
// developer's .env plays no part.
func checkout(t *testing.T) (folder string) {
	t.Helper()
	folder = t.TempDir()
	for _, file := range []string{"docker-compose.yml", "docker-compose.bots.yml"} {
		write(t, filepath.Join(folder, file), read(t, filepath.Join(root, file)))
	}
	for _, mounted := range []string{"configs", "deploy"} {
		source, _ := filepath.Abs(filepath.Join(root, mounted))
		if err := os.Symlink(source, filepath.Join(folder, mounted)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// resolve returns the services of a project as Compose sees them. An empty dotEnv is no file.
func resolve(t *testing.T, project, dotEnv string, shell ...string) map[string]service {
	t.Helper()
	if dotEnv != "" {
		write(t, filepath.Join(project, ".env"), dotEnv)
	}
	text := output(t, project, append(shell, "HOME="+project), sharedtest.Tool(t, "docker-compose"), "config", "--format", "json")
	return decode[struct{ Services map[string]service }](t, text).Services
}

func compose(t *testing.T, dotEnv string, shell ...string) map[string]service {
	t.Helper()
	return resolve(t, checkout(t), dotEnv, shell...)
}

func TestE2EAGameProjectTakesInTwoKindsOfBots(t *testing.T) {
	project := t.TempDir()
	if err := os.Symlink(checkout(t), filepath.Join(project, "squadmate")); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(project, "compose.yaml"), find(t, "docs/deploy.md", "(?s)^```yaml\n(.*?)```"))
	services := resolve(t, project, "BOT_SERVER_URL=ws://game:7000/ws\nBOT_FILL=8\nSQUADMATE_REPLICAS=3\n")
	if names := slices.Sorted(maps.Keys(services)); !slices.Equal(names, []string{"bot", "game", "medic", "prometheus"}) {
		t.Fatalf("services: %v", names)
	}
	bot, medic := services["bot"], services["medic"]
	if bot.env()["BOT_FILL"] != "8" || *bot.Scale != 3 || medic.env()["BOT_FILL"] != "0" || medic.env()["BOT_SERVER_URL"] != "ws://game:7000/ws" {
		t.Errorf("the bots get %v, and the medics %v", bot.env(), medic.env())
	}
	wanted := decode[prometheusConfig](t, read(t, "prometheus.yml")).Jobs[0].Discovery[0]
	if !slices.Equal(medic.Networks["default"].Aliases, wanted.Names) || medic.env()["BOT_HTTP_ADDR"] != fmt.Sprint(":", wanted.Port) {
		t.Errorf("Prometheus looks for %+v, and would not find %+v", wanted, medic)
	}
}

func TestE2EEditingTheBotsLeavesTheArenaAlone(t *testing.T) {
	project := checkout(t)
	before, after := resolve(t, project, "BOT_COUNT=5\n"), resolve(t, project, "BOT_COUNT=6\nBOT_BRAIN=medic\n")
	if !reflect.DeepEqual(before["arena"], after["arena"]) || after["bot"].env()["BOT_COUNT"] != "6" {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestE2EComposeAsShippedIsBotsAndAnArena(t *testing.T) {
	services := compose(t, "")
	if names := slices.Sorted(maps.Keys(services)); !slices.Equal(names, []string{"arena", "bot"}) {
		t.Errorf("services: %v", names)
	}
	if port := services["arena"].Ports[0]; port.Published != "8080" || port.Target != 8080 {
		t.Errorf("the arena is published as %+v", port)
	}
	// On loopback the arena lets spectators in unasked; in a container it must be told.
	if got := services["arena"].env()["ARENA_SPECTATORS"]; got != "on" {
		t.Errorf("ARENA_SPECTATORS is %q", got)
	}
	if bot := services["bot"]; bot.ContainerName != "" || bot.Ports[0].Published != "" {
		t.Errorf("replicas would share a name or a port: %+v", bot)
	}
	if copied := compose(t, read(t, root+"/.env.example")); !maps.Equal(copied["bot"].env(), services["bot"].env()) {
		t.Errorf("an unedited copy of .env.example changes the bots: %v", copied["bot"].env())
	}
}

func TestE2EEveryServiceIsOnLoopbackWithAHealthCheckAndItsFiles(t *testing.T) {
	services := compose(t, "", "COMPOSE_PROFILES=monitoring")
	if len(services) != 4 {
		t.Errorf("%d services, want 4", len(services))
	}
	for name, s := range services {
		if len(s.Healthcheck.Test) == 0 {
			t.Errorf("%s has no health check", name)
		}
		for _, port := range s.Ports {
			if port.HostIP != "127.0.0.1" {
				t.Errorf("%s publishes on %q", name, port.HostIP)
			}
		}
		for _, volume := range s.Volumes {
			if _, err := os.Stat(volume.Source); volume.Type == "bind" && err != nil {
				t.Errorf("%s mounts what is not there: %v", name, err)
			}
		}
	}
}

func TestE2EEverySettingPassesThroughCompose(t *testing.T) {
	var assignments []string
	for _, row := range regexp.MustCompile("(?m)^\\| `((?:BOT|ARENA)_\\w+)`").FindAllStringSubmatch(read(t, root+"/docs/settings.md"), -1) {
		if row[1] != "ARENA_ADDR" { // the container's own port
			assignments = append(assignments, row[1]+"=my "+row[1])
		}
	}
	if len(assignments) < 30 {
		t.Fatalf("only %d settings were found in docs/settings.md", len(assignments))
	}
	for source, services := range map[string]map[string]service{
		"the shell":                 compose(t, "", assignments...),
		"a .env written on Windows": compose(t, "\ufeff"+strings.Join(assignments, "\r\n")+"\r\n"),
	} {
		for _, assignment := range assignments {
			name, want, _ := strings.Cut(assignment, "=")
			owner, _, _ := strings.Cut(strings.ToLower(name), "_")
			if got := services[owner].env()[name]; got != want {
				t.Errorf("%s from %s reaches the %s as %q", name, source, owner, got)
			}
		}
	}
}

func TestE2EComposePointsAtAnotherServerWithoutTheArena(t *testing.T) {
	services := compose(t, "BOT_SERVER_URL=wss://game.example/ws\nSQUADMATE_ARENAS=0\nBOT_TOKEN='pa$word'\n")
	bot := services["bot"]
	if scale := services["arena"].Scale; scale == nil || *scale != 0 || bot.DependsOn["arena"].Required {
		t.Errorf("the arena would still be started or waited for: %+v", services)
	}
	if env := bot.env(); env["BOT_SERVER_URL"] != "wss://game.example/ws" || env["BOT_TOKEN"] != "pa$word" {
		t.Errorf("the bots get %v", env)
	}
}

func TestE2EAMisspeltSettingInDotEnvIsReported(t *testing.T) {
	bot := start(t, t.TempDir(), compose(t, "BOT_CUONT=9\n")["bot"].env(), botBinary(t), "check")
	if err := bot.wait(); err == nil || !strings.Contains(bot.log.String(), "did you mean BOT_COUNT") {
		t.Errorf("bot check: %v\n%s", err, &bot.log)
	}
}

func TestE2EEveryLineOfTheExampleEnvFileIsValid(t *testing.T) {
	dotEnv := regexp.MustCompile(`(?m)^#([A-Z])`).ReplaceAllString(read(t, root+"/.env.example"), "$1")
	bot := compose(t, dotEnv)["bot"]
	env := bot.env()
	env["ARENA_MAP"] = replace(t, env["ARENA_MAP"], bot.Volumes[0].Target, bot.Volumes[0].Source)
	output(t, t.TempDir(), entries(env), botBinary(t), "check")
	output(t, t.TempDir(), entries(env), botBinary(t), "check", env["ARENA_MAP"])

	file := read(t, root+"/docker-compose.yml") + read(t, root+"/docker-compose.bots.yml")
	for _, name := range regexp.MustCompile(`SQUADMATE_\w+`).FindAllString(file+dotEnv, -1) {
		if !strings.Contains(file, "${"+name+":") || !strings.Contains(dotEnv, "\n"+name+"=") {
			t.Errorf("%s is not in both a Compose file and .env.example", name)
		}
	}
}
