package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/tools/inspect"
	"github.com/squadmate/squadmate/internal/tools/record"
	"github.com/squadmate/squadmate/protocol"
)

type replayCommand struct {
	File    string `arg:"" help:"A recording from BOT_RECORD_DIR, or a folder whose recordings to list."`
	Brain   string `help:"Try this built-in brain or brain file in place of the recorded one." placeholder:"BRAIN"`
	Inspect bool   `help:"Open the recording in the inspector, at BOT_HTTP_ADDR or a free port on loopback."`
}

// Help adds to the command's own help.
func (*replayCommand) Help() string {
	return "The exit status is 0 if all commands agree, 1 at the first that differs, and 2 if the file cannot be used. " +
		"A file that was cut off replays up to the cut."
}

func (c *replayCommand) run(ctx context.Context, in *invocation) error {
	if info, err := os.Stat(c.File); err == nil && info.IsDir() {
		return listRecordings(in.Stdout, c.File)
	}
	recording, err := record.Open(c.File)
	if err != nil {
		return badInput(err)
	}
	describeRecording(in.Stdout, recording)
	if recording.Length == 0 {
		fmt.Fprintln(in.Stdout, "There are no ticks to replay.")
		return nil
	}
	registry, err := in.registry()
	if err != nil {
		return err
	}
	def, err := recording.Brain(registry, c.Brain)
	if err != nil {
		return badInput(err)
	}
	if c.Brain != "" {
		fmt.Fprintf(in.Stdout, "Replaying with the brain %s.\n", c.Brain)
	}
	difference, err := recording.Compare(ctx, recording.NewMind(def, nil))
	switch {
	case err != nil && ctx.Err() != nil:
		return err
	case err != nil:
		return badInput(err)
	case difference == nil:
		fmt.Fprintf(in.Stdout, "All %d commands agree.\n", recording.Length)
	default:
		describeDifference(in.Stdout, recording, difference)
		err = errFailed
	}
	if !c.Inspect {
		return err
	}
	shown := inspect.Recording{
		Name: recording.Header.Bot, Brain: def, Batches: recording.Batches(),
		NewMind: func(onNote func(brain.Note)) *brain.Mind { return recording.NewMind(def, onNote) },
	}
	if difference != nil {
		shown.Difference = &inspect.Difference{Step: difference.Agreed}
		shown.Difference.Recorded, shown.Difference.Replayed = commandTexts(difference)
	}
	return inspectRecording(ctx, in, shown)
}

func describeRecording(out io.Writer, r *record.Recording) {
	if h := r.Header; h != (record.Header{}) {
		fmt.Fprintln(out, textfile.OneLine(recordingTitle(r)))
		if h.Build != record.ThisBuild() {
			fmt.Fprintf(out, "Another build made this file, so commands may differ.\n  recorded by: %s\n  this build:  %s\n",
				textfile.OneLine(h.Build.String()), record.ThisBuild())
		}
	}
	if r.Cut {
		fmt.Fprintf(out, "The recording is cut off after %d ticks: the bot crashed, the disk was full, or it is still being written.\n", r.Length)
	}
	if r.Stopped != "" {
		fmt.Fprintf(out, "Recording stopped before the bot did: %s.\n", textfile.OneLine(r.Stopped))
	}
}

func describeDifference(out io.Writer, r *record.Recording, d *record.Difference) {
	place := fmt.Sprintf("tick %d", d.Recorded.Batch.Perception.Tick)
	if r.Worlds > 1 {
		place += fmt.Sprintf(" of world %d", d.Recorded.World)
	}
	recorded, replayed := commandTexts(d)
	fmt.Fprintf(out, "The commands differ at %s, after %d that agree.\n  recorded: %s\n  replayed: %s\n",
		place, d.Agreed, textfile.OneLine(recorded), textfile.OneLine(replayed))
}

func commandTexts(d *record.Difference) (recorded, replayed string) {
	recorded, replayed = "none, as the mind panicked", fmt.Sprint("none, as the mind panicked: ", d.Replayed.Panic)
	if !d.Recorded.Panicked {
		recorded = commandText(&d.Recorded.Command)
	}
	if d.Replayed.Panic == nil {
		replayed = commandText(&d.Replayed.Command)
	}
	return recorded, replayed
}

// commandText returns a command as the protocol's JSON, or as Go prints it if the protocol would refuse it.
func commandText(command *protocol.Command) string {
	var typeAndBody [2]json.RawMessage
	frame, err := new(protocol.Encoder).Append(nil, protocol.JSON, command)
	if err != nil || json.Unmarshal(frame, &typeAndBody) != nil {
		return fmt.Sprintf("%+v", *command)
	}
	return string(typeAndBody[1])
}
