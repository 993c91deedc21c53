package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/tools/record"
)

// listRecordings stands in for ls, which the image does not have.
func listRecordings(out io.Writer, folder string) error {
	files, err := os.ReadDir(folder)
	if err != nil {
		return badInput(err)
	}
	files = slices.DeleteFunc(files, func(file os.DirEntry) bool { return file.IsDir() || filepath.Ext(file.Name()) != record.Extension })
	if len(files) == 0 {
		return badInput(fmt.Errorf("%s is a folder with no %s file; a run with BOT_RECORD_DIR makes them", folder, record.Extension))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		fmt.Fprintf(table, "%s\t%s\n", textfile.OneLine(path), textfile.OneLine(summarizeRecording(path)))
	}
	return table.Flush()
}

func summarizeRecording(path string) string {
	r, err := record.Open(path)
	switch {
	case err != nil:
		return err.Error()
	case r.Header == record.Header{}:
		return "cut off before its first tick"
	case r.Cut:
		return recordingTitle(r) + ", cut off"
	}
	return recordingTitle(r)
}

func recordingTitle(r *record.Recording) string {
	h := &r.Header
	return fmt.Sprintf("%s: brain %s, skill %s, seed %d, %d ticks", h.Bot, h.Brain, h.Skill.Name, h.Seed, r.Length)
}
