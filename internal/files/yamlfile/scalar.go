package yamlfile

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/files/suggest"
)

func mustBe(n *Node, field Field, what string) error {
	return n.Errorf("%s must be %s, not %s", field.Name, what, n.Describe())
}

func outOfLimits(n *Node, field Field) error {
	limits := field.Limits
	return mustBe(n, field, limits.String())
}

func decodeScalar(n *Node, out reflect.Value, field Field) error {
	switch {
	case out.Type() == durationType:
		return decodeDuration(n, out, field)
	case out.Kind() == reflect.String:
		return decodeText(n, out, field)
	case out.Kind() == reflect.Bool:
		return decodeBool(n, out, field)
	case out.CanFloat(), out.CanInt(), out.CanUint():
		return decodeNumber(n, out, field)
	}
	return n.Errorf("%s has the Go type %s, which a file cannot set", field.Name, out.Type())
}

func decodeText(n *Node, out reflect.Value, field Field) error {
	if n.Kind != Scalar {
		return mustBe(n, field, "text")
	}
	if len(field.OneOf) == 0 {
		out.SetString(n.Text)
		return nil
	}
	for _, word := range field.OneOf {
		if strings.EqualFold(word, n.Text) {
			out.SetString(word)
			return nil
		}
	}
	return n.Errorf("%s cannot be %s%s", field.Name, n.Describe(), suggest.Hint(n.Text, field.OneOf))
}

func decodeBool(n *Node, out reflect.Value, field Field) error {
	switch strings.ToLower(n.Text) {
	case "true", "yes", "on":
		out.SetBool(true)
	case "false", "no", "off":
		out.SetBool(false)
	default:
		return mustBe(n, field, "true or false")
	}
	return nil
}

// decodeDuration takes a bare number as seconds.
func decodeDuration(n *Node, out reflect.Value, field Field) error {
	seconds, ok := parseSeconds(n.Text)
	if !ok || math.Abs(seconds) >= time.Duration(math.MaxInt64).Seconds() {
		return mustBe(n, field, "a duration such as 1.5s or 200ms")
	}
	if !field.allow(seconds, parseSeconds) {
		return outOfLimits(n, field)
	}
	out.SetInt(int64(math.Round(seconds * float64(time.Second))))
	return nil
}

func parseSeconds(text string) (float64, bool) {
	if duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", "")); err == nil {
		return duration.Seconds(), true
	}
	return parseNumber(text)
}

func decodeNumber(n *Node, out reflect.Value, field Field) error {
	number, ok := parseNumber(n.Text)
	if !ok {
		if _, comma := parseNumber(strings.Replace(n.Text, ",", ".", 1)); comma {
			return mustBe(n, field, "a number with a decimal point and no comma")
		}
		return mustBe(n, field, "a finite "+describeType(out.Type()))
	}
	if !out.CanFloat() && number != math.Trunc(number) {
		return mustBe(n, field, "a whole number")
	}
	if !field.allow(number, parseNumber) {
		return outOfLimits(n, field)
	}
	if !setNumber(out, n.Text, number) {
		return n.Errorf("%s is out of range: %s", field.Name, n.Describe())
	}
	return nil
}

// setNumber reports whether the number fits out. It reads whole numbers from
// their digits, since a float64 cannot hold every one.
func setNumber(out reflect.Value, digits string, number float64) bool {
	if out.CanFloat() {
		out.SetFloat(number)
		return !out.OverflowFloat(number)
	}
	if math.Abs(number) < 1<<53 {
		digits = strconv.FormatInt(int64(number), 10)
	}
	if out.CanInt() {
		whole, err := strconv.ParseInt(digits, 10, out.Type().Bits())
		out.SetInt(whole)
		return err == nil
	}
	whole, err := strconv.ParseUint(digits, 10, out.Type().Bits())
	out.SetUint(whole)
	return err == nil
}

// allow reports whether number is within the limits, whose tags parse reads.
func (l Limits) allow(number float64, parse func(string) (float64, bool)) bool {
	least, hasLeast := parse(l.Min)
	floor, hasFloor := parse(l.Above)
	most, hasMost := parse(l.Max)
	return (!hasLeast || number >= least) && (!hasFloor || number > floor) && (!hasMost || number <= most)
}
