package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/load/fleet"
)

const (
	// MaxBots is the most that one process runs.
	MaxBots = 100_000

	maxStages = 100
)

// Stages are written as "30s:200,2m:200".
type Stages fleet.Stages

// spaceAfterStage matches where only a space separates two stages.
var spaceAfterStage = regexp.MustCompile(`(:\s*\d+) +`)

// UnmarshalText reads stages separated by commas, semicolons, spaces or line ends.
func (s *Stages) UnmarshalText(text []byte) error {
	list := spaceAfterStage.ReplaceAllString(trailingComment.ReplaceAllString(string(text), ""), "$1,")
	var stages fleet.Stages
	for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(",;\n", r) }) {
		if entry = trim(entry); entry == "" {
			continue
		}
		stage, err := parseStage(entry)
		if err != nil {
			return fmt.Errorf("stage %d, %s: %w", len(stages)+1, textfile.Quote(entry), err)
		}
		stages = append(stages, stage)
	}
	switch length := stages.Length(); {
	case len(stages) > maxStages:
		return fmt.Errorf("there can be at most %d stages", maxStages)
	case length <= 0 || length > maxDuration || stages.Peak() == 0:
		return errors.New("the stages must have some bots and take some time, under ten years, as in 30s:200,2m:200")
	}
	*s = Stages(stages)
	return nil
}

func parseStage(text string) (stage fleet.Stage, err error) {
	length, target, found := strings.Cut(text, ":")
	if !found {
		return stage, errors.New("write a time and a number of bots, such as 30s:200")
	}
	if stage.Length, err = parseDuration(length); err != nil {
		return stage, fmt.Errorf("its length %w", err)
	}
	if stage.Target, err = parseInt(target); err != nil || stage.Target < 0 || stage.Target > MaxBots {
		return stage, fmt.Errorf("its bots must be a whole number from 0 to %d", MaxBots)
	}
	return stage, nil
}

// Session is written as "90s" or "1m..5m".
type Session fleet.Session

// UnmarshalText reads a time, or a range of times.
func (s *Session) UnmarshalText(text []byte) error {
	from, to, isRange := strings.Cut(string(text), "..")
	if !isRange {
		to = from
	}
	shortest, fromErr := parseDuration(from)
	longest, toErr := parseDuration(to)
	switch {
	case fromErr != nil || toErr != nil || shortest <= 0:
		return errors.New("must be a time above 0 such as 90s, or a range such as 1m..5m")
	case longest < shortest:
		return errors.New("the shorter time comes first, as in 1m..5m")
	}
	*s = Session{shortest, longest}
	return nil
}

// Moment is a point in time. The zero value is none.
type Moment struct{ time.Time }

// UnmarshalText reads RFC 3339, also with a space for its T, or Unix seconds.
func (m *Moment) UnmarshalText(text []byte) (err error) {
	written := strings.ToUpper(trim(trailingComment.ReplaceAllString(string(text), "")))
	if seconds, err := strconv.ParseUint(written, 10, 32); err == nil && len(written) == len("1800000000") {
		m.Time = time.Unix(int64(seconds), 0)
		return nil
	}
	if m.Time, err = time.Parse(time.RFC3339, strings.Replace(written, " ", "T", 1)); err != nil {
		return errors.New("must be a date and time with its zone, such as 2027-01-05T10:00:00Z, or Unix seconds")
	}
	return nil
}

// Delay is a length of time that may be 0, or not set.
type Delay struct {
	Set    bool
	Length time.Duration
}

// UnmarshalText reads a duration.
func (d *Delay) UnmarshalText(text []byte) error {
	length, err := parseDuration(string(text))
	*d = Delay{err == nil, length}
	return err
}

// Size returns the most bots that the settings want at once. For arrivals
// without a count, that is on a server that lets each in at once.
func (b *Bots) Size() int {
	arriving := int(min(math.Ceil(b.Arrivals*b.Session.Longest.Seconds()), MaxBots))
	return cmp.Or(b.Fill, fleet.Stages(b.Stages).Peak(), b.Count, arriving, b.DefaultCount)
}

// Length returns how long the run lasts, or 0 if that is until it is stopped.
func (b *Bots) Length() time.Duration {
	stages := fleet.Stages(b.Stages).Length()
	if stages > 0 && b.Duration > 0 {
		return min(stages, b.Duration)
	}
	return cmp.Or(stages, b.Duration)
}

// Contradictions returns an error for each setting that cannot hold with another,
// or at this time.
func (b *Bots) Contradictions(now time.Time) error {
	var problems []error
	refuse := func(wrong bool, format string, values ...any) {
		if wrong {
			problems = append(problems, fmt.Errorf(format, values...))
		}
	}
	const both = "%s and %s are both set; keep one"
	refuse(b.Stages != nil && b.Fill > 0, both, "BOT_STAGES", "BOT_FILL")
	refuse(b.Arrivals > 0 && b.Fill > 0, both, "BOT_ARRIVALS", "BOT_FILL")
	refuse(b.Arrivals > 0 && b.Stages != nil, both, "BOT_ARRIVALS", "BOT_STAGES")
	refuse(b.Name != "" && b.NamesFile != "", both, "BOT_NAME", "BOT_NAMES_FILE")
	refuse(b.HTTPToken != "" && b.HTTPTokenFile != "", both, "BOT_HTTP_TOKEN", "BOT_HTTP_TOKEN_FILE")
	refuse(b.Arrivals > 0 && b.Session == Session{}, "BOT_ARRIVALS needs BOT_SESSION, which says how long each newcomer stays")
	refuse(b.AbortAfter.Set && len(b.Thresholds.UpperLimits()) == 0,
		"BOT_ABORT_AFTER needs an upper limit in BOT_THRESHOLDS, such as latency_p99<250ms")
	end := b.StartAt.Add(b.Length())
	refuse(!b.StartAt.IsZero() && b.Length() > 0 && !now.Before(end),
		"BOT_START_AT: a run of %v from then ended at %s, and it is now %s", b.Length(), end.UTC().Format(time.RFC3339), now.UTC().Format(time.RFC3339))
	return errors.Join(problems...)
}
