package brainfile

import (
	"slices"
	"strings"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// MaxExtends is how many files a chain of `extends` may hold.
const MaxExtends = 16

// Layers returns root, which was read from file, and the files that it extends,
// the most basic first. It adds their texts to sources, by path.
func Layers(root *yamlfile.Node, file textfile.File, sources map[string]string) ([]*yamlfile.Node, error) {
	var layers []*yamlfile.Node
	top, values := file, 0
	ids, paths := []string{file.ID()}, []string{file.Path}
	for {
		sources[file.Path] = file.Text
		if root.IsNull() {
			return nil, yamlfile.Pos{File: file.Path}.Errorf("the file is empty")
		}
		if err := yamlfile.CheckVersion(root, version); err != nil {
			return nil, err
		}
		values += countValues(root)
		if values > yamlfile.MaxNodes {
			return nil, TooBig(top)
		}
		layers = slices.Insert(layers, 0, root.Without("extends"))
		extends := root.Get("extends")
		switch {
		case extends.IsNull():
			return layers, nil
		case extends.Kind != yamlfile.Scalar:
			return nil, extends.Errorf("extends must be one name or path, not %s", extends.Describe())
		case len(layers) == MaxExtends:
			return nil, extends.Errorf("more than the limit of %d files extend each other", MaxExtends)
		}
		var err error
		if file, err = textfile.Resolve(configs.Brains, extends.Text, file.Dir(), yamlfile.MaxBytes); err != nil {
			return nil, extends.Errorf("extends: %w", err)
		}
		paths = append(paths, file.Path)
		if slices.Contains(ids, file.ID()) {
			return nil, extends.Errorf("files extend each other in a circle: %s", strings.Join(paths, " -> "))
		}
		ids = append(ids, file.ID())
		if root, err = yamlfile.Parse(file.Path, file.Text); err != nil {
			return nil, err
		}
	}
}

// TooBig returns the error for a brain that passes the size limits once it is merged.
func TooBig(file textfile.File) error {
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

// Flatten merges layers, in order, onto base, which may be nil. A key that they
// remove from base stays as a null, so the result can be merged onto base again.
func Flatten(base *yamlfile.Node, layers []*yamlfile.Node) *yamlfile.Node {
	merged := base
	for _, layer := range layers {
		merged = yamlfile.Merge(merged, layer)
	}
	return withRemovals(base, merged)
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
