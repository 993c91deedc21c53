// Package config declares the settings, which are environment variables, and
// reads them as people type them.
//
// A field's tags are its whole declaration. Parsing, validation, the help text
// and docs/settings.md all come from them:
//
//	env, envDefault  the variable and its default
//	unset            what no value means, for a variable without a default
//	help             its meaning
//	choices          the valid words, matched in any letter case
//	min, max         the range of a number; max alone bounds a string, in bytes
//	secret           its value appears in no error
package config

import (
	"time"

	"github.com/squadmate/squadmate/internal/load/mix"
	"github.com/squadmate/squadmate/internal/load/report"
)

// Bots are the settings of a fleet.
type Bots struct {
	ServerURL    ServerURL `env:"BOT_SERVER_URL" envDefault:"ws://127.0.0.1:8080/ws" secret:"true" help:"The game server. http(s):// and a bare host:port work too. With no path, /ws and then / are tried. For a binding it is the base address."`
	Count        int       `env:"BOT_COUNT" unset:"BOT_DEFAULT_COUNT" min:"1" max:"100000" help:"Bots in this process. With BOT_ARRIVALS, the most at once."`
	DefaultCount int       `env:"BOT_DEFAULT_COUNT" envDefault:"1" min:"1" max:"100000" help:"The bots when BOT_COUNT, BOT_FILL, BOT_STAGES and BOT_ARRIVALS are all unset. It is for a file that others take in, such as a Compose service."`
	Fill         int       `env:"BOT_FILL" unset:"off" min:"0" max:"4096" help:"Keep one room at this many players, in place of BOT_COUNT. Bots make way for people and come back."`
	Name         string    `env:"BOT_NAME" unset:"generated" max:"48" help:"The name of a single bot, or the prefix for several."`
	NamesFile    Path      `env:"BOT_NAMES_FILE" unset:"none" help:"A file with one name on each line, at least a line for each bot."`
	Team         string    `env:"BOT_TEAM" unset:"the server's choice" max:"64" help:"The team to join."`
	Room         string    `env:"BOT_ROOM" unset:"the server's choice" max:"64" help:"The room to join."`

	Token     Secret  `env:"BOT_TOKEN" unset:"none" secret:"true" help:"One token for all bots."`
	TokenFile Path    `env:"BOT_TOKEN_FILE" unset:"none" secret:"true" help:"A file with one token on each line, a line for each bot. A file of one token serves all."`
	Headers   Headers `env:"BOT_HEADERS" unset:"none" secret:"true" help:"Extra HTTP headers, such as 'Authorization: Bearer abc, X-Region: eu'."`
	CAFile    Path    `env:"BOT_CA_FILE" unset:"none" help:"A PEM file of certificate authorities to trust beside the system's."`

	Brain mix.Mix `env:"BOT_BRAIN" envDefault:"soldier" help:"A brain's name, a file, or a mix such as soldier:3,medic:1."`
	Skill string  `env:"BOT_SKILL" envDefault:"normal" help:"easy, normal, hard, expert, a file, or a mix such as easy:2,hard:1."`
	Pair  Pair    `env:"BOT_PAIR" unset:"the brain's" max:"64" help:"Whom a bot accompanies: off, auto, or a player's name."`
	Seed  Seed    `env:"BOT_SEED" unset:"random, logged" help:"A bot's own seed comes from this and its name."`

	Ramp       float64       `env:"BOT_RAMP" envDefault:"50" min:"0.001" max:"100000" help:"First joins a second."`
	Duration   time.Duration `env:"BOT_DURATION" unset:"until stopped" help:"How long to run, such as 30, 30s, 10m or 7d."`
	Stages     Stages        `env:"BOT_STAGES" unset:"off" help:"Times and targets, such as 30s:200,2m:200,1m:0, in place of BOT_COUNT and BOT_RAMP. The bots move evenly from 0 to each target, and the run ends with the last."`
	Session    Session       `env:"BOT_SESSION" unset:"off" help:"How long each bot stays before a new player takes its place, such as 90s or 1m..5m."`
	Arrivals   float64       `env:"BOT_ARRIVALS" unset:"off" min:"0.001" max:"100000" help:"New sessions a second, however slow the server is. It needs BOT_SESSION."`
	StartAt    Moment        `env:"BOT_START_AT" unset:"at once" help:"The moment from which stages and duration count, such as 2027-01-05T10:00:00Z. A process waits for it, or joins in late."`
	AbortAfter Delay         `env:"BOT_ABORT_AFTER" unset:"off" help:"From this time on, a missed upper limit in BOT_THRESHOLDS ends the run at once, as failed."`
	Share      report.Share  `env:"BOT_SHARE" unset:"off" help:"This process's place in a fleet, counted from 0, such as 2/4. It takes its own part of the tokens, names and bot numbers."`

	Codec string `env:"BOT_CODEC" envDefault:"msgpack" choices:"msgpack,json" help:"The encoding of the native protocol."`
	Game  Path   `env:"BOT_GAME" unset:"the native protocol" help:"A game binding, by name or file."`
	Map   Path   `env:"BOT_MAP" unset:"the server's" help:"A map, by name or file, for a game that sends none."`

	HTTPAddr      Address           `env:"BOT_HTTP_ADDR" unset:"off" help:"Where to serve /metrics, /healthz, /readyz and the inspector, such as 127.0.0.1:9090."`
	HTTPToken     Secret            `env:"BOT_HTTP_TOKEN" unset:"none" secret:"true" help:"The inspector's token. Off loopback, the inspector is served only with one."`
	HTTPTokenFile SecretFile        `env:"BOT_HTTP_TOKEN_FILE" unset:"none" secret:"true" help:"A file that holds the inspector's token."`
	RecordDir     Path              `env:"BOT_RECORD_DIR" unset:"off" help:"A folder that gets a recording of each bot."`
	RecordMB      int               `env:"BOT_RECORD_MB" envDefault:"100" min:"1" max:"1000000" help:"The size, in megabytes, at which a bot's recording ends."`
	Report        string            `env:"BOT_REPORT" unset:"off" help:"Where the report goes: a list of .json, .html and .xml (JUnit) files, and - for standard output. {host} in a path keeps replicas apart."`
	Thresholds    report.Thresholds `env:"BOT_THRESHOLDS" unset:"none" help:"Limits that the run must keep to, such as latency_p99<100ms,join_failures<1."`
}

