package cli

import (
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"strings"
	"time"

	"github.com/lmittmann/tint"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/logqueue"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/load/fleet"
	"github.com/squadmate/squadmate/internal/load/report"
)

// console is the log, and on a terminal one status line that stays below it.
type console struct {
	log   *slog.Logger
	queue *logqueue.Queue // does every write
	out   io.Writer
	width func() int // 0 if there is no status line

	status string // as it is on the screen
}

// newConsole also warns of variables that look like settings and are not.
func (in *invocation) newConsole(logging config.Logging) *console {
	c := &console{out: in.Stderr, width: func() int { return 0 }}
	var level slog.Level
	_ = level.UnmarshalText([]byte(logging.Level)) // it is one of the setting's choices
	if logging.Format == "json" {
		c.queue = logqueue.New(slog.NewJSONHandler(c, &slog.HandlerOptions{Level: level}))
	} else {
		c.width = func() int { return terminalWidth(in.Stderr) }
		options := &tint.Options{Level: level, TimeFormat: time.DateTime, NoColor: true, ReplaceAttr: printableAttr}
		if c.width() > 0 {
			options.TimeFormat, options.NoColor = time.TimeOnly, !in.wantsColour()
		}
		c.queue = logqueue.New(tint.NewTextHandler(c, options))
	}
	c.log, in.console = c.queue.Logger(), c
	for _, name := range in.env.Unknown() {
		c.log.Warn("this is not a setting; bot --help lists them", "variable", name)
	}
	return c
}

func (in *invocation) wantsColour() bool {
	oldWindowsConsole := runtime.GOOS == "windows" && in.env["WT_SESSION"] == ""
	return in.env["NO_COLOR"] == "" && in.env["TERM"] != "dumb" && !oldWindowsConsole
}

// printableAttr stops a server's words from steering the terminal, which a
// handler with colour would allow.
func printableAttr(_ []string, attr slog.Attr) slog.Attr {
	if err, ok := attr.Value.Any().(error); ok {
		attr.Value = slog.StringValue(err.Error())
	}
	if attr.Value.Kind() == slog.KindString {
		attr.Value = slog.StringValue(textfile.Printable(attr.Value.String()))
	}
	return attr
}

// Write puts a line of the log above the status line.
func (c *console) Write(line []byte) (int, error) {
	_, err := io.WriteString(c.out, c.eraser()+report.Unmark(string(line))+c.status)
	return len(line), err
}

// eraser uses spaces, which every terminal knows.
func (c *console) eraser() string {
	if c.status == "" {
		return ""
	}
	return "\r" + strings.Repeat(" ", len(c.status)) + "\r"
}

// setStatus replaces the status line, which is ASCII. An empty one removes it.
func (c *console) setStatus(status string) {
	width := c.width()
	if width == 0 {
		return
	}
	status = status[:min(len(status), width-1)]
	c.queue.Do(func() {
		if status != c.status {
			fmt.Fprint(c.out, c.eraser()+status)
			c.status = status
		}
	})
}

// flush makes way for other output. It gives up on a log that nobody reads.
func (c *console) flush() {
	if c != nil {
		c.setStatus("")
		c.queue.Flush()
	}
}

func (c *console) showFleet(status fleet.Status) {
	parts := []string{status.Elapsed.Round(time.Second).String(), fmt.Sprintf("%d of %d playing", status.Playing, status.Wanted)}
	if status.LatencyP99 > 0 {
		parts = append(parts, "latency p99 "+report.FormatDuration(status.LatencyP99))
	}
	if status.Longest >= report.LongWait {
		parts = append(parts, fmt.Sprintf("no answer for %.0f s", status.Longest.Seconds()))
	}
	if status.MissedShare >= 0.01 {
		parts = append(parts, fmt.Sprintf("missing %.0f%% of ticks", 100*status.MissedShare))
	}
	if status.JoinFailures > 0 {
		parts = append(parts, fmt.Sprintf("%d failed joins", status.JoinFailures))
	}
	if status.Disconnects > 0 {
		parts = append(parts, fmt.Sprintf("%d disconnects", status.Disconnects))
	}
	c.setStatus(strings.Join(parts, " | "))
}
