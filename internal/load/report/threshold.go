package report

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/files/suggest"
)

// Thresholds are limits on a report's figures, written as
// "latency_p99<100ms,join_failures<1".
type Thresholds []Threshold

// Threshold is one limit.
type Threshold struct {
	text     string
	figure   *figure
	operator string
	limit    float64
}

// Check is the outcome of one threshold.
type Check struct {
	Threshold string `json:"threshold"`
	Found     string `json:"found"`
	Passed    bool   `json:"passed"`
}

var thresholdPattern = regexp.MustCompile(`^(\w+)(<=|>=|<|>|==?)([^<>=]+)$`)

// UnmarshalText reads thresholds separated by commas, semicolons or line ends.
// Spaces and letter case do not matter. The error covers every wrong one.
func (t *Thresholds) UnmarshalText(text []byte) error {
	*t = nil
	var problems []error
	for item := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		if item = strings.ToLower(strings.Join(strings.Fields(item), "")); item == "" {
			continue
		}
		threshold, err := parseThreshold(item)
		if err != nil {
			problems = append(problems, fmt.Errorf("%q: %w", item, err))
			continue
		}
		*t = append(*t, threshold)
	}
	return errors.Join(problems...)
}

func parseThreshold(text string) (Threshold, error) {
	parts := thresholdPattern.FindStringSubmatch(text)
	if parts == nil {
		return Threshold{}, errors.New("write a figure, one of < <= = >= >, and a limit, such as latency_p99<100ms")
	}
	figure := findFigure(parts[1])
	if figure == nil {
		return Threshold{}, unknownFigure(parts[1], FigureNames())
	}
	limit, err := figure.unit.parse(parts[3])
	return Threshold{text, figure, parts[2], limit}, err
}

func unknownFigure(name string, names []string) error {
	return fmt.Errorf("there is no such figure%s; those of a binding start with %s", suggest.Hint(name, names), gamePrefix)
}

// Validate finds the thresholds that no run could keep, given the game's own figures.
func (t Thresholds) Validate(game []string) error {
	var problems []error
	names := FigureNames(game...)
	for _, threshold := range t {
		switch name := threshold.figure.name; {
		case !slices.Contains(names, name):
			problems = append(problems, fmt.Errorf("%q: %w", threshold.text, unknownFigure(name, names)))
		case name == "capacity" && len(t.onResponse()) == 0:
			problems = append(problems, fmt.Errorf("%q: capacity is judged by upper limits on latency or jitter; add one, such as latency_p95<150ms", threshold.text))
		}
	}
	return errors.Join(problems...)
}

// UpperLimits returns the thresholds that a figure can outgrow while a run goes on.
func (t Thresholds) UpperLimits() Thresholds {
	return slices.DeleteFunc(slices.Clone(t), func(t Threshold) bool { return strings.Contains(t.operator, ">") })
}

// onResponse returns the upper limits on latency and jitter.
func (t Thresholds) onResponse() Thresholds {
	return slices.DeleteFunc(t.UpperLimits(), func(t Threshold) bool {
		return !strings.HasPrefix(t.figure.name, "latency_") && !strings.HasPrefix(t.figure.name, "jitter_")
	})
}

// Exceeded says which upper limit a report is over, or returns "".
func (t Thresholds) Exceeded(r *Report) string {
	for _, threshold := range t.UpperLimits() {
		value, sampled := threshold.figure.read(r)
		if check := threshold.check(r); sampled && value >= threshold.limit && !check.Passed {
			return check.failure()
		}
	}
	return ""
}

func (u unit) parse(text string) (float64, error) {
	if u == unitSeconds {
		duration, err := time.ParseDuration(text)
		if err != nil || duration < 0 {
			return 0, errors.New("the limit needs a unit of time, such as 100ms or 1.5s")
		}
		return duration.Seconds(), nil
	}
	number, isPercent := strings.CutSuffix(text, "%")
	limit, err := strconv.ParseFloat(number, 64)
	if isPercent {
		limit /= 100
	}
	finite := err == nil && !math.IsNaN(limit) && !math.IsInf(limit, 0)
	valid := finite && limit >= 0
	switch {
	case u == unitNumber && (!finite || isPercent):
		return 0, errors.New("the limit is a number, such as 10 or -0.5")
	case u == unitShare && (!valid || limit > 1 && !isPercent):
		return 0, errors.New("the limit is a share, such as 1% or 0.01")
	case u == unitCount && (!valid || isPercent):
		return 0, errors.New("the limit is a count, such as 1")
	}
	return limit, nil
}

// asksForPlay reports whether a value is short of the limit for want of playing.
func (t Threshold) asksForPlay(value float64) bool {
	return value <= t.limit && !strings.Contains(t.operator, "<") && t.figure.name != "finished_processes"
}

func (t Threshold) check(r *Report) Check {
	value, sampled := t.figure.read(r)
	passed := value < t.limit && strings.Contains(t.operator, "<") ||
		value > t.limit && strings.Contains(t.operator, ">") ||
		value == t.limit && strings.Contains(t.operator, "=")
	if r.allSpare() && (!sampled || !passed && t.asksForPlay(value)) {
		return Check{t.text, "no bot was needed", true}
	}
	return Check{t.text, t.figure.describe(r), sampled && passed}
}
