package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// processTimeout bounds every wait for another process.
const processTimeout = time.Minute

var loopbackPort = regexp.MustCompile(`(?:http://127\.0\.0\.1:|^port )(\d+)`)

// process is a copy of this program in a role, or a script in Node.js.
type process struct {
	command *exec.Cmd
	input   io.WriteCloser
	url     string // the first loopback address that it printed

	outputEnded chan struct{} // closed when its output ends
	lastLine    string
}

// startProcess returns once the process has printed its address. The core is an
// index among those that this process may use.
func startProcess(role string, core int, variables []string, args ...string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return startProgram(self, core, append(variables, roleVariable+"="+role), args...)
}

// startProgram is [startProcess] for any program that ends with its standard input.
func startProgram(program string, core int, variables []string, args ...string) (*process, error) {
	p := &process{command: exec.Command(program, args...), outputEnded: make(chan struct{})}
	p.command.Env = append(slices.DeleteFunc(os.Environ(), isSetting), variables...)
	var inputErr, outputErr error
	var output io.Reader
	p.input, inputErr = p.command.StdinPipe()
	output, outputErr = p.command.StdoutPipe()
	p.command.Stderr = p.command.Stdout
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := startOnCore(p.command, core); err != nil {
		return nil, err
	}
	urls := make(chan string, 1)
	go p.listen(output, urls)
	select {
	case p.url = <-urls:
		return p, nil
	case <-p.outputEnded:
	case <-time.After(processTimeout):
	}
	return nil, errors.Join(fmt.Errorf("%s printed no address", p.command), p.stop())
}

// isSetting reports whether a variable would change what is measured.
func isSetting(variable string) bool {
	return strings.HasPrefix(variable, "BOT_") || strings.HasPrefix(variable, "ARENA_")
}

func (p *process) listen(output io.Reader, urls chan<- string) {
	defer close(p.outputEnded)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		p.lastLine = lines.Text()
		if port := loopbackPort.FindStringSubmatch(p.lastLine); port != nil && urls != nil {
			urls <- "http://127.0.0.1:" + port[1] + "/"
			urls = nil
		}
	}
}

// stop ends the process, and reports whether it had failed.
func (p *process) stop() error {
	p.input.Close()
	defer time.AfterFunc(processTimeout, func() { _ = p.command.Process.Kill() }).Stop()
	<-p.outputEnded
	if err := p.command.Wait(); err != nil {
		return fmt.Errorf("%w, after saying %q", err, p.lastLine)
	}
	return nil
}

// metrics are the values of a process's Prometheus metrics, summed over their labels.
type metrics map[string]float64

func (p *process) scrape() (metrics, error) {
	client := http.Client{Timeout: processTimeout, Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true}}
	response, err := client.Get(p.url + "metrics")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	values := metrics{}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		line := lines.Text()
		if value, err := strconv.ParseFloat(line[strings.LastIndex(line, " ")+1:], 64); err == nil && line[0] != '#' {
			name, _, _ := strings.Cut(strings.Fields(line)[0], "{")
			values[name] += value
		}
	}
	return values, lines.Err()
}
