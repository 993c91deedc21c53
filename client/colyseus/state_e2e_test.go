//go:build e2e

package colyseus

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
)

func testPatches(t *testing.T, s *realServer) {
	for _, changes := range []float64{1, 5} {
		r := s.joinBare(t, room.Request{Method: "create", Target: "patches", Options: map[string]any{"seed": 1000 + changes}})
		for patch := range 500 {
			compareAfter(t, r, changes, patch)
		}
		late := s.joinBare(t, room.Request{Method: "joinById", Target: r.ID, Options: map[string]any{}})
		compareAfter(t, late, 0, 500)
	}
}

func compareAfter(t *testing.T, r *room.Room, changes float64, patch int) {
	t.Helper()
	if err := r.Send("change", changes); err != nil {
		t.Fatal(err)
	}
	var want any
	if err := json.Unmarshal([]byte(nextPayload(t, r).(string)), &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, must(formula.Plain(r.State.Root()))(t)); diff != "" {
		t.Fatalf("after patch %d of %v changes (-server +decoded):\n%s", patch, changes, diff)
	}
	if held, live := r.State.Objects(), countObjects(want); held != live {
		t.Fatalf("after patch %d the decoder holds %d objects, and the state has %d", patch, held, live)
	}
}

// nextPayload applies frames until a message comes.
func nextPayload(t *testing.T, r *room.Room) any {
	t.Helper()
	var inbox transporttest.Inbox
	for len(inbox.Messages) == 0 {
		if err := r.Decode(must(r.Read())(t), &inbox); err != nil || inbox.Problems != nil {
			t.Fatal(err, inbox.Problems)
		}
	}
	return inbox.Messages[0].Payload()
}

func countObjects(value any) int {
	if formula.IsScalar(value) {
		return 0
	}
	count := 1
	for _, item := range formula.Items(value) {
		count += countObjects(item)
	}
	return count
}

func testPayloads(t *testing.T, s *realServer) {
	r := s.joinBare(t, room.Request{Method: "create", Target: "patches", Options: map[string]any{"seed": 1}})
	sent := map[string]any{"whole": 1700000000000.0, "list": []any{-1.5, "名", true, nil}}
	if err := r.Send(300.0, sent); err != nil {
		t.Fatal(err)
	}
	got := nextPayload(t, r).(map[string]any)
	if got["missing"] != nil {
		t.Errorf("undefined came as %v", got["missing"])
	}
	delete(got, "missing")
	if diff := cmp.Diff(map[string]any{"payload": sent, "type": "number", "date": 1700000000250.0}, got); diff != "" {
		t.Error(diff)
	}
}
