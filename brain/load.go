package brain

import (
	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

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
	return r.define(root, textfile.File{Path: name, Text: string(src)})
}

func (r *Registry) define(root *yamlfile.Node, file textfile.File) (*Definition, error) {
	sources := map[string]string{}
	layers, err := brainfile.Layers(root, file, sources)
	if err != nil {
		return nil, err
	}
	plans, err := brainfile.MergePlans(r.plansOf(brainfile.Flatten(nil, layers).Get("schemes")))
	if err != nil {
		return nil, err
	}
	// The brain is built from its own flattened source, so that reading that
	// source back cannot give another brain.
	flat := brainfile.Flatten(plans, layers)
	def, err := compile(r, yamlfile.Merge(plans, flat), sources)
	if err != nil {
		return nil, err
	}
	def.name = file.Stem()
	def.source = yamlfile.Write(flat)
	// A value takes two bytes or more, so a shorter text is within every limit.
	if len(def.source) > yamlfile.MaxNodes {
		if _, err := yamlfile.Parse("", def.source); err != nil {
			return nil, brainfile.TooBig(file)
		}
	}
	return def, nil
}

// plansOf returns the plans of the listed schemes, in the order of registration.
func (r *Registry) plansOf(listed *yamlfile.Node) (plans []*yamlfile.Node) {
	for _, s := range r.schemes {
		if !listed.Get(s.Name).IsNull() {
			plans = append(plans, s.plan)
		}
	}
	return plans
}
