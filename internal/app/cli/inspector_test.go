package cli

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"
)

// askInspector returns the status of a request, and decodes a good answer into value.
func askInspector(t *testing.T, url, token string, value any) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Close = true
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK && value != nil {
		if err := json.NewDecoder(response.Body).Decode(value); err != nil {
			t.Fatalf("%s: %v", url, err)
		}
	}
	return response.StatusCode
}

func TestAReplayShowsWhatTheDemosInspectorShowed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	demo := startBot(t, []string{"ARENA_ADDR=127.0.0.1:0", "BOT_COUNT=1", "BOT_RECORD_DIR=" + dir, "BOT_LOG_LEVEL=debug"}, "demo")
	url := demo.await(t, `Inspect the bots at (http://127\.0\.0\.1:\d+/)\n`)
	var about struct{ Inspector string }
	if askInspector(t, "http://"+demo.await(t, pageAddress)+"/about.json", "", &about); about.Inspector != url {
		t.Errorf("the game page links to %q, not to %s", about.Inspector, url)
	}

	demo.await(t, `bot=\S+ tick=`) // its first decision
	var live, replayed struct {
		Step            int
		Timeline, Scene any
	}
	for live.Scene == nil || live.Step < 10 {
		if status := askInspector(t, url+"api/bots/1/frame?layer=danger", "", &live); status != http.StatusOK {
			t.Fatalf("a frame: status %d", status)
		}
	}
	demo.stop().expect(t, 0)

	files, _ := filepath.Glob(filepath.Join(dir, "*.rec"))
	if len(files) != 1 {
		t.Fatalf("the recordings are %q", files)
	}
	replay := startBot(t, []string{"BOT_HTTP_TOKEN=s3cret"}, "replay", "--inspect", files[0])
	url = replay.await(t, `Inspect the recording at (\S+)`) + "api/bots/1/frame?layer=danger&step=" + strconv.Itoa(live.Step)
	if status := askInspector(t, url, "", nil); status != http.StatusUnauthorized {
		t.Errorf("without the token: status %d", status)
	}
	if askInspector(t, url, "s3cret", &replayed); !reflect.DeepEqual(live, replayed) {
		t.Errorf("live:\n%.2000v\nreplayed:\n%.2000v", live, replayed)
	}
	replay.stop().expect(t, 0)
	runBot(t.Context(), []string{"BOT_HTTP_ADDR=nowhere"}, "replay", "--inspect", files[0]).expect(t, 2, "BOT_HTTP_ADDR")
}