// Logging are the settings of the log, which goes to standard error.
type Logging struct {
	Level  string `env:"BOT_LOG_LEVEL" envDefault:"info" choices:"debug,info,warn,error" help:"The least that is logged. debug adds every join and decision."`
	Format string `env:"BOT_LOG_FORMAT" envDefault:"text" choices:"text,json" help:"The form of log lines."`
}

// Arena are the settings of the bundled game server.
type Arena struct {
	Addr       Address `env:"ARENA_ADDR" envDefault:"127.0.0.1:8080" help:"Where the arena serves its page and, at /ws, its socket."`
	Map        Path    `env:"ARENA_MAP" unset:"the built-in maps in turn" help:"The map, by name or file."`
	Seats      int     `env:"ARENA_SEATS" envDefault:"16" min:"1" max:"64" help:"Players in a room. A quarter of the seats are kept for people."`
	Token      Secret  `env:"ARENA_TOKEN" unset:"none" secret:"true" help:"The token that clients must give."`
	Spectators Switch  `env:"ARENA_SPECTATORS" unset:"on only on loopback" help:"Whether spectators, who see everything, may join."`
	SendMap    Switch  `env:"ARENA_SEND_MAP" envDefault:"on" help:"Whether bots are sent the map, or must learn it."`
	Mode       string  `env:"ARENA_MODE" envDefault:"deathmatch" choices:"deathmatch,ctf,zones" help:"What scores: kills, capturing the flag, or holding zones."`
	Signals    Switch  `env:"ARENA_SIGNALS" unset:"on in every mode but deathmatch" help:"Whether bots' team signals are passed on."`
	Extras     Switch  `env:"ARENA_EXTRAS" envDefault:"off" help:"Whether players also have a magazine, a knife and grenades, and the map a patch of ice."`
	Seed       Seed    `env:"ARENA_SEED" unset:"random, logged" help:"The seed of the arena's random choices."`

	Hosts          []string `env:"ARENA_HOSTS" unset:"none" help:"Domain names by which browsers may come, separated by commas. Addresses and local names always work, and with a token any name does."`
	MaxConnections int      `env:"ARENA_MAX_CONNECTIONS" envDefault:"4096" min:"2" max:"1000000" help:"Open sockets. One address may hold half of them."`
}
