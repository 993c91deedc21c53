package launch

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/internal/tools/record"
)

func TestAFleetsRecordingsReplayAndHoldNoSecret(t *testing.T) {
	const secret = "top-secret"
	dir := filepath.Join(t.TempDir(), "new")
	address, _ := startArena(t, server.Options{Token: secret, HideMap: true})
	proxy, since := startProxy(t, address), time.Now()
	plan := must(prepare(Additions{}, "BOT_RECORD_DIR="+dir, "BOT_COUNT=2", "BOT_BRAIN=soldier,hunter", "BOT_SKILL=easy", "BOT_PAIR=off",
		"BOT_SERVER_URL=ws://"+proxy.Addr()+"/ws?key="+secret, "BOT_TOKEN="+secret, "BOT_HEADERS=X-Key: "+secret))
	r := play(t, plan)
	r.awaitPlay(t, 2, since)
	since = time.Now()
	proxy.Cut(1)
	r.awaitPlay(t, 2, since)
	r.stop()

	brains := map[string]bool{}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*"))) {
		recording := must(record.Open(path))
		h := recording.Header
		if brains[h.Brain] = true; recording.Cut || recording.Worlds < 2 || h.Skill.Reaction == 0 || h.Pair != "off" {
			t.Errorf("%s: cut %v, %d worlds, skill %+v, pair %q", path, recording.Cut, recording.Worlds, h.Skill, h.Pair)
		}
		if d := must(recording.Compare(t.Context(), recording.NewMind(must(recording.Brain(plan.registry, "")), nil))); d != nil {
			t.Errorf("%s differs after %d ticks", path, d.Agreed)
		}
		for batch, err := range recording.Batches() {
			if text := fmt.Sprint(must(batch, err), batch.Welcome); strings.Contains(text, secret) || batch.Welcome != nil && batch.Welcome.Resume != "" {
				t.Fatalf("%s holds a secret: %s", path, text)
			}
		}
		if bytes.Contains(must(os.ReadFile(path)), []byte(secret)) {
			t.Errorf("the header of %s holds a secret", path)
		}
	}
	if len(brains) != 2 {
		t.Errorf("got recordings of %v", brains)
	}
}

func TestAFolderThatCannotBeMadeIsABadSetting(t *testing.T) {
	_, err := prepare(Additions{}, "BOT_RECORD_DIR="+filepath.Join("recorder_test.go", "below"))
	if err == nil || !strings.Contains(err.Error(), "BOT_RECORD_DIR") || !strings.Contains(err.Error(), "recorder_test.go") {
		t.Errorf("got %v", err)
	}
}
