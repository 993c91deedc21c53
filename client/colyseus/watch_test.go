package colyseus

import (
	"io"
	"strings"
	"testing"
)

func TestWatchRefusesNegativeOptions(t *testing.T) {
	b := must(Load("tanks"))(t)
	for _, options := range []WatchOptions{{Items: -1}, {Every: -1}} {
		if err := Watch(t.Context(), b, io.Discard, options); err == nil || !strings.Contains(err.Error(), "must not be negative") {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}
