package inspect

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"sync"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/internal/tools/record"
	"github.com/squadmate/squadmate/protocol"
)

const (
	replayID = 1
	// cachedFrames is how many frames before the wanted one are kept after a restart.
	// A mind cannot run backwards, so without them every step back would restart it.
	cachedFrames = 48
)

// Recording is the whole input of one mind.
type Recording struct {
	Name  string
	Brain *brain.Definition
	// NewMind returns the mind as it was before its first batch.
	NewMind func(onNote func(brain.Note)) *brain.Mind
	// Batches starts from the first each time that it is ranged over.
	Batches iter.Seq2[*protocol.Batch, error]
	// Difference may be nil. The page opens at it.
	Difference *Difference
}

// Replay is the inspector of a recording. It shows any tick by running the mind up to it.
type Replay struct {
	recording Recording
	overview  overview
	listed    summary

	mu         sync.Mutex
	playback   *playback // nil before the first frame, and after an error
	recent     map[int]*frame
	recentView view
}

// NewReplay runs through a recording once, to find its length and its marks.
// The caller must close the result.
func NewReplay(ctx context.Context, recording Recording) (*Replay, error) {
	r := &Replay{recording: recording, overview: overview{Marks: []mark{}, Difference: recording.Difference, counts: map[markKind]int{}}}
	var notes []brain.Note
	p := startPlayback(recording, func(note brain.Note) { notes = append(notes, note) })
	defer p.stop()
	for {
		err := p.advance(ctx)
		if errors.Is(err, errEnded) {
			break
		}
		if err != nil {
			return nil, err
		}
		r.overview.add(moment{p.worlds, p.tick}, p.mind.Bot(), notes)
		notes = notes[:0]
	}
	if r.overview.Steps == 0 {
		return nil, errors.New("the recording holds no tick to look at")
	}
	r.listed = p.summary(replayID)
	return r, nil
}

// Handler serves the page and its data to those whom access lets in.
func (r *Replay) Handler(access Access) http.Handler { return newHandler(r, access) }

// Close releases the recording.
func (r *Replay) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropPlayback()
}

func (r *Replay) dropPlayback() {
	if r.playback != nil {
		r.playback.stop()
	}
	r.playback = nil
}

func (r *Replay) list(string) botList {
	return botList{Bots: []summary{r.listed}, Matching: 1, Total: 1}
}

func (r *Replay) find(id int) (inspectedBot, bool) { return r, id == replayID }

func (r *Replay) botInfo() botInfo {
	d := newBotInfo(r.recording.Name, r.recording.Brain)
	d.Overview = &r.overview
	return d
}

func (r *Replay) frame(ctx context.Context, v view, step int) (*frame, error) {
	if step >= r.overview.Steps {
		return nil, queryError{fmt.Errorf("step must be from 0 to %d", r.overview.Steps-1)}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.recent[step]
	if f == nil || v != r.recentView {
		var err error
		if f, err = r.seek(ctx, v, step); err != nil {
			r.dropPlayback()
			return nil, err
		}
	}
	f.finish()
	return f, nil
}

// seek runs the mind until it has answered that step.
func (r *Replay) seek(ctx context.Context, v view, step int) (*frame, error) {
	keepFrom := step
	if r.playback == nil || r.playback.steps > step+1 {
		r.dropPlayback()
		r.playback = startPlayback(r.recording, func(brain.Note) {})
		keepFrom = step - cachedFrames
		r.recent = map[int]*frame{}
		r.recentView = v
	}
	p := r.playback
	for p.steps <= step {
		if at := p.steps - 1; at >= max(keepFrom, 0) {
			r.recent[at] = p.capture(v, &p.command)
		}
		if err := p.advance(ctx); err != nil {
			return nil, err
		}
	}
	return p.capture(v, &p.command), nil
}

var errEnded = errors.New("the recording ends sooner than it did when it was opened")

// playback is one run of a mind through a recording.
type playback struct {
	observer
	command protocol.Command // the newest
	next    func() (*protocol.Batch, error, bool)
	stop    func()
}

func startPlayback(recording Recording, onNote func(brain.Note)) *playback {
	p := &playback{observer: observer{name: recording.Name, def: recording.Brain, timeline: timeline{texts: new(internTable)}}}
	p.mind = recording.NewMind(func(note brain.Note) {
		p.note(note)
		onNote(note)
	})
	p.next, p.stop = iter.Pull2(recording.Batches)
	return p
}

func (p *playback) advance(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	batch, err, ok := p.next()
	switch {
	case !ok:
		return errEnded
	case err != nil:
		return err
	}
	p.command = p.think(p, batch)
	return nil
}

// Think turns a panic of the mind's into a note, since that is what a recording may be opened to study.
func (p *playback) Think(batch *protocol.Batch) protocol.Command {
	answer := record.Think(p.mind, batch)
	if answer.Panic != nil {
		p.note(brain.Note{Tick: batch.Perception.Tick, Kind: brain.NotePanic, Subject: "mind", Reason: fmt.Sprint(answer.Panic), Pos: batch.Perception.Self.Pos})
	}
	return answer.Command
}
