package config

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table in docs/settings.md")

type everything struct {
	Bots
	Logging
	Arena
}

func parse(entries ...string) (all everything, err error) {
	err = NewEnvironment(entries).Parse(&all.Bots, &all.Logging, &all.Arena)
	return all, err
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	duration := func(s everything) any { return s.Duration }
	stages := func(s everything) any { return s.Stages }
	server := func(s everything) any { return s.ServerURL.URL() }
	headers := func(s everything) any { return s.Headers.Header() }
	for _, c := range []struct {
		entry string
		field func(everything) any
		want  string
	}{
		{"BOT_COUNT=", func(s everything) any { return s.Size() }, "1"},
		{"BOT_COUNT= \"12\"\r", func(s everything) any { return s.Count }, "12"},
		{"bot_count=1,000 # many", func(s everything) any { return s.Count }, "1000"},
		{"BOT_FILL=Off", func(s everything) any { return s.Fill }, "0"},
		{"BOT_NAME=“Сидор #1”", func(s everything) any { return s.Name }, "Сидор #1"},
		{"BOT_CODEC='JSON'", func(s everything) any { return s.Codec }, "json"},
		{"BOT_LOG_LEVEL=Warning", func(s everything) any { return s.Level }, "warn"},
		{"BOT_RAMP=0.5/s", func(s everything) any { return s.Ramp }, "0.5"},
		{"BOT_SEED=3000000000", func(s everything) any { return s.Bots.Seed.OrRandom() }, "3000000000"},
		{"BOT_SEED=0", func(s everything) any { return s.Bots.Seed.OrRandom() }, "0"},
		{"BOT_TOKEN=pa$WORD", func(s everything) any { return string(s.Bots.Token) }, "pa$WORD"},
		{"BOT_DURATION=30", duration, "30s"},
		{"BOT_DURATION=30 S", duration, "30s"},
		{"BOT_DURATION=1.5 minutes", duration, "1m30s"},
		{"BOT_DURATION=1d 2h 500ms", duration, "26h0m0.5s"},
		{"BOT_STAGES= 30 : 200, 2 m:1000;\r\n1m:0,", stages, "[{30s 200} {2m0s 1000} {1m0s 0}]"},
		{"BOT_STAGES=30s:200 0:10 1m:10 # a spike", stages, "[{30s 200} {0s 10} {1m0s 10}]"},
		{"BOT_SESSION=90", func(s everything) any { return s.Session }, "{1m30s 1m30s}"},
		{"BOT_SESSION=1m .. 5 min", func(s everything) any { return s.Session }, "{1m0s 5m0s}"},
		{"BOT_START_AT=2027-01-05 11:00:00+01:00", func(s everything) any { return s.StartAt.Unix() }, "1799143200"},
		{"BOT_START_AT=1799143200", func(s everything) any { return s.StartAt.Unix() }, "1799143200"},
		{"BOT_ABORT_AFTER=0", func(s everything) any { return s.AbortAfter }, "{true 0s}"},
		{"BOT_SHARE=2 / 4", func(s everything) any { return s.Share }, "2/4"},
		{"BOT_SERVER_URL=localhost:9", server, "ws://localhost:9"},
		{"BOT_SERVER_URL=9", server, "ws://127.0.0.1:9"},
		{"BOT_PAIR=False", func(s everything) any { return s.Pair }, "off"},
		{"BOT_PAIR=yes", func(s everything) any { return s.Pair }, "auto"},
		{"BOT_PAIR=Kim", func(s everything) any { return s.Pair }, "Kim"},
		{"BOT_SERVER_URL=[::1]:9/ws?to=a://b", server, "ws://[::1]:9/ws?to=a://b"},
		{"BOT_SERVER_URL=HTTPS://game.example/Play#top", server, "wss://game.example/Play"},
		{"BOT_SERVER_URL=TCP://game.example:7", server, "tcp://game.example:7"},
		{"BOT_HEADERS=authorization: Bearer a=, X-Tags: a, b", headers, "map[Authorization:[Bearer a=] X-Tags:[a, b]]"},
		{"BOT_HEADERS=Cookie: a=1; b=2; Origin: https://a, https://b", headers, "map[Cookie:[a=1; b=2] Origin:[https://a, https://b]]"},
		{"BOT_HEADERS=A=1,B=x:y", headers, "map[A:[1] B:[x:y]]"},
		{"BOT_HEADERS=A: 1\r\nB: 2", headers, "map[A:[1] B:[2]]"},
		{"BOT_HTTP_ADDR=9090", func(s everything) any { return s.HTTPAddr }, "127.0.0.1:9090"},
		{"BOT_HTTP_ADDR=OFF", func(s everything) any { return s.HTTPAddr }, ""},
		{"ARENA_ADDR=:1", func(s everything) any { return fmt.Sprint(s.Addr.IsLoopback(), " ", s.Addr.Local()) }, "false 127.0.0.1:1"},
		{"ARENA_ADDR=http://LocalHost:1/", func(s everything) any { return s.Addr.IsLoopback() }, "true"},
		{"ARENA_SEND_MAP=No", func(s everything) any { return s.SendMap.Or(true) }, "false"},
		{"ARENA_SPECTATORS=yes", func(s everything) any { return s.Spectators.Or(false) }, "true"},
	} {
		all, err := parse(c.entry)
		if got := fmt.Sprint(c.field(all)); err != nil || got != c.want {
			t.Errorf("%q: got %s, %v; want %s", c.entry, got, err, c.want)
		}
	}
}

