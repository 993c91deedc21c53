package brainfile

import (
	"cmp"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// ParsePlan reads the part of a brain file that a scheme brings with it, and
// marks its goals and actions as that scheme's. An empty plan gives nil.
func ParsePlan(scheme, text string) (*yamlfile.Node, error) {
	plan, err := yamlfile.Parse("the plan of scheme "+scheme, text)
	if err != nil || plan.IsNull() {
		return nil, err
	}
	if err := yamlfile.CheckVersion(plan, version); err != nil {
		return nil, err
	}
	if others := plan.Get("schemes").Without(scheme); len(others.Keys()) > 0 || plan.Get("extends") != nil {
		return nil, cmp.Or(plan.Get("extends"), others).Errorf("a plan can neither extend a file nor list other schemes")
	}
	var marks *yamlfile.Node
	eachPlannerEntry(plan, func(planner, kind string, entry yamlfile.Entry) {
		if entry.Value.Kind != yamlfile.Map || entry.Value.Get("scheme") != nil {
			return
		}
		mark := &yamlfile.Node{Kind: yamlfile.Scalar, Pos: entry.Pos, Text: scheme}
		for _, key := range []string{"scheme", entry.Key, kind, planner, "planners"} {
			mark = &yamlfile.Node{Kind: yamlfile.Map, Pos: entry.Pos, Entries: []yamlfile.Entry{{Key: key, Pos: entry.Pos, Value: mark}}}
		}
		marks = yamlfile.Merge(marks, mark)
	})
	return yamlfile.Merge(plan, marks), nil
}

// MergePlans merges schemes' plans in order. No two may give one planner a goal
// or an action of the same name.
func MergePlans(plans []*yamlfile.Node) (*yamlfile.Node, error) {
	var merged *yamlfile.Node
	var errs yamlfile.Errors
	for _, plan := range plans {
		eachPlannerEntry(plan, func(planner, kind string, entry yamlfile.Entry) {
			if other := merged.Get("planners").Get(planner).Get(kind).Get(entry.Key); other != nil {
				errs.Addf(entry.Pos, "planner %s already has %q among its %s, from %s", planner, entry.Key, kind, other.Pos.File)
			}
		})
		merged = yamlfile.Merge(merged, plan)
	}
	return merged, errs.Err()
}

// eachPlannerEntry visits the goals and the actions of every planner in root.
func eachPlannerEntry(root *yamlfile.Node, visit func(planner, kind string, entry yamlfile.Entry)) {
	planners := root.Get("planners")
	for _, planner := range planners.Keys() {
		for _, kind := range []string{"goals", "actions"} {
			if entries := planners.Get(planner).Get(kind); entries != nil {
				for _, entry := range entries.Entries {
					visit(planner, kind, entry)
				}
			}
		}
	}
}
