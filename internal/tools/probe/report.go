package probe

import (
	"fmt"
	"slices"
	"strings"
)

// Topic is a part of the protocol that the probe looks at.
type Topic string

// The topics, in the order of a report.
const (
	Joining    Topic = "joining"
	Messages   Topic = "messages"
	Ticks      Topic = "ticks"
	Ack        Topic = "ack"
	Units      Topic = "units"
	Angles     Topic = "angles"
	Movement   Topic = "movement"
	Motion     Topic = "motion"
	Abilities  Topic = "abilities"
	Effects    Topic = "effects"
	Objectives Topic = "objectives"
	Signals    Topic = "signals"
	Roster     Topic = "roster"
	Codecs     Topic = "codecs"
)

var (
	topics = []Topic{Joining, Messages, Ticks, Ack, Units, Angles, Movement, Motion, Abilities, Effects, Objectives, Signals, Roster, Codecs}
	// optionalTopics are left out of the report on a game that does not have them.
	optionalTopics = []Topic{Motion, Abilities, Effects, Objectives, Signals}
)

// maxFindings bounds a report, whatever a server sends.
const maxFindings = 40

// Finding is one thing wrong with a server.
type Finding struct {
	Topic   Topic
	Fault   bool // bots cannot play well like this; otherwise it is a warning
	Problem string
	Fix     string
}

// Report is the outcome of a probe.
type Report struct {
	Findings []Finding
	passed   map[Topic]string // what was seen to work
}

// Faults counts the findings that fail the server.
func (r *Report) Faults() (count int) {
	for _, finding := range r.Findings {
		if finding.Fault {
			count++
		}
	}
	return count
}

// String returns a line or two for each topic, and the verdict.
func (r *Report) String() string {
	var text strings.Builder
	for _, topic := range topics {
		found := false
		for _, finding := range r.Findings {
			if finding.Topic != topic {
				continue
			}
			found = true
			label := "warn"
			if finding.Fault {
				label = "FAULT"
			}
			fmt.Fprintf(&text, "%-5s  %-10s %s\n%18sFix: %s\n", label, topic, finding.Problem, "", finding.Fix)
		}
		if seen, ok := r.passed[topic]; ok && !found {
			fmt.Fprintf(&text, "%-5s  %-10s %s\n", "ok", topic, seen)
		} else if !found && !slices.Contains(optionalTopics, topic) {
			fmt.Fprintf(&text, "%-5s  %-10s not checked\n", "-", topic)
		}
	}
	switch faults := r.Faults(); faults {
	case 0:
		text.WriteString("\nBots can play on this server.\n")
	case 1:
		text.WriteString("\n1 fault.\n")
	default:
		fmt.Fprintf(&text, "\n%d faults.\n", faults)
	}
	return text.String()
}

func (r *Report) fault(topic Topic, fix, format string, args ...any) {
	r.add(Finding{topic, true, fmt.Sprintf(format, args...), fix})
}

func (r *Report) warn(topic Topic, fix, format string, args ...any) {
	r.add(Finding{topic, false, fmt.Sprintf(format, args...), fix})
}

// add keeps only the first finding with each fix, since most come again every tick.
func (r *Report) add(finding Finding) {
	known := slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Topic == finding.Topic && f.Fix == finding.Fix })
	if !known && (len(r.Findings) < maxFindings || finding.Fault && r.Faults() == 0) {
		r.Findings = append(r.Findings, finding)
	}
}

func (r *Report) pass(topic Topic, format string, args ...any) {
	if r.passed == nil {
		r.passed = map[Topic]string{}
	}
	r.passed[topic] = fmt.Sprintf(format, args...)
}
