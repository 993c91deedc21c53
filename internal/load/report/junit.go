package report

import (
	"encoding/xml"
	"slices"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Seconds  float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
	Summary  string      `xml:"system-out"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
}

// JUnit returns a judged report as JUnit XML. Each threshold is a test case, and
// one more holds whatever else failed.
func (r *Report) JUnit() ([]byte, error) {
	suite := junitSuite{Name: "squadmate", Seconds: r.Duration().Seconds(), Summary: r.Summary()}
	add := func(name, failure string) {
		testCase := junitCase{Name: name, Class: suite.Name}
		if failure != "" {
			testCase.Failure = &junitFailure{printable(failure)}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, testCase)
		suite.Tests++
	}
	others := slices.Clone(r.Verdict.Failures)
	for _, check := range r.Verdict.Checks {
		failure := ""
		if !check.Passed {
			failure = check.failure()
			others = slices.DeleteFunc(others, func(other string) bool { return other == failure })
		}
		add(check.Threshold, failure)
	}
	add("the run", strings.Join(others, "; "))

	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return slices.Concat([]byte(xml.Header), text, []byte("\n")), err
}
