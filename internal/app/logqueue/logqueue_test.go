package logqueue

import (
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALogThatNobodyReadsHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		queue, began := New(slog.NewTextHandler(writer, nil)), time.Now()
		for i := range maxQueued + 7 {
			queue.Logger().With("n", i).Info("line")
		}
		queue.Flush()
		queue.Flush()
		if waited := time.Since(began); waited != stallTimeout {
			t.Errorf("waited %v", waited)
		}

		go func() {
			time.Sleep(time.Second)
			writer.Close()
		}()
		text, _ := io.ReadAll(reader)
		lines := strings.Split(strings.TrimSpace(string(text)), "\n")
		if len(lines) != maxQueued+1 || !strings.HasSuffix(lines[9], "n=9") || !strings.HasSuffix(lines[maxQueued], "lines=7") {
			t.Errorf("%d lines, ending in %s", len(lines), lines[len(lines)-1])
		}
	})
}
