package brain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// maxExtends is how many files a chain of `extends` may hold.
const maxExtends = 16

// Load reads the built-in brain of that name, or else the file at that path.
// The error lists every fault found, each with its file, line and column.
func (r *Registry) Load(nameOrPath string) (*Definition, error) {
	root, file, err := yamlfile.Load(configs.Brains, nameOrPath, "")
	if err != nil {
		return nil, err
	}
	return r.define(root, file)
}

// Parse is like [Registry.Load] for a file already read. Errors call it name,
// and a path under `extends` starts from the folder of name.
func (r *Registry) Parse(name string, src []byte) (*Definition, error) {
	root, err := yamlfile.Parse(name, string(src))
	if err != nil {
		return nil, err
	}
	return r.define(root, textfile.File{Path: name})
}

func (r *Registry) define(root *yamlfile.Node, file textfile.File) (*Definition, error) {
	layers, err := extendsChain(root, file)
	if err != nil {
		return nil, err
	}
	plans, err := r.plansOf(mergeAll(nil, layers).Get("schemes"))
	if err != nil {
		return nil, err
	}
	// The brain is built from its own flattened source, so that reading that
	// source back cannot give another brain.
	flat := withRemovals(plans, mergeAll(plans, layers))
	def, err := compile(r, yamlfile.Merge(plans, flat))
	if err != nil {
		return nil, err
	}
	def.name, def.source = file.Stem(), yamlfile.Write(flat)
	// A value takes two bytes or more, so a shorter text is within every limit.
	if len(def.source) > yamlfile.MaxNodes {
		if _, err := yamlfile.Parse("", def.source); err != nil {
			return nil, tooBig(file)
		}
	}
	return def, nil
}

func tooBig(file textfile.File) error {
	return yamlfile.Pos{File: file.Path}.Errorf(
		"with all that it extends, the brain is past the limit of %d values or %d bytes", yamlfile.MaxNodes, yamlfile.MaxBytes)
}

func countValues(n *yamlfile.Node) int {
	count := 1
	for _, item := range n.Items {
		count += countValues(item)
	}
	for _, entry := range n.Entries {
		count += countValues(entry.Value)
	}
	return count
}

// extendsChain returns root and the files that it extends, the most basic first.
func extendsChain(root *yamlfile.Node, file textfile.File) ([]*yamlfile.Node, error) {
	var layers []*yamlfile.Node
	ids, paths := []string{file.ID()}, []string{file.Path}
	for top, values := file, 0; ; {
		if root.IsNull() {
			return nil, yamlfile.Pos{File: file.Path}.Errorf("the file is empty")
		}
		if err := yamlfile.CheckVersion(root, brainVersion); err != nil {
			return nil, err
		}
		if values += countValues(root); values > yamlfile.MaxNodes {
			return nil, tooBig(top)
		}
		layers = slices.Insert(layers, 0, root.Without("extends"))
		extends := root.Get("extends")
		switch {
		case extends.IsNull():
			return layers, nil
		case extends.Kind != yamlfile.Scalar:
			return nil, extends.Errorf("extends must be one name or path, not %s", extends.Describe())
		case len(layers) == maxExtends:
			return nil, extends.Errorf("more than the limit of %d files extend each other", maxExtends)
		}
		var err error
		if file, err = textfile.Resolve(configs.Brains, extends.Text, file.Dir(), yamlfile.MaxBytes); err != nil {
			return nil, extends.Errorf("extends: %w", err)
		}
		if paths = append(paths, file.Path); slices.Contains(ids, file.ID()) {
			return nil, extends.Errorf("files extend each other in a circle: %s", strings.Join(paths, " -> "))
		}
		ids = append(ids, file.ID())
		if root, err = yamlfile.Parse(file.Path, file.Text); err != nil {
			return nil, err
		}
	}
}

func mergeAll(base *yamlfile.Node, layers []*yamlfile.Node) *yamlfile.Node {
	for _, layer := range layers {
		base = yamlfile.Merge(base, layer)
	}
	return base
}

// withRemovals adds to merged a null for each key of base that it has lost.
func withRemovals(base, merged *yamlfile.Node) *yamlfile.Node {
	if base == nil || base.Kind != yamlfile.Map || merged.Kind != yamlfile.Map {
		return merged
	}
	out := merged.Without()
	for i, entry := range out.Entries {
		out.Entries[i].Value = withRemovals(base.Get(entry.Key), entry.Value)
	}
	for _, entry := range base.Entries {
		if merged.Get(entry.Key) == nil {
			out.Entries = append(out.Entries, yamlfile.Entry{Key: entry.Key, Pos: entry.Pos, Value: &yamlfile.Node{Pos: entry.Pos}})
		}
	}
	return out
}

// plansOf merges the plans of the listed schemes, in the order of registration.
func (r *Registry) plansOf(listed *yamlfile.Node) (*yamlfile.Node, error) {
	var plans *yamlfile.Node
	var errs yamlfile.Errors
	for _, s := range r.schemes {
		if listed.Get(s.Name).IsNull() {
			continue
		}
		eachPlannerEntry(s.plan, func(planner, kind string, entry yamlfile.Entry) {
			if other := plans.Get("planners").Get(planner).Get(kind).Get(entry.Key); other != nil {
				errs.Addf(entry.Pos, "planner %s already has %q among its %s, from %s", planner, entry.Key, kind, other.Pos.File)
			}
		})
		plans = yamlfile.Merge(plans, s.plan)
	}
	return plans, errs.Err()
}

// parsePlan reads a scheme's plan, and marks its goals and actions as the scheme's.
func parsePlan(s Scheme) (*yamlfile.Node, error) {
	plan, err := yamlfile.Parse("the plan of scheme "+s.Name, s.Plan)
	if err != nil || plan.IsNull() {
		return nil, err
	}
	if err := yamlfile.CheckVersion(plan, brainVersion); err != nil {
		return nil, err
	}
	if others := plan.Get("schemes").Without(s.Name); len(others.Keys()) > 0 || plan.Get("extends") != nil {
		return nil, cmp.Or(plan.Get("extends"), others).Errorf("a plan can neither extend a file nor list other schemes")
	}
	var marks *yamlfile.Node
	eachPlannerEntry(plan, func(planner, kind string, entry yamlfile.Entry) {
		if entry.Value.Kind != yamlfile.Map || entry.Value.Get("scheme") != nil {
			return
		}
		mark := &yamlfile.Node{Kind: yamlfile.Scalar, Pos: entry.Pos, Text: s.Name}
		for _, key := range []string{"scheme", entry.Key, kind, planner, "planners"} {
			mark = mapOf(yamlfile.Entry{Key: key, Pos: entry.Pos, Value: mark})
		}
		marks = yamlfile.Merge(marks, mark)
	})
	return yamlfile.Merge(plan, marks), nil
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