var badValues = [][2]string{
	{"BOT_COUNT=-1", "from 1 to 100000"},
	{"BOT_COUNT=99999999999999999999", "from 1 to 100000"},
	{"BOT_COUNT=1,5", "whole number"},
	{"BOT_FILL=many", "whole number"},
	{"BOT_RAMP=0,5", "a point for decimals"},
	{"BOT_RAMP=NaN", "a number"},
	{"BOT_RAMP=0", "from 0.001"},
	{"BOT_DURATION=soon", "such as 30"},
	{"BOT_DURATION=-5s", "such as 30"},
	{"BOT_DURATION=1h30", "such as 30"},
	{"BOT_DURATION=999999999999d", "ten years"},
	{"BOT_STAGES=30s:200,1m", "stage 2"},
	{"BOT_STAGES=30s:-1", "from 0 to 100000"},
	{"BOT_STAGES=30s:0", "some bots"},
	{"BOT_SESSION=5m..1m", "shorter time comes first"},
	{"BOT_START_AT=2027-01-05T10:00:00", "zone"},
	{"BOT_SHARE=4/4", "0/4 to 3/4"},
	{"BOT_SHARE=$(JOB_COMPLETION_INDEX)/4", "such as 0/4"},
	{"BOT_CODEC=jsno", `"json"`},
	{"BOT_NAME=" + strings.Repeat("n", 49), "48 bytes"},
	{"BOT_TEAM=a\nb", "one line"},
	{"BOT_SEED=1.5", "whole number"},
	{"BOT_SERVER_URL=ws://", "game.example:8080"},
	{"BOT_SERVER_URL=host:99999", "65535"},
	{"BOT_HEADERS=Upgrade: h2", "Upgrade"},
	{"BOT_BRAIN=soldier:lots", "soldier:3"},
	{"BOT_THRESHOLDS=latency_p99<100", "100ms"},
	{"BOT_HTTP_ADDR=localhost", "host:port"},
	{"BOT_LOG_FORMAT=xml", "text"},
	{"ARENA_SEND_MAP=maybe", "on or off"},
	{"BOT_CUONT=1", "did you mean BOT_COUNT?"},
	{"BOT_URL=x", "did you mean BOT_SERVER_URL?"},
	{"BOT_HOST=game.example", "did you mean BOT_SERVER_URL?"},
	{"BOT_PORT=7000", "did you mean BOT_SERVER_URL?"},
	{"ARENA_PORT=7000", "did you mean ARENA_ADDR?"},
	{"ARENA_SEAT=4", "did you mean ARENA_SEATS?"},
}

func TestABadValueNamesItsVariableAndWhatIsValid(t *testing.T) {
	for _, c := range badValues {
		name, _, _ := strings.Cut(c[0], "=")
		if _, err := parse(c[0]); err == nil || !strings.HasPrefix(err.Error(), name) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestAllWrongSettingsAreNamedAtOnce(t *testing.T) {
	var entries []string
	for _, c := range badValues {
		entries = append(entries, c[0])
	}
	_, err := parse(entries...)
	for name := range NewEnvironment(entries) {
		if !strings.Contains(err.Error(), name) {
			t.Errorf("no %s in:\n%v", name, err)
		}
	}
}

func TestVariablesOfOtherProgramsAreNoError(t *testing.T) {
	entries := []string{"BOT_PORT=tcp://10.0.0.1:9", "ARENA_SERVICE_HOST=a", "ARENA_PORT_8080_TCP_ADDR=a", "BOT_DIFFICULTY=3", "BOTTLE=1"}
	_, err := parse(entries...)
	if unknown := NewEnvironment(entries).Unknown(); err != nil || !slices.Equal(unknown, []string{"BOT_DIFFICULTY"}) {
		t.Errorf("got %v and %v", err, unknown)
	}
}

func TestTheDocsHaveTheTable(t *testing.T) {
	const path, begin, end = "../../../docs/settings.md", "<!-- begin table -->\n", "<!-- end table -->\n"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), begin)
	table, after, _ := strings.Cut(rest, end)
	if *update {
		err = os.WriteFile(path, []byte(before+begin+Table()+end+after), 0o644)
	} else if table != Table() {
		t.Error("docs/settings.md is out of date; run: go test ./internal/app/config -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func FuzzSettings(f *testing.F) {
	for i, c := range badValues {
		_, value, _ := strings.Cut(c[0], "=")
		f.Add(uint8(i), value)
	}
	variables := allVariables()
	f.Fuzz(func(t *testing.T, which uint8, value string) {
		name := variables[int(which)%len(variables)].name()
		if _, err := parse(name + "=" + value); err != nil && !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s=%q: the error is %v", name, value, err)
		}
	})
}
