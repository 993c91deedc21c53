package config

import (
	"errors"
	"math"
	"math/rand/v2"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// bare returns a number or word in lower case, without spaces or a comment.
func bare(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(trailingComment.ReplaceAllString(text, "")), ""))
}

func parseWords(text string) []string {
	return strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(strings.ToLower(text)))
}

var thousands = regexp.MustCompile(`^[1-9]\d{0,2}([,_]\d{3})+$`)

func parseInt(text string) (int, error) {
	if text = bare(text); thousands.MatchString(text) {
		text = strings.NewReplacer(",", "", "_", "").Replace(text)
	}
	number, err := strconv.Atoi(text)
	if err != nil && !errors.Is(err, strconv.ErrRange) { // the range check has the better words for that
		return 0, errors.New("must be a whole number, such as 10")
	}
	return number, nil
}

// parseRate reads a number of things a second.
func parseRate(text string) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSuffix(bare(text), "/s"), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, errors.New("must be a number such as 50 or 0.5, with a point for decimals and no comma")
	}
	return number, nil
}

const maxDuration = 10 * 365 * 24 * time.Hour

var (
	durationTerm  = regexp.MustCompile(`^(\d*\.?\d+)([a-z]*)`)
	durationUnits = map[time.Duration]*regexp.Regexp{
		time.Millisecond:   regexp.MustCompile(`^ms$`),
		time.Second:        regexp.MustCompile(`^(s|secs?|seconds?)$`),
		time.Minute:        regexp.MustCompile(`^(m|mins?|minutes?)$`),
		time.Hour:          regexp.MustCompile(`^(h|hrs?|hours?)$`),
		24 * time.Hour:     regexp.MustCompile(`^(d|days?)$`),
		7 * 24 * time.Hour: regexp.MustCompile(`^(w|weeks?)$`),
	}
	errDuration = errors.New("must be a time such as 30, 30s, 1.5m, 1h30m or 7d, and under ten years")
)

// parseDuration reads a bare number as seconds, and knows days and weeks.
func parseDuration(text string) (time.Duration, error) {
	text = bare(text)
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	var total float64
	for text != "" {
		term := durationTerm.FindStringSubmatch(text)
		if term == nil {
			return 0, errDuration
		}
		number, _ := strconv.ParseFloat(term[1], 64)
		unit := durationUnit(term[2])
		total += number * float64(unit)
		if unit == 0 || total > float64(maxDuration) {
			return 0, errDuration
		}
		text = text[len(term[0]):]
	}
	return time.Duration(math.Round(total)), nil
}

func durationUnit(word string) time.Duration {
	for unit, spellings := range durationUnits {
		if spellings.MatchString(word) {
			return unit
		}
	}
	return 0
}

// Switch is on, off or not set.
type Switch struct{ set, on bool }

// UnmarshalText reads on, off, yes, no, true, false, 1 or 0.
func (s *Switch) UnmarshalText(text []byte) error {
	switch bare(string(text)) {
	case "on", "yes", "y", "true", "1":
		*s = Switch{set: true, on: true}
	case "off", "no", "n", "false", "0":
		*s = Switch{set: true}
	default:
		return errors.New("must be on or off")
	}
	return nil
}

// IsSet reports whether s was given a value.
func (s Switch) IsSet() bool { return s.set }

// Or returns whether s is on, or fallback if it is not set.
func (s Switch) Or(fallback bool) bool { return s.on || !s.set && fallback }

// Seed is a seed that may be left to chance.
type Seed struct {
	set   bool
	value uint64
}

// UnmarshalText reads a whole number, or the word random.
func (s *Seed) UnmarshalText(text []byte) error {
	word := bare(string(text))
	if word == "random" {
		*s = Seed{}
		return nil
	}
	value, err := strconv.ParseUint(word, 10, 64)
	if signed, signedErr := strconv.ParseInt(word, 10, 64); err != nil && signedErr == nil {
		value, err = uint64(signed), nil
	}
	if err != nil {
		return errors.New("must be a whole number that fits 64 bits, or random")
	}
	*s = Seed{true, value}
	return nil
}

// OrRandom returns the seed, or else a random one that is short enough to type.
func (s Seed) OrRandom() uint64 {
	if s.set {
		return s.value
	}
	return rand.Uint64N(1e12)
}

// Path is the name of a file. It may start with ~, which only a shell expands.
type Path string

// UnmarshalText reads a path.
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path(textfile.ExpandHome(string(text)))
	return nil
}

// Pair is "off", "auto" or the name of a player.
type Pair string

// UnmarshalText also reads the words of a [Switch], and none.
func (p *Pair) UnmarshalText(text []byte) error {
	var toggle Switch
	isSwitch := len(text) > 1 && toggle.UnmarshalText(text) == nil // one letter or digit may be a name
	switch word := strings.ToLower(string(text)); {
	case word == "auto", isSwitch && toggle.on:
		*p = "auto"
	case word == "none", isSwitch:
		*p = "off"
	default:
		*p = Pair(text)
	}
	return nil
}

// PortOnLoopback gives a bare port the host 127.0.0.1, and returns any other
// address as it is.
func PortOnLoopback(address string) string {
	if address != "" && strings.Trim(address, "0123456789") == "" {
		return "127.0.0.1:" + address
	}
	return address
}

// Address is a host and port to listen on. Port 0 is any free one.
type Address string

// UnmarshalText reads host:port, :port for every interface, or a bare port for
// loopback.
func (a *Address) UnmarshalText(text []byte) error {
	address := PortOnLoopback(strings.TrimSuffix(strings.TrimPrefix(bare(string(text)), "http://"), "/"))
	host, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || strings.ContainsAny(host, "/@") {
		return errors.New("must be host:port or a port, such as 127.0.0.1:8080")
	}
	*a = Address(address)
	return nil
}

// IsLoopback reports whether only this machine can reach the address.
func (a Address) IsLoopback() bool {
	host, _, _ := net.SplitHostPort(string(a))
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// Local returns the host and port by which this machine reaches the address.
func (a Address) Local() string {
	host, port, _ := net.SplitHostPort(string(a))
	if ip, err := netip.ParseAddr(host); host == "" || err == nil && ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port)
}
