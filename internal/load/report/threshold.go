package report

import (
	"errors"
	"fmt"
	"math"
	"regexp"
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

// UnmarshalText reads thresholds parted by commas, semicolons or line ends.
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
		return Threshold{}, fmt.Errorf("there is no such figure%s", suggest.Hint(parts[1], FigureNames()))
	}
	limit, err := figure.unit.parse(parts[3])
	return Threshold{text, figure, parts[2], limit}, err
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
	valid := err == nil && limit >= 0 && !math.IsInf(limit, 0)
	switch {
	case u == unitShare && (!valid || limit > 1):
		return 0, errors.New("the limit is a share, such as 1% or 0.01")
	case u == unitCount && (!valid || isPercent):
		return 0, errors.New("the limit is a count, such as 1")
	}
	return limit, nil
}

func (t Threshold) check(r *Report) Check {
	value, sampled := t.figure.read(r)
	if !sampled {
		return Check{t.text, "no samples", false}
	}
	passed := value < t.limit && strings.Contains(t.operator, "<") ||
		value > t.limit && strings.Contains(t.operator, ">") ||
		value == t.limit && strings.Contains(t.operator, "=")
	return Check{t.text, t.figure.unit.format(value), passed}
}
