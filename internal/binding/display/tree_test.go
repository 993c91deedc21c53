package display

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/protocol"
)

func TestATreeShowsEntitiesByTheirItemsAndQuotesTheGamesText(t *testing.T) {
	first, cut := map[string]any{"say": "\x1b[2J\n"}, map[string]any{"x": 1.0}
	units := map[string]any{"a b": first, "c": []any{1.0, 0.12345}, "d": cut}
	tree := NewTree(2)
	tree.Annotate(&protocol.Entity{Kind: protocol.KindPlayer, Facing: protocol.Some(-1.57)}, first, "Ada")
	tree.Annotate(&protocol.Entity{Kind: protocol.KindMonster}, cut, "")
	tree.Annotate(&protocol.Entity{Kind: protocol.KindDepot}, 7.0, "")
	tree.Add("kept", units)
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
	tree := NewTree(5)
	tree.Add("loop", loop)
	if got := tree.String(); !strings.Contains(got, "next: (shown above)") || len(Value(loop)) > 4*maxLineBytes {
		t.Errorf("got %s and %s", got, Value(loop))
	}
}
