package watch

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/protocol"
)

func TestAnOutlineShowsEntitiesByTheirItemsAndQuotesTheGamesText(t *testing.T) {
	first, cut := map[string]any{"say": "\x1b[2J\n"}, map[string]any{"x": 1.0}
	units := map[string]any{"a b": first, "c": []any{1.0, 0.12345}, "d": cut}
	tree := newOutline(2)
	tree.annotate(&protocol.Entity{Kind: protocol.KindPlayer, Facing: protocol.Some(-1.57)}, first, "Ada")
	tree.annotate(&protocol.Entity{Kind: protocol.KindMonster}, cut, "")
	tree.annotate(&protocol.Entity{Kind: protocol.KindDepot}, 7.0, "")
	tree.add("kept", units)
	want := `kept (3)
  "a b" (1)
    => player "Ada" at (0.00, 0.00) m, facing -90° (up)
    say: "\x1b[2J\n"
  c: [1, 0.123]
  and 1 more
=> depot at (0.00, 0.00) m
`
	if diff := cmp.Diff(want, tree.String()); diff != "" {
		t.Error(diff)
	}
}

func TestACycleIsCutShort(t *testing.T) {
	loop := map[string]any{}
	loop["next"] = loop
	tree := newOutline(5)
	tree.add("loop", loop)
	if got := tree.String(); !strings.Contains(got, "next: (shown above)") || len(describeValue(loop)) > 4*maxLineBytes {
		t.Errorf("got %s and %s", got, describeValue(loop))
	}
}
